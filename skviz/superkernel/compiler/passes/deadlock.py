"""The deadlock pass: cut each scope at the wait behind whatever the lock detector refuses."""

from functools import partial

from skviz.common.trace import Action
from skviz.superkernel.compiler.classify import Standing
from skviz.superkernel.compiler.passes.cutting import Cutter
from skviz.superkernel.compiler.passes.lock_detector import LockDetector
from skviz.superkernel.compiler.state import Pass, SplitFailed, State
from skviz.superkernel.model.evidence import Judgement
from skviz.superkernel.model.reasons import BreakReason, Reason, Status
from skviz.superkernel.model.scopes import Scope


def deadlock_pass(detector_type: type[LockDetector]) -> Pass:
    return Pass("deadlock", partial(split_at_deadlocks, detector_type))


def split_at_deadlocks(
    detector_type: type[LockDetector], state: State, scopes: list[Scope]
) -> list[Scope]:
    detector = detector_type(state, scopes)
    pieces = []
    for scope in scopes:
        detector.begin_scope(scope)
        cutter = Cutter(state, scope)
        may_refuse = not state.graph.waits.isdisjoint(scope.nodes) or _is_too_wide(state, scope)
        while piece := cutter.rest:
            if not detector.judges(piece):
                pieces.append(piece)
                break
            refused = _first_refusal(state, detector, piece) if may_refuse else None
            finished = _cut(state, cutter, piece, *refused) if refused else piece
            if finished:
                detector.settle(finished)
                pieces.append(finished)
            if not refused:
                break
    return pieces


def _is_too_wide(state: State, scope: Scope) -> bool:
    needs = set(map(state.graph.needs.__getitem__, scope.nodes))
    return not all(need.fits(state.device) for need in needs)


def _first_refusal(
    state: State, detector: LockDetector, piece: Scope
) -> tuple[Judgement, int | None] | None:
    """The refusal, and where in the pool the latest wait up to it is."""
    detector.begin_piece()
    latest_wait = None
    pool, waits = piece.pool, state.graph.waits
    for at in range(piece.lo, piece.hi):
        index = pool[at]
        if index in waits:
            latest_wait = at
        judgement = detector.judge(index)
        if judgement is None:
            continue
        if judgement.admission is None:
            state.note(Action.VERDICT, "REFUSED", index, judgement)
            return judgement, latest_wait
        state.note(Action.VERDICT, judgement.admission.value, index, judgement)
    return None


def _cut(
    state: State, cutter: Cutter, piece: Scope, refusal: Judgement, wait_at: int | None
) -> Scope | None:
    if wait_at is None:
        raise SplitFailed(Status.UNRESOLVED_DEADLOCK, piece, refusal.node)
    state.set_standing(refusal.node, Standing(True, Reason.EXIST_DEADLOCK, refusal.detail))
    return cutter.cut(wait_at, BreakReason.DEADLOCK_DETECTED, refusal.node, refusal)

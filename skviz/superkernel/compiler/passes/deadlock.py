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
    graph = state.graph
    detector = detector_type(state, scopes)
    has_wide_kernels = not all(each.need.fits(state.device) for each in set(graph.footprints))
    pieces = []
    for scope in scopes:
        detector.begin_scope(scope)
        may_refuse = has_wide_kernels or not graph.waits.isdisjoint(scope.nodes)
        cutter = None
        piece: Scope | None = scope
        while piece and detector.judges(piece):
            refused = detector.first_refusal(piece) if may_refuse else None
            if refused:
                cutter = cutter or Cutter(state, scope)
                finished, piece = _cut(state, cutter, piece, *refused), cutter.rest
            else:
                finished, piece = piece, None
            if finished:
                detector.settle(finished)
                pieces.append(finished)
        if piece:
            pieces.append(piece)
    return pieces


def _cut(
    state: State, cutter: Cutter, piece: Scope, refusal: Judgement, wait_at: int | None
) -> Scope | None:
    state.note(Action.VERDICT, "REFUSED", refusal.node, refusal)
    if wait_at is None:
        raise SplitFailed(Status.UNRESOLVED_DEADLOCK, piece, refusal.node)
    state.set_standing(refusal.node, Standing(True, Reason.EXIST_DEADLOCK, refusal.detail))
    return cutter.cut(wait_at, BreakReason.DEADLOCK_DETECTED, refusal.node, refusal)

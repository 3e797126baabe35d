"""Cutting a scope from left to right, in constant time a cut."""

from skviz.common.trace import Action
from skviz.superkernel.compiler.state import State
from skviz.superkernel.model.evidence import CoreConflict, Judgement, ShapeConflict
from skviz.superkernel.model.reasons import BreakReason
from skviz.superkernel.model.scopes import Break, Cut, Scope
from skviz.superkernel.steps import Pieces


class Cutter:
    """Cuts pieces off the front of a scope. `rest` is what remains of it, if anything."""

    def __init__(self, state: State, scope: Scope) -> None:
        self._state = state
        self._last_work = _last_work(state, scope)
        self.rest: Scope | None = scope

    def cut(
        self,
        at: int,
        reason: BreakReason,
        trigger: int,
        evidence: CoreConflict | ShapeConflict | Judgement,
    ) -> Scope | None:
        """Cut before `pool[at]`, and return the left piece unless it is empty.

        After a deadlock, that node is a wait, and belongs to neither piece.
        """
        state, whole = self._state, self.rest
        assert whole is not None
        removed = whole.pool[at] if reason is BreakReason.DEADLOCK_DETECTED else None
        resume = at if removed is None else at + 1
        parts_work = self._last_work >= resume
        cut = Cut(reason, trigger, removed, evidence, whole, at, parts_work, state.next_step)
        state.round.cuts.append(cut)
        state.hide(whole)
        left = self._piece(cut, whole.lo, at)
        self.rest = self._piece(cut, resume, whole.hi)
        if left:
            left.ending, left.end_step = cut, cut.step
            if parts_work:
                left.break_info = Break(reason, trigger, whole.round, cut)
        state.note(Action.CUT, reason.value, trigger, Pieces(cut, left, self.rest))
        return left

    def _piece(self, cut: Cut, lo: int, hi: int) -> Scope | None:
        whole = cut.scope
        serial = next(self._state.serials)  # the compiler spends an id on an empty piece too
        if lo == hi:
            return None
        piece = Scope(
            serial,
            whole.round,
            whole.flags,
            whole.pool,
            lo,
            hi,
            whole.break_info,
            whole.stops,
            whole.ending,
            parent=whole,
            born_of=cut,
            birth_step=cut.step,
            end_step=whole.end_step,
        )
        self._state.show(piece)
        return piece


def _last_work(state: State, scope: Scope) -> int:
    """Its place in the pool, or -1."""
    for place in reversed(range(scope.lo, scope.hi)):
        if state.rules.is_work(state.graph.nodes[scope.pool[place]]):
            return place
    return -1

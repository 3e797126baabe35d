"""The initial split: grow one scope after another along all the streams at once.

Each stream has a cursor. For each scope the pass skips unfusible nodes, takes the flags of the
lowest id on offer, and lets the heap pick until no stream has a candidate.
"""

from skviz.common.trace import Action, Trace
from skviz.superkernel.compiler.heap import IdHeap, PickRule, new_heap
from skviz.superkernel.compiler.passes.cursors import Cursors
from skviz.superkernel.compiler.state import Pass, State
from skviz.superkernel.model.reasons import BreakReason
from skviz.superkernel.model.scopes import Break, Scope
from skviz.superkernel.steps import CONSUMED, PICKED, Leading, Pick

_RULE_NAMES = {rule: rule.value for rule in PickRule}


def split_initially(state: State, _: list[Scope]) -> list[Scope]:
    heap = new_heap(state.graph, state.options.heap, state.heap_key)
    cursors = Cursors(state, heap)
    scopes = []
    while (leader := cursors.skip()) is not None:
        scope = _grow(state, cursors, leader, heap)
        if scope is None:
            state.round.stalled_at = leader
            break
        scopes.append(scope)
    state.round.unfinished = unfinished = cursors.unfinished()
    if leader is not None:
        state.note(Action.VERDICT, "STALL", leader, unfinished)
    elif unfinished:
        state.note(Action.VERDICT, "CYCLE", unfinished[0].node, unfinished)
    cursors.hide()
    if state.rules.restores_breaks and len(state.rounds) > 1:
        _restore_breaks(state, scopes)
    return scopes


INITIAL = Pass("initial", split_initially)


def _grow(state: State, cursors: Cursors, leader: int, heap: IdHeap) -> Scope | None:
    """The scope of the leader's flags, or None if no stream can start it."""
    examined = cursors.begin_scope(state.regions.flags[leader])
    if not heap.size:
        return None
    scope = state.new_scope(cursors.flags, [])
    state.note(Action.BEGIN, "LEADER", leader, Leading(scope, examined))
    picks = scope.pool
    heap.forget()
    if state.trace:
        _pick_and_record(state.trace, cursors, heap, picks)
    else:
        while heap.size:
            cursors.take_and_run_on(heap.pop(), picks)
    state.next_step += len(picks)
    state.round.order += picks
    scope.hi = len(picks)
    scope.stops = cursors.unfinished()
    scope.end_step = state.next_step
    if cursors.trigger is not None:
        scope.break_info = Break(BreakReason.UNFUSIBLE_NODE, cursors.trigger, scope.round)
    state.note(Action.CUT, "SCOPE_END", cursors.trigger, scope)
    return scope


def _pick_and_record(trace: Trace, cursors: Cursors, heap: IdHeap, picks: list[int]) -> None:
    consumed, action, by_key = trace.tracks[CONSUMED], Action.PICK, PickRule.SMALLEST_KEY
    while candidates := heap.size:
        last_kernel = heap.last_kernel
        winner = heap.pop()
        picks.append(winner)
        examined = cursors.take(winner)
        rule, preferred = heap.explain(winner, last_kernel)
        consumed.set(winner, PICKED)
        pick = Pick(
            candidates, last_kernel, preferred, examined, heap.keys() if rule is by_key else ()
        )
        trace.add(action, _RULE_NAMES[rule], winner, pick)
        cursors.show(examined)


def _restore_breaks(state: State, scopes: list[Scope]) -> None:
    """A scope that the abandoned round also had reports the break that it had then."""

    def identity(scope: Scope) -> tuple[int, frozenset[int]]:
        work = (node for node in scope.nodes if state.rules.is_work(state.graph.nodes[node]))
        return scope.flags, frozenset(work)

    earlier = {
        identity(scope): scope.break_info
        for scope in reversed(state.rounds[-2].abandoned_scopes)
        if scope.break_reason is not BreakReason.NONE
    }
    for scope in scopes:
        scope.break_info = earlier.get(identity(scope), scope.break_info)

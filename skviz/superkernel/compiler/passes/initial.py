"""The initial split: grow one scope after another along all the streams at once.

Each stream has a cursor. For each scope the pass skips unfusible nodes, takes the flags of the
lowest id on offer, and lets the heap pick until no stream has a candidate.
"""

from skviz.common.trace import Action
from skviz.superkernel.compiler.heap import IdHeap, PickRule, heap_maker
from skviz.superkernel.compiler.state import Pass, State
from skviz.superkernel.model.evidence import Cursor, StreamState
from skviz.superkernel.model.reasons import BreakReason
from skviz.superkernel.model.scopes import Break, Scope
from skviz.superkernel.steps import CONSUMED, PICKED, SKIPPED, STREAMS, Leading, Pick

READY, RESTING, HELD = StreamState.READY, StreamState.RESTING, StreamState.HELD


def split_initially(state: State, _: list[Scope]) -> list[Scope]:
    streams = _Streams(state)
    new_heap = heap_maker(state.graph, state.options.heap, state.heap_key)
    scopes = []
    while (leader := streams.skip()) is not None:
        scope = _grow(state, streams, leader, new_heap())
        if scope is None:
            state.round.stalled_at = leader
            break
        scopes.append(scope)
    state.round.unfinished = unfinished = streams.unfinished()
    if leader is not None:
        state.note(Action.VERDICT, "STALL", leader, unfinished)
    elif unfinished:
        state.note(Action.VERDICT, "CYCLE", unfinished[0].node, unfinished)
    streams.hide()
    if state.rules.restores_breaks and len(state.rounds) > 1:
        _restore_breaks(state, scopes)
    return scopes


INITIAL = Pass("initial", split_initially)


def _grow(state: State, streams: "_Streams", leader: int, heap: IdHeap) -> Scope | None:
    """The scope of the leader's flags, or None if no stream can start it."""
    examined = streams.begin_scope(state.regions.flags[leader], heap)
    streams.show(examined)
    if not heap.size:
        return None
    scope = state.new_scope(streams.flags, [])
    state.note(Action.BEGIN, "LEADER", leader, Leading(scope, examined))
    trace = state.trace
    while candidates := heap.size:
        last_kernel = heap.last_kernel
        winner = heap.pop()
        scope.pool.append(winner)
        if candidates == 1 and not trace:
            winner = streams.run_on(scope.pool)
        examined = streams.take(winner)
        if trace:
            rule, preferred = heap.explain(winner, last_kernel)
            trace.tracks[CONSUMED].set(winner, PICKED)
            keys = heap.keys() if rule is PickRule.SMALLEST_KEY else ()
            pick = Pick(candidates, last_kernel, preferred, examined, keys)
            trace.add(Action.PICK, rule.value, winner, pick)
            streams.show(examined)
    state.round.order += scope.pool
    scope.hi = len(scope.pool)
    scope.stops = streams.unfinished()
    scope.end_step = state.next_step
    if streams.trigger is not None:
        scope.break_info = Break(BreakReason.UNFUSIBLE_NODE, streams.trigger, scope.round)
    state.note(Action.CUT, "SCOPE_END", streams.trigger, scope)
    return scope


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


class _Streams:
    """The cursors. A node is consumed once its stream's cursor has passed it."""

    flags: int
    trigger: int | None
    _heap: IdHeap

    def __init__(self, state: State) -> None:
        self._state = state
        self._graph = state.graph
        self._positions = [0] * len(state.graph.streams)
        self._cursors: dict[int, Cursor] = {}
        self._shown: dict[int, Cursor] = {}
        self._live = list(range(len(state.graph.streams)))

    def unfinished(self) -> list[Cursor]:
        cursors = (self._cursors[stream] for stream in self._live)
        return [cursor for cursor in cursors if cursor.node is not None]

    def skip(self) -> int | None:
        """Move every cursor past unfusible nodes, and return the leader."""
        skipped: list[int] = []
        pending = self._live[::-1]
        while pending:
            stream = pending.pop()
            while (cursor := self._skip_one(stream)) is None:
                node = self._graph.streams[stream][self._positions[stream] - 1]
                skipped.append(node)
                pending += self._released_by(node)
            self._cursors[stream] = cursor
        self._state.round.order += skipped
        cursors = [self._cursors[stream] for stream in self._live]
        self._live = [cursor.stream for cursor in cursors if cursor.node is not None]
        self.show(cursors)
        if skipped and (trace := self._state.trace):
            for node in skipped:
                trace.tracks[CONSUMED].set(node, SKIPPED)
            trace.add(Action.SKIP, "SKIP", skipped[0], skipped)
        offered = (cursor.node for cursor in cursors if cursor.state is RESTING)
        return min((node for node in offered if node is not None), default=None)

    def begin_scope(self, flags: int, heap: IdHeap) -> list[Cursor]:
        self.flags, self.trigger, self._heap = flags, None, heap
        return [self._examine(s) for s in self._live if self._cursors[s].state is not HELD]

    def run_on(self, picks: list[int]) -> int:
        """After the pick of a sole candidate, add those that follow it without a rival.

        A rival can appear only through an event. The last of `picks` is still to be taken.
        """
        graph, state, last = self._graph, self._state, picks[-1]
        stream = graph.stream_of[last]
        nodes, position = graph.streams[stream], self._positions[stream]
        events, flags, standings = graph.events, state.regions.flags, state.standings
        for at in range(position + 1, len(nodes)):
            node = nodes[at]
            if last in events or node in graph.waits:
                break
            if flags[node] != self.flags or not standings[node].fusible:
                break
            self._heap.remember(node)
            picks.append(node)
            last, position = node, at
        self._positions[stream] = position
        return last

    def take(self, picked: int) -> list[Cursor]:
        """Consume a picked node, and examine the streams that can now go on."""
        node = self._graph.nodes[picked]
        self._positions[node.stream] += 1
        if node.event is None:
            return [self._examine(node.stream)]
        return [self._examine(stream) for stream in (*self._released_by(picked), node.stream)]

    def show(self, cursors: list[Cursor]) -> None:
        if trace := self._state.trace:
            for cursor in cursors:
                if self._shown.get(cursor.stream) != cursor:
                    self._shown[cursor.stream] = cursor
                    trace.tracks[STREAMS].set(cursor.stream, cursor)

    def hide(self) -> None:
        if trace := self._state.trace:
            for stream in self._shown:
                trace.tracks[STREAMS].drop(stream)

    def _skip_one(self, stream: int) -> Cursor | None:
        """Pass one node, or say why the cursor rests."""
        nodes, position = self._graph.streams[stream], self._positions[stream]
        if position == len(nodes):
            return Cursor(stream, StreamState.END_OF_STREAM, None)
        node = nodes[position]
        if self._state.standings[node].fusible:
            return Cursor(stream, RESTING, node)
        if node in self._graph.waits and (notify := self._blocker(node)) is not None:
            return Cursor(stream, HELD, node, notify)
        self._positions[stream] += 1
        return None

    def _examine(self, stream: int) -> Cursor:
        state = self._state
        nodes, position = self._graph.streams[stream], self._positions[stream]
        node = nodes[position] if position < len(nodes) else None
        notify = None
        if node is None:
            found = StreamState.END_OF_STREAM
        elif state.regions.flags[node] != self.flags and (
            state.standings[node].fusible or state.rules.tests_flags_first
        ):
            found = StreamState.STOPPED_FLAGS_DIFFER
        elif not state.standings[node].fusible:
            found, self.trigger = StreamState.STOPPED_UNFUSIBLE, node
        elif node in self._graph.waits and (notify := self._blocker(node)) is not None:
            found = StreamState.SUSPENDED
        else:
            found = READY
            self._heap.push(node)
        cursor = self._cursors[stream] = Cursor(stream, found, node, notify)
        return cursor

    def _blocker(self, wait: int) -> int | None:
        """The notify of a wait, if it has not been consumed."""
        graph = self._graph
        notify = graph.events[wait].notify
        if notify is None:
            return None
        node = graph.nodes[notify]
        return notify if self._positions[node.stream] <= node.position else None

    def _released_by(self, index: int) -> list[int]:
        """The streams that wait for this node, ranked by their first waiter in waiter order."""
        graph = self._graph
        event = graph.events.get(index)
        if event is None or event.notify != index:
            return []
        ranked = dict.fromkeys(map(graph.stream_of.__getitem__, event.waits))
        cursors = self._cursors
        return [s for s in ranked if s in cursors and cursors[s].awaits == index]

"""Where each stream stands during the initial split, and why it cannot go on."""

from skviz.common.trace import Action
from skviz.superkernel.compiler.heap import IdHeap
from skviz.superkernel.compiler.state import State
from skviz.superkernel.model.evidence import Cursor, StreamState
from skviz.superkernel.steps import CONSUMED, SKIPPED, STREAMS

# An enum's members are slow to look up.
RESTING, READY, SUSPENDED, HELD, STOPPED_UNFUSIBLE, STOPPED_FLAGS_DIFFER, END_OF_STREAM = (
    StreamState
)


class Cursors:
    """A node is consumed once its stream's cursor has passed it. Candidates go into the heap."""

    flags: int
    trigger: int | None

    def __init__(self, state: State, heap: IdHeap) -> None:
        self._state = state
        self._heap = heap
        self._graph = graph = state.graph
        self._flags_of = state.regions.flags
        self._fusible = [standing.fusible for standing in state.standings]
        self._ahead = [iter(nodes) for nodes in graph.streams]
        self._heads = [next(nodes, None) for nodes in self._ahead]
        self._cursors = [Cursor(stream, RESTING, head) for stream, head in enumerate(self._heads)]
        self._live = list(range(len(graph.streams)))
        self._awaited: set[int] = set()
        """The notifies at which a stream has had to wait."""
        self._shown: dict[int, Cursor] = {}

    def unfinished(self) -> list[Cursor]:
        return [self._cursors[stream] for stream in self._live if self._heads[stream] is not None]

    def skip(self) -> int | None:
        """Move every cursor past unfusible nodes, and return the leader."""
        heads, fusible, cursors = self._heads, self._fusible, self._cursors
        skipped: list[int] = []
        offered = []
        pending = self._live[::-1]
        while pending:
            stream = pending.pop()
            while (node := heads[stream]) is not None:
                if fusible[node]:
                    cursors[stream] = Cursor(stream, RESTING, node)
                    offered.append(node)
                    break
                if node in self._graph.waits and (notify := self._blocker(node)) is not None:
                    cursors[stream] = Cursor(stream, HELD, node, notify)
                    break
                heads[stream] = next(self._ahead[stream], None)
                skipped.append(node)
                if node in self._awaited:
                    pending += self._released_by(node)
            else:
                cursors[stream] = Cursor(stream, END_OF_STREAM, None)
        self._note_skip(skipped)
        if None in heads:
            self._live = [stream for stream in self._live if heads[stream] is not None]
        return min(offered) if offered else None

    def begin_scope(self, flags: int) -> list[Cursor]:
        self.flags, self.trigger = flags, None
        examined = [self._examine(s) for s in self._live if self._cursors[s].state is not HELD]
        self.show(examined)
        return examined

    def take(self, picked: int) -> list[Cursor]:
        """Consume a picked node, and examine the streams that can now go on."""
        stream = self._graph.stream_of[picked]
        self._heads[stream] = next(self._ahead[stream], None)
        if picked not in self._awaited:
            return [self._examine(stream)]
        return [self._examine(each) for each in (*self._released_by(picked), stream)]

    def take_and_run_on(self, picked: int, picks: list[int]) -> None:
        """The same, but without a rival it also picks what follows, until one may appear."""
        picks.append(picked)
        if self._heap.size or picked in self._awaited:
            self.take(picked)
            return
        stream, start = self._graph.stream_of[picked], len(picks)
        waits, awaited, fusible = self._graph.waits, self._awaited, self._fusible
        flags_of, flags = self._flags_of, self.flags
        head = None
        for node in self._ahead[stream]:
            if not fusible[node] or flags_of[node] != flags or node in waits or node in awaited:
                head = node
                break
            picks.append(node)
        self._heap.remember(picks[start:])
        self._heads[stream] = head
        self._examine(stream)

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

    def _note_skip(self, skipped: list[int]) -> None:
        state = self._state
        if state.trace:
            self.show([self._cursors[stream] for stream in self._live])
            for node in skipped:
                state.trace.tracks[CONSUMED].set(node, SKIPPED)
        if skipped:
            state.round.order += skipped
            state.note(Action.SKIP, "SKIP", skipped[0], skipped)

    def _examine(self, stream: int) -> Cursor:
        node, notify = self._heads[stream], None
        if node is None:
            found = END_OF_STREAM
        elif self._flags_of[node] != self.flags and (
            self._fusible[node] or self._state.rules.tests_flags_first
        ):
            found = STOPPED_FLAGS_DIFFER
        elif not self._fusible[node]:
            found, self.trigger = STOPPED_UNFUSIBLE, node
        elif node in self._graph.waits and (notify := self._blocker(node)) is not None:
            found = SUSPENDED
        else:
            found = READY
            self._heap.push(node)
        cursor = self._cursors[stream] = Cursor(stream, found, node, notify)
        return cursor

    def _blocker(self, wait: int) -> int | None:
        """The notify of a wait, if it has not been consumed."""
        notify, nodes = self._graph.events[wait].notify, self._graph.nodes
        if notify is None:
            return None
        head = self._heads[nodes[notify].stream]
        if head is None or nodes[head].position > nodes[notify].position:
            return None
        self._awaited.add(notify)
        return notify

    def _released_by(self, notify: int) -> list[int]:
        """The streams that wait for it, ranked by their first waiter in waiter order."""
        waits = self._graph.events[notify].waits
        ranked = dict.fromkeys(map(self._graph.stream_of.__getitem__, waits))
        return [stream for stream in ranked if self._cursors[stream].awaits == notify]

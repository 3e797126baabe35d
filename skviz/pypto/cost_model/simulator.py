"""The cost model's simulation of one function on one core.

With a trace it adds the steps ISSUE (facts: the `Execution`), RETIRE (facts: `Retirement`) and END
or DEADLOCK, and keeps the tracks `queue` (node to its ticket, lowest first) and `run` (node to
"queued", "running" or "done"). An allocation's retirement is a step only if it wakes an op.
"""

from collections import defaultdict, deque
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from skviz.common.trace import Action, Trace
from skviz.pypto.cost_model.latency import latency
from skviz.pypto.cost_model.timeline import Blockage, Cause, Execution, Timeline, Wait
from skviz.pypto.model.graph import ByPipe, Graph, Node, Op, Tile
from skviz.pypto.model.hardware import MODEL_CAPACITY, Pipe

_NO_WAIT = Cause(Wait.NOTHING)


class Retirement(NamedTuple):
    cycle: int
    woken: tuple[int, ...]


def simulate(
    graph: Graph, alloc_sequence: ByPipe, arch: str, back_pressure: bool, trace: Trace | None = None
) -> Timeline:
    core = _Core(graph, arch, back_pressure, trace)
    core.start(alloc_sequence)
    core.issue()
    while core.ops_left and core.running:
        core.retire()
        core.issue()
    return core.finish()


class _Buffers:
    """The buffer pipes' counters of bytes in use."""

    def __init__(self) -> None:
        self.in_use: dict[Pipe, int] = defaultdict(int)
        self.peak: dict[Pipe, int] = {}
        self.taken: list[Tile] = []
        self.released: set[Tile] = set()
        self.last_releaser: dict[Pipe, Node] = {}

    def fits(self, tile: Tile) -> bool:
        return 0 <= self.in_use[tile.pipe] + tile.bytes <= MODEL_CAPACITY[tile.pipe]

    def take(self, tile: Tile) -> None:
        self.in_use[tile.pipe] += tile.bytes
        self.taken.append(tile)

    def release(self, tile: Tile, releaser: Node) -> None:
        if tile.pipe in MODEL_CAPACITY:
            self.in_use[tile.pipe] -= tile.bytes
            self.released.add(tile)
            self.last_releaser[tile.pipe] = releaser

    def note_peaks(self) -> None:
        for pipe, in_use in self.in_use.items():
            if in_use > self.peak.get(pipe, 0):
                self.peak[pipe] = in_use

    def blockage(self, head: Tile) -> Blockage:
        holders = (t for t in self.taken if t.pipe is head.pipe and t not in self.released)
        return Blockage(head, self.in_use[head.pipe], tuple(holders))


class _Core:
    def __init__(self, graph: Graph, arch: str, back_pressure: bool, trace: Trace | None) -> None:
        self.graph, self.arch, self.back_pressure, self.trace = graph, arch, back_pressure, trace
        self.cycle = 0
        self.ops_left = len(graph.ops)
        pipes = sorted({node.pipe for node in graph.nodes})
        self.queues: dict[Pipe, deque[Node]] = {pipe: deque() for pipe in pipes}
        self.running: dict[Pipe, Node] = {}
        self.due: list[tuple[int, Pipe]] = []
        """A heap of the last cycle of each running item, and its pipe."""
        self.retired_last: dict[Pipe, Node] = {}
        self.queued: dict[Node, tuple[int, Cause]] = {}
        self.runs: dict[Node, Execution] = {}
        self.buffers = _Buffers()
        self.allocated: set[Tile] = set()
        self.ready: dict[Tile, int] = {}
        self.writes_left = {tile: len(tile.producers) for tile in graph.tiles}
        self.reads_left = {tile: len(tile.consumers) for tile in graph.tiles}
        self.tickets = count()
        if trace:
            self.queue_track, self.run_track = trace.track("queue"), trace.track("run")

    def start(self, alloc_sequence: ByPipe) -> None:
        if self.trace:
            self.trace.begin("SIMULATION")
        for pipe, nodes in alloc_sequence.items():
            is_off_chip = pipe is Pipe.TILE_ALLOC
            for node in nodes:
                if is_off_chip and isinstance(node, Tile):
                    self.allocated.add(node)
                    self._note_if_ready(node)
                else:
                    self._enqueue(node, _NO_WAIT)

    def issue(self) -> None:
        """Every free pipe takes the head of its queue."""
        for pipe, queue in self.queues.items():
            if not queue or pipe in self.running:
                continue
            node = queue[0]
            if isinstance(node, Tile):
                if self.back_pressure and not self.buffers.fits(node):
                    continue
                self.buffers.take(node)
            self.running[pipe] = queue.popleft()
            start = self.cycle + 1
            queued, woken_by = self.queued[node]
            cause = woken_by if queued == self.cycle else self._delay_on(pipe)
            end = start + latency(node, self.arch)
            self.runs[node] = Execution(start, end, queued, cause)
            heappush(self.due, (end, pipe))
            if self.trace:
                self.queue_track.drop(node.id)
                self.run_track.set(node.id, "running")
                self.trace.add(Action.PICK, "ISSUE", node.id, self.runs[node])
        self.buffers.note_peaks()

    def retire(self) -> None:
        """Move on to the next cycle at which items are due, and retire them in pipe order."""
        last, _ = self.due[0]
        self.cycle = last + 1
        while self.due and self.due[0][0] == last:
            _, pipe = heappop(self.due)
            node = self.retired_last[pipe] = self.running.pop(pipe)
            woken = self._retire_op(node) if isinstance(node, Op) else self._retire_tile(node)
            if self.trace:
                self.run_track.set(node.id, "done")
                if woken or isinstance(node, Op):
                    facts = Retirement(self.cycle, tuple(woken))
                    self.trace.add(Action.VERDICT, "RETIRE", node.id, facts)

    def finish(self) -> Timeline:
        deadlock = self.ops_left > 0
        heads = [queue[0] for queue in self.queues.values() if queue and deadlock]
        if self.trace:
            self.trace.add(Action.RESULT, "DEADLOCK" if deadlock else "END", None, self.cycle)
        return Timeline(
            graph=self.graph,
            runs={node: run for node, run in self.runs.items() if run.end <= self.cycle},
            total_cycles=None if deadlock else self.cycle,
            peak_bytes=dict(sorted(self.buffers.peak.items())),
            ready=self.ready,
            blockages=tuple(self.buffers.blockage(h) for h in heads if isinstance(h, Tile)),
        )

    def _delay_on(self, pipe: Pipe) -> Cause:
        """Why the head of a queue is issued only now: its pipe was busy, or its buffer full."""
        previous = self.retired_last.get(pipe)
        if previous and self.runs[previous].end + 1 == self.cycle:
            return Cause(Wait.PIPE, previous)
        return Cause(Wait.MEMORY, self.buffers.last_releaser[pipe])

    def _retire_tile(self, tile: Tile) -> list[int]:
        self.allocated.add(tile)
        self._note_if_ready(tile)
        if not tile.consumers:
            self.buffers.release(tile, tile)
        return self._check(tile.producers + tile.consumers, Cause(Wait.ALLOCATION, tile, tile))

    def _retire_op(self, op: Op) -> list[int]:
        self.ops_left -= 1
        for tile in op.inputs:
            self.reads_left[tile] -= 1
            if not self.reads_left[tile]:
                self.buffers.release(tile, op)
        woken = []
        for tile in op.outputs:
            self.writes_left[tile] -= 1
            if self.writes_left[tile]:
                continue
            self._note_if_ready(tile)
            woken += self._check(tile.consumers, Cause(Wait.INPUT, op, tile))
            if not tile.consumers:
                self.buffers.release(tile, op)  # a second time, as the compiler's model does
        return woken

    def _note_if_ready(self, tile: Tile) -> None:
        if tile in self.allocated and not self.writes_left[tile]:
            self.ready[tile] = self.cycle

    def _check(self, op_ids: tuple[int, ...], cause: Cause) -> list[int]:
        """Queue those of the ops that have all they need, and say which they were."""
        woken = []
        for op_id in op_ids:
            op = self.graph.ops[op_id]
            if op in self.queued or not self.allocated.issuperset(op.outputs):
                continue
            if all(map(self.ready.__contains__, op.inputs)):
                self._enqueue(op, cause)
                woken.append(op_id)
        return woken

    def _enqueue(self, node: Node, cause: Cause) -> None:
        self.queued[node] = self.cycle, cause
        self.queues[node.pipe].append(node)
        if self.trace:
            self.queue_track.set(node.id, next(self.tickets))
            self.run_track.set(node.id, "queued")

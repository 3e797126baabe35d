"""The cost model's simulation of one function on one core.

With a trace it adds the steps ISSUE (facts: the `Execution`), RETIRE (facts: `Retirement`) and END
or DEADLOCK, and keeps the tracks `queue` (node to its ticket, lowest first) and `run` (node to
"queued", "running" or "done"). An allocation's retirement is a step only if it wakes an op.
"""

from collections import Counter, deque
from itertools import count
from typing import NamedTuple

from skviz.common.trace import Action, Trace
from skviz.pypto.cost_model.latency import latency
from skviz.pypto.cost_model.timeline import Blockage, Cause, Execution, Timeline, Wait
from skviz.pypto.model.graph import ByPipe, Graph, Node, Op, Tile
from skviz.pypto.model.hardware import MODEL_CAPACITY, Pipe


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
        self.in_use: Counter[Pipe] = Counter()
        self.peak: Counter[Pipe] = Counter()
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
        self.peak |= self.in_use

    def blockage(self, head: Tile) -> Blockage:
        holders = (t for t in self.taken if t.pipe is head.pipe and t not in self.released)
        return Blockage(head, self.in_use[head.pipe], tuple(holders))


class _Core:
    def __init__(self, graph: Graph, arch: str, back_pressure: bool, trace: Trace | None) -> None:
        self.graph, self.arch, self.back_pressure, self.trace = graph, arch, back_pressure, trace
        self.cycle = 0
        self.ops_left = len(graph.ops)
        self.queues: dict[Pipe, deque[Node]] = {}
        self.running: dict[Pipe, Node] = {}
        self.retired_last: dict[Pipe, Node] = {}
        self.queued: dict[Node, tuple[int, Cause]] = {}
        self.runs: dict[Node, Execution] = {}
        self.buffers = _Buffers()
        self.allocated: set[Tile] = set()
        self.ready: dict[Tile, int] = {}
        self.writes_left = {tile: len(tile.producers) for tile in graph.tiles}
        self.reads_left = {tile: len(tile.consumers) for tile in graph.tiles}
        self.tickets = count()

    def start(self, alloc_sequence: ByPipe) -> None:
        if self.trace:
            self.trace.begin("SIMULATION")
        for pipe, nodes in alloc_sequence.items():
            for node in nodes:
                if pipe is Pipe.TILE_ALLOC and isinstance(node, Tile):
                    self.allocated.add(node)
                    self._note_if_ready(node)
                else:
                    self._enqueue(node, Cause(Wait.NOTHING))

    def issue(self) -> None:
        """Every free pipe takes the head of its queue."""
        for pipe, queue in sorted(self.queues.items()):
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
            self.runs[node] = Execution(start, start + latency(node, self.arch), queued, cause)
            if self.trace:
                self.trace.track("queue").drop(node.id)
                self.trace.track("run").set(node.id, "running")
                self.trace.add(Action.PICK, "ISSUE", node.id, self.runs[node])
        self.buffers.note_peaks()

    def retire(self) -> None:
        """Move on to the next cycle at which items are due, and retire them in pipe order."""
        last = min(self.runs[node].end for node in self.running.values())
        self.cycle = last + 1
        for pipe, node in sorted(self.running.items()):
            if self.runs[node].end != last:
                continue
            self.retired_last[pipe] = self.running.pop(pipe)
            woken = self._retire_op(node) if isinstance(node, Op) else self._retire_tile(node)
            if self.trace:
                self.trace.track("run").set(node.id, "done")
                if woken or isinstance(node, Op):
                    facts = Retirement(self.cycle, tuple(woken))
                    self.trace.add(Action.VERDICT, "RETIRE", node.id, facts)

    def finish(self) -> Timeline:
        deadlock = self.ops_left > 0
        heads = [queue[0] for _, queue in sorted(self.queues.items()) if queue and deadlock]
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
        for op in map(self.graph.ops.__getitem__, op_ids):
            if op in self.queued or not all(tile in self.ready for tile in op.inputs):
                continue
            if self.allocated.issuperset(op.outputs):
                self._enqueue(op, cause)
                woken.append(op.id)
        return woken

    def _enqueue(self, node: Node, cause: Cause) -> None:
        self.queued[node] = self.cycle, cause
        self.queues.setdefault(node.pipe, deque()).append(node)
        if self.trace:
            self.trace.track("queue").set(node.id, next(self.tickets))
            self.trace.track("run").set(node.id, "queued")

"""What the simulation of one function found. Every cycle is the cost model's estimate."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from skviz.pypto.model.graph import Graph, Node, Op, Tile
from skviz.pypto.model.hardware import Pipe


class Wait(Enum):
    """The last thing that an item waited for."""

    NOTHING = "nothing"
    INPUT = "input"
    ALLOCATION = "allocation"
    PIPE = "pipe"
    MEMORY = "memory"


class Cause(NamedTuple):
    wait: Wait
    blocker: Node | None = None
    """The item whose retirement ended the wait."""
    tile: Tile | None = None
    """The input that was written last, or the tile that was allocated last."""


class Execution(NamedTuple):
    """One item on its pipe. It is issued the cycle before `start`, and retires after `end`."""

    start: int
    end: int
    queued: int
    cause: Cause

    @property
    def cycles(self) -> int:
        return self.end - self.start


class Blockage(NamedTuple):
    """A buffer pipe whose next tile does not fit."""

    head: Tile
    in_use: int
    holders: tuple[Tile, ...]


@dataclass(frozen=True)
class Timeline:
    graph: Graph
    runs: dict[Node, Execution]
    """In order of issue."""
    total_cycles: int | None
    """None on a deadlock."""
    peak_bytes: dict[Pipe, int]
    """The model's counters. They mean little without back pressure, and ignore memory reuse."""
    ready: dict[Tile, int]
    """The cycle at which each tile was both allocated and written."""
    blockages: tuple[Blockage, ...] = ()

    @property
    def deadlock(self) -> bool:
        return self.total_cycles is None

    @property
    def never_ran(self) -> list[Op]:
        return [op for op in self.graph.ops if op not in self.runs]

    @cached_property
    def last_cycle(self) -> int:
        """The cycle at which the function ended, or came to a halt."""
        return self.total_cycles or max((run.end + 1 for run in self.runs.values()), default=0)

    def span(self, node: Node) -> tuple[int, int] | None:
        run = self.runs.get(node)
        return (run.start, run.end) if run else None

    @cached_property
    def utilisation(self) -> dict[Pipe, float]:
        """The share of all cycles in which each op pipe works, busiest first."""
        busy: Counter[Pipe] = Counter()
        for node, run in self.runs.items():
            if isinstance(node, Op):
                busy[node.pipe] += run.cycles
        return {pipe: cycles / self.last_cycle for pipe, cycles in busy.most_common()}

    @cached_property
    def critical_path(self) -> tuple[Node, ...]:
        """The chain of waits that ends with the last op, from its beginning."""
        ran = [op for op in self.graph.ops if op in self.runs]
        node: Node | None = max(ran, key=lambda op: self.runs[op].end, default=None)
        path = []
        while node:
            path.append(node)
            node = self.runs[node].cause.blocker
        return tuple(reversed(path))

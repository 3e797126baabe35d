"""Where GE really put each tensor, as a compiled graph records it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skviz.ge.memory.blocks import (
    BLOCK_ALIGNMENT,
    TENSOR_ALIGNMENT,
    WORKSPACE,
    aligned,
    plan_of,
    reserved_bytes,
)
from skviz.ge.memory.estimate import estimate
from skviz.ge.model.graph import Graph


class Placed(NamedTuple):
    """A block at its address, from position `first` of the file's order to `last`."""

    node: int
    slot: int
    offset: int
    size: int
    first: int
    last: int
    is_port: bool = False
    """An input or an output of the graph."""

    @property
    def end(self) -> int:
        return self.offset + self.size


@dataclass(frozen=True)
class Placement:
    blocks: Sequence[Placed]
    """Those of the graph itself. Its subgraphs count only in the totals."""
    arena_bytes: int
    reusable_bytes: int
    """The arena without the graph's inputs and outputs."""


def placement_of(graph: Graph, recorded_arena: int | None = None) -> Placement | None:
    """None unless GE has planned this graph: one with unknown shapes takes memory as it runs."""
    blocks = _blocks(graph) if graph.is_compiled else None
    if blocks is None:
        return None
    inner = [block for each in graph.with_subgraphs()[1:] for block in _blocks(each) or ()]
    if not (blocks or inner):
        return None
    ports = [block for block in blocks if block.is_port]
    top = max((block.end for block in (*blocks, *inner) if not block.is_port), default=0)
    arena = max([top, *(block.end for block in ports)])
    if all(block.offset >= top for block in ports):
        reusable = min((block.offset for block in ports), default=top)
    else:
        reusable = max(arena - sum(block.size for block in ports), 0)
    if recorded_arena and not graph.is_subgraph:
        arena = recorded_arena
    return Placement(blocks, arena, min(reusable, arena))


def _blocks(graph: Graph) -> list[Placed] | None:
    plan = plan_of(graph)
    if any(size < 0 for sizes in graph.sizes for size in sizes):
        return None
    placed = [*_ports(graph), *_workspaces(graph)]
    lifetimes = estimate(graph, range(len(graph))).lifetimes
    for block, lifetime in zip(plan.blocks, lifetimes, strict=True):
        if block.slot == WORKSPACE or not block.size:
            continue
        offset = graph.ops[block.node].slot(block.slot).offset
        if offset is None and block.node not in graph.callees:
            return None
        if offset is not None and offset >= 0:
            span = lifetime.first, lifetime.last
            placed.append(Placed(block.node, block.slot, offset, block.size, *span))
    is_unplanned = len(placed) > 1 and not any(block.offset for block in placed)
    return None if is_unplanned else placed


def _ports(graph: Graph) -> Iterator[Placed]:
    offsets = {port: graph.ops[port[0]].slot(port[1]).offset for port in plan_of(graph).ports}
    known = {port: offset for port, offset in offsets.items() if offset is not None and offset >= 0}
    # The newest GE packs these more tightly than other blocks.
    is_tight = any(offset % BLOCK_ALIGNMENT for offset in known.values())
    alignment = TENSOR_ALIGNMENT if is_tight else BLOCK_ALIGNMENT
    for (node, slot), offset in known.items():
        # A RefData is a variable that is passed in, and lies with the variables.
        if graph.ops[node].type != "RefData":
            size = aligned(reserved_bytes(graph, node, slot), alignment)
            yield Placed(node, slot, offset, size, 0, len(graph) - 1, is_port=True)


def _workspaces(graph: Graph) -> Iterator[Placed]:
    for node, op in enumerate(graph.ops):
        for each in op.storage.workspaces if op.storage else ():
            if each.offset is not None and each.offset >= 0 and not each.is_elsewhere:
                yield Placed(node, WORKSPACE, each.offset, aligned(each.reserved), node, node)

"""What keeps the estimate from ranking the settings."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from skviz.ge.memory.blocks import plan_of
from skviz.ge.model.graph import DATA_TYPES, Graph
from skviz.ge.model.sizes import true_size
from skviz.ge.sorting.sorts import Sort


class Cause(Enum):
    NO_SIZES = "no_sizes"
    NOT_INFERRED = "not_inferred"
    DYNAMIC_INPUTS = "dynamic_inputs"
    UNKNOWN_SIZES = "unknown_sizes"
    STREAMS = "streams"


class Gap(NamedTuple):
    cause: Cause
    graph: Graph
    nodes: Sequence[int] = ()
    amount: int = 0
    """Of the tensors, or of the streams."""


def find_gap(sorts: Sequence[Sort], settings_differ: bool) -> Gap | None:
    """The gravest one in these sorts' graphs, and in the subgraphs that they call."""
    ranked = dict.fromkeys(sort.graph for sort in sorts)
    called = (each for graph in list(ranked)[:1] for each in graph.with_subgraphs())
    graphs = list(dict.fromkeys([*ranked, *called]))
    valid: dict[Graph, list[Sort]] = {graph: [] for graph in graphs}
    for sort in sorts:
        valid[sort.graph] += [sort] if sort.is_valid and sort.setting.is_offered else []
    gaps = [gap for graph in graphs if (gap := _gap(graph, valid[graph], settings_differ))]
    return min(gaps, key=lambda gap: list(Cause).index(gap.cause), default=None)


def streams_of(graph: Graph) -> set[int]:
    streams = (graph.ops[node].stream for node in _computing(graph))
    return {stream for stream in streams if stream is not None and stream >= 0}


def lacks_inference(graph: Graph) -> bool:
    """Before shape inference, outputs have no dimensions, which reads as scalars."""
    given = (op.outputs or () for op in graph.ops if op.type in DATA_TYPES)
    computed = [each for node in _computing(graph) for each in graph.ops[node].outputs or ()]
    if graph.is_compiled or graph.has_inferred_shapes or any(each.shape for each in computed):
        return False
    return bool(computed) and any(tensor.shape for tensors in given for tensor in tensors)


def _gap(graph: Graph, sorts: Sequence[Sort], settings_differ: bool) -> Gap | None:
    computing = _computing(graph)
    is_read = (node for node in computing if any(edge.is_data for edge in graph.outgoing[node]))
    if undescribed := [node for node in is_read if graph.ops[node].outputs is None]:
        return Gap(Cause.NO_SIZES, graph, undescribed)
    if lacks_inference(graph):
        return Gap(Cause.NOT_INFERRED, graph)
    if unknown := _with_unknown_sizes(graph, computing):
        inputs = [node for node, op in enumerate(graph.ops) if op.type in DATA_TYPES]
        if not graph.is_subgraph and (dynamic := _with_unknown_sizes(graph, inputs)):
            return Gap(Cause.DYNAMIC_INPUTS, graph, dynamic, len(unknown))
        if not (settings_differ and _are_harmless(sorts)):
            return Gap(Cause.UNKNOWN_SIZES, graph, list(dict.fromkeys(unknown)), len(unknown))
    streams = streams_of(graph)
    return Gap(Cause.STREAMS, graph, amount=len(streams)) if len(streams) > 1 else None


def _computing(graph: Graph) -> list[int]:
    folded = plan_of(graph).folded
    return [
        node
        for node, op in enumerate(graph.ops)
        if node not in folded and not graph.is_resident(node) and op.type != "NetOutput"
    ]


def _with_unknown_sizes(graph: Graph, nodes: Sequence[int]) -> list[int]:
    """The producer of each such tensor."""
    return [node for node in nodes for each in graph.ops[node].outputs or () if true_size(each) < 0]


def _are_harmless(sorts: Sequence[Sort]) -> bool:
    """Whether every order does the same while a block of unknown size is live.

    The unknown bytes then add to all orders alike, and cannot turn the ranking round.
    """
    return len({tuple(_while_unknown(sort)) for sort in sorts}) == 1


def _while_unknown(sort: Sort) -> list[tuple[int, int]]:
    """Each computing node that runs then, with the known bytes that are live."""
    assert sort.memory is not None
    assert sort.order is not None
    blocks = plan_of(sort.graph).blocks
    both = zip(blocks, sort.memory.lifetimes, strict=False)
    spans = sorted((each.first, each.last) for block, each in both if block.is_unknown)
    positions: list[int] = []
    for first, last in spans:
        positions += range(max(first, positions[-1] + 1 if positions else 0), last + 1)
    computing = set(_computing(sort.graph))
    steps = ((sort.order[position], sort.memory.live_bytes[position]) for position in positions)
    return [step for step in steps if step[0] in computing]

"""Evidence for what goes wrong in a sort."""

from collections.abc import Iterator
from typing import NamedTuple

from skviz.ge.model.graph import Edge, Graph
from skviz.ge.model.sizes import BITS, UNKNOWN, has_sized_layout
from skviz.ge.sorting.sorts import Sort


class SizeFaults(NamedTuple):
    """The producer of each tensor whose size misleads the sorts and the estimate."""

    unknown: list[int]
    """GE counts -1 bytes, so these look the smallest of all."""
    weightless: list[int]
    """GE counts 0 bytes, because of their layout."""
    undescribed: list[int]
    """Nodes for which the dump has no sizes at all."""
    new_data_types: list[str]


def size_faults(graph: Graph) -> SizeFaults:
    unknown, weightless, data_types = [], [], set()
    for node, op in enumerate(graph.ops):
        for tensor, size in zip(op.outputs or (), graph.sizes[node], strict=True):
            data_types.add(tensor.dtype)
            if size == UNKNOWN:
                unknown.append(node)
            elif not has_sized_layout(tensor) and 0 not in tensor.shape:
                weightless.append(node)
    undescribed = [node for node, op in enumerate(graph.ops) if op.outputs is None]
    new_data_types = sorted(data_types - {*BITS, "UNDEFINED"})
    return SizeFaults(unknown, weightless, undescribed, new_data_types)


def blocking_cycle(sort: Sort) -> list[Edge]:
    """The edges of a cycle that made a sort fail, in order. Empty if it did not fail."""
    unsorted = sort.unsorted
    if not unsorted:
        return []
    # A forward sort leaves a node only behind a producer that it left too, and rdfs only ahead of
    # such a consumer. So following those edges always leads into a cycle.
    forward = sort.setting.mode.is_forward
    path: dict[int, Edge] = {}
    node = unsorted[0]
    while node not in path:
        path[node] = edge = next(_blockers(sort, node))
        node = edge.producer if forward else edge.consumer
    cycle = list(path.values())[list(path).index(node) :]
    return cycle[::-1] if forward else cycle


def released_early(sort: Sort, violation: Edge) -> bool:
    """Whether a loop-back edge released the consumer. GE counts such edges down, but never up."""
    incoming = sort.graph.incoming[violation.consumer]
    return sort.setting.mode.is_forward and any(map(sort.graph.loops_back, incoming))


def _blockers(sort: Sort, node: int) -> Iterator[Edge]:
    graph = sort.graph
    if not sort.setting.mode.is_forward:
        return iter(graph.outgoing[node])
    waited_for = (edge for edge in graph.incoming[node] if not graph.loops_back(edge))
    return (edge for edge in waited_for if edge.producer not in sort.positions)

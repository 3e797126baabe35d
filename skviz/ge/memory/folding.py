"""Constant folding: the nodes that GE turns into weights before it plans memory."""

import math

from skviz.ge.model.graph import CONSTANT_TYPES, Graph

SHARED_ELEMENTS = 8
"""Under memory priority, GE may fold no work on a larger constant that has several consumers."""

_SHAPE_TYPES = frozenset({"Shape", "ShapeN", "Size", "Rank"})
_RANDOM_WORDS = ("Random", "Dropout", "DropOut", "Bernoulli", "Multinomial", "TruncatedNormal")


def is_random(op_type: str) -> bool:
    return any(word in op_type for word in _RANDOM_WORDS)


def folded_nodes(graph: Graph, folds_shared: bool) -> frozenset[int]:
    """Those that read only constants or the shape of a static tensor, and so on from them.

    Without `folds_shared`, work on a large constant with several consumers is left as it is.
    """
    if graph.is_compiled:
        return frozenset()
    waiting = [sum(edge.is_data for edge in edges) for edges in graph.incoming]
    folded = {node for node in range(len(graph)) if _reads_a_static_shape(graph, node)}
    constants = [node for node, op in enumerate(graph.ops) if op.type in CONSTANT_TYPES]
    pending = [*constants, *folded]
    while pending:
        producer = pending.pop()
        shared = () if folds_shared else _shared_slots(graph, producer)
        for _, slot, node in graph.outgoing[producer]:
            if slot < 0 or slot in shared:
                continue
            waiting[node] -= 1
            if not waiting[node] and node not in folded and _can_fold(graph, node):
                folded.add(node)
                pending.append(node)
    return frozenset(folded)


def _reads_a_static_shape(graph: Graph, node: int) -> bool:
    if graph.ops[node].type not in _SHAPE_TYPES:
        return False
    read = [
        (graph.sizes[each.producer], each.slot) for each in graph.incoming[node] if each.is_data
    ]
    return bool(read) and all(slot < len(sizes) and sizes[slot] >= 0 for sizes, slot in read)


def _can_fold(graph: Graph, node: int) -> bool:
    op = graph.ops[node]
    if op.type == "NetOutput" or op.subgraphs or graph.is_resident(node):
        return False
    return not is_random(op.type)


def _shared_slots(graph: Graph, node: int) -> set[int]:
    consumers: dict[int, set[int]] = {}
    for edge in graph.outgoing[node]:
        consumers.setdefault(edge.slot, set()).add(edge.consumer)
    return {
        slot
        for slot, tensor in enumerate(graph.ops[node].outputs or ())
        if len(consumers.get(slot, ())) > 1 and abs(math.prod(tensor.shape)) > SHARED_ELEMENTS
    }

"""The blocks of memory that a graph needs, whatever its order.

A *block* is an output together with its aliases, or a workspace. Weights, folded work, and the
graph's inputs and outputs share their memory with nothing, and so are counted apart.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from skviz.ge.memory.folding import folded_nodes
from skviz.ge.model.dump import Storage
from skviz.ge.model.graph import DATA_TYPES, Graph
from skviz.ge.model.sizes import true_size

WORKSPACE = -1
"""In place of an output's slot."""
TENSOR_ALIGNMENT, BLOCK_ALIGNMENT = 32, 512

_VIEW_TYPES = frozenset(
    {"Reshape", "Bitcast", "Flatten", "FlattenV2", "ExpandDims", "ReFormat"}
    | {f"{name}{version}" for name in ("Squeeze", "Unsqueeze") for version in ("", "V2", "V3")}
)
_MERGE_TYPES = frozenset({"Merge", "RefMerge"})
_WHILE_TYPES = frozenset({"While", "StatelessWhile", "_While"})
_CLEARING_TYPES = frozenset({"MemSet", "AtomicAddrClean"})
"""Their workspace is the memory of other nodes, which they clear."""
_NO_STORAGE = Storage()

Output = tuple[int, int]
"""A node and one of its output slots."""


@dataclass
class Block:
    node: int
    slot: int
    size: int
    """As GE rounds it; 0 if it is unknown."""
    is_unknown: bool = False
    writers: list[int] = field(default_factory=list)
    """It is live from the first of these."""
    readers: list[int] = field(default_factory=list)
    is_kept: bool = False
    """GE may not reuse it, so it is live throughout."""
    batch: str = ""
    replaces: Output | None = None
    """The block that it takes over, if its node is the last to read that."""


class Plan(NamedTuple):
    blocks: Sequence[Block]
    """Those that GE reuses."""
    home: Mapping[Output, Output]
    """For each output, the one whose memory it uses."""
    ports: Sequence[Output]
    """The graph's own inputs and outputs."""
    folded: frozenset[int]
    resident_bytes: int


def aligned(size: int, alignment: int = BLOCK_ALIGNMENT) -> int:
    return -(-size // alignment) * alignment


def reserved_bytes(graph: Graph, node: int, slot: int) -> int:
    """What GE sets aside for an output before it rounds that to a block, or -1."""
    op = graph.ops[node]
    size = true_size((op.outputs or ())[slot])
    if size > 0 and graph.is_compiled and op.slot(slot).reserved:
        return op.slot(slot).reserved
    return aligned(size, TENSOR_ALIGNMENT) + TENSOR_ALIGNMENT if size > 0 else size


_plans: WeakKeyDictionary[Graph, dict[bool, Plan]] = WeakKeyDictionary()


def plan_of(graph: Graph, *, folds_shared: bool = True) -> Plan:
    """`folds_shared` is as for `folded_nodes`."""
    plans = _plans.setdefault(graph, {})
    if folds_shared not in plans:
        folded = folded_nodes(graph, folds_shared)
        alike = (plan for plan in list(plans.values()) if plan.folded == folded)
        plans[folds_shared] = next(alike, None) or _plan(graph, folded)
    return plans[folds_shared]


def resident_bytes(graph: Graph) -> int:
    """What weights, inputs and outputs add in any order, before alignment."""
    return plan_of(graph).resident_bytes


def _plan(graph: Graph, folded: frozenset[int]) -> Plan:
    home = _homes(graph, folded)
    ends = [node for node, op in enumerate(graph.ops) if op.type == "NetOutput"]
    fed = (home.get(edge[:2]) for end in ends for edge in graph.incoming[end])
    results = dict.fromkeys(each for each in fed if each and _is_computed(graph, each, folded))
    blocks = {
        output: _block(graph, output, home)
        for output, owner in home.items()
        if output == owner and output not in results and _is_computed(graph, output, folded)
    }
    for output, owner in home.items():
        if block := blocks.get(owner):
            block.writers.append(output[0])
    for edge in graph.edges():
        block = blocks.get(home.get(edge[:2], edge[:2]))
        if block and edge.consumer not in folded:
            block.readers.append(edge.consumer)

    inputs = [output for output in home if graph.ops[output[0]].type in DATA_TYPES]
    # A subgraph's inputs and outputs are its caller's tensors.
    ports = [] if graph.is_subgraph else [*inputs, *results]
    apart = [*ports, *_weights(graph, folded)]
    tensors = ((graph.ops[node].outputs or ())[slot] for node, slot in apart)
    resident = sum(max(true_size(tensor), 0) for tensor in tensors)
    return Plan([*blocks.values(), *_workspaces(graph, folded)], home, ports, folded, resident)


def _is_computed(graph: Graph, output: Output, folded: frozenset[int]) -> bool:
    node, slot = output
    op = graph.ops[node]
    if node in folded or graph.is_resident(node) or op.type == "NetOutput":
        return False
    return not op.slot(slot).is_elsewhere and op.slot(slot).offset != -1


def _block(graph: Graph, output: Output, home: Mapping[Output, Output]) -> Block:
    node, slot = output
    op, reserved = graph.ops[node], reserved_bytes(graph, node, slot)
    storage = op.storage or _NO_STORAGE
    block = Block(node, slot, aligned(max(reserved, 0)), is_unknown=reserved < 0)
    block.is_kept, block.batch = storage.forbids_reuse, storage.batch
    if (index := op.slot(slot).may_overwrite) is not None:
        source = graph.input_of(node, index)
        if source and source in home and reserved_bytes(graph, *source) == reserved:
            block.replaces = home[source]
    return block


def _workspaces(graph: Graph, folded: frozenset[int]) -> Iterator[Block]:
    for node, op in enumerate(graph.ops):
        if op.storage and node not in folded and op.type not in _CLEARING_TYPES:
            here = (each for each in op.storage.workspaces if not each.is_elsewhere)
            if size := sum(aligned(each.reserved) for each in here):
                yield Block(node, WORKSPACE, size, writers=[node], batch=op.storage.batch)


def _weights(graph: Graph, folded: frozenset[int]) -> Iterator[Output]:
    """Constants and variables, without those that only folded nodes read."""
    for node, op in enumerate(graph.ops):
        if node in folded or (graph.is_resident(node) and op.type not in DATA_TYPES):
            read = {edge.slot for edge in graph.outgoing[node]}
            needed = {edge.slot for edge in graph.outgoing[node] if edge.consumer not in folded}
            slots = range(len(op.outputs or ()))
            yield from ((node, slot) for slot in slots if slot in needed or slot not in read)


def _homes(graph: Graph, folded: frozenset[int]) -> dict[Output, Output]:
    outputs = [(node, slot) for node, each in enumerate(graph.sizes) for slot in range(len(each))]
    parent = {output: output for output in outputs}

    def root(output: Output) -> Output:
        while parent[output] != output:
            parent[output] = parent[parent[output]]
            output = parent[output]
        return output

    for alias, source in _aliases(graph, folded):
        if alias in parent and source in parent:
            parent[root(alias)] = root(source)
    return {output: root(output) for output in outputs}


def _aliases(graph: Graph, folded: frozenset[int]) -> Iterator[tuple[Output, Output | None]]:
    """Each output that has no memory of its own, with the one whose memory it uses."""
    for node, op in enumerate(graph.ops):
        if node in folded or graph.is_resident(node):
            continue
        if op.storage and op.storage.joins_inputs:
            parts = (edge[:2] for edge in graph.incoming[node] if edge.is_data)
            yield from ((part, (node, 0)) for part in parts if _is_computed(graph, part, folded))
            continue
        for slot in range(len(op.outputs or ())):
            if (index := _aliased_input(graph, node, slot)) is not None:
                yield (node, slot), graph.input_of(node, index)


def _aliased_input(graph: Graph, node: int, slot: int) -> int | None:
    op = graph.ops[node]
    if op.slot(slot).alias_of is not None:
        return op.slot(slot).alias_of
    if op.type in _WHILE_TYPES or (op.type in _MERGE_TYPES and slot == 0):
        return slot
    if op.type not in _VIEW_TYPES or slot != 0:
        return None
    # In a compiled graph, the offsets tell whether this one makes a copy after all.
    source = graph.input_of(node, 0)
    is_copy = source and graph.ops[source[0]].slot(source[1]).offset != op.slot(0).offset
    return None if is_copy else 0

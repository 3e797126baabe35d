"""One graph as GE holds it: nodes by their place in the file, and edges in consumer order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from skviz.errors import InputError, UsageError
from skviz.ge.model.dump import GraphDump, Op
from skviz.ge.model.sizes import size_of
from skviz.text import msg, tr

CONTROL = -1
"""The slot of a control edge."""

DATA_TYPES = frozenset({"Data", "RefData", "AippData", "AnnData"})
CONSTANT_TYPES = frozenset({"Const", "Constant", "FileConstant", "ConstPlaceHolder"})
RESIDENT_TYPES = DATA_TYPES | CONSTANT_TYPES | {"Variable", "VariableV2"}
"""Their outputs take the same room in any order."""
LOOP_BACK_TYPES = frozenset({"NextIteration", "RefNextIteration"})

_SLOT = re.compile(r"-1|[0-9]{1,9}")
_NO_SUCH_INPUT = msg("in graph {0}, {1} reads {2}, but describes no such input of its own")
_NO_SUCH_NODE = msg("in graph {0}, {1} reads {2}, but the graph has no such node")
_NO_SUCH_OUTPUT = msg("in graph {0}, {1} reads {2}, but that node has no such output")


class Edge(NamedTuple):
    producer: int
    slot: int
    """The producer's output slot, or `CONTROL`."""
    consumer: int

    @property
    def is_data(self) -> bool:
        return self.slot != CONTROL


@dataclass(frozen=True, eq=False)
class Graph:
    """Every sequence but `dropped` is indexed by node."""

    name: str
    ops: Sequence[Op] = field(repr=False)
    incoming: Sequence[Sequence[Edge]] = field(repr=False)
    """In input order."""
    outgoing: Sequence[Sequence[Edge]] = field(repr=False)
    """Data edges slot by slot, then control edges, each in consumer order."""
    sizes: Sequence[Sequence[int]] = field(repr=False)
    """The bytes of each output, or -1."""
    output_bytes: Sequence[int] = field(repr=False)
    """Their plain sum, as GE takes it: every unknown size counts as -1."""
    dropped: Sequence[Edge] = field(repr=False)
    """Edges that GE loses in loading the dump, because an earlier one has the same rank."""
    places: Mapping[str, int] = field(repr=False)
    is_subgraph: bool = field(default=False, repr=False)
    is_compiled: bool = field(default=False, repr=False)
    """GE has assigned memory in this model, so the file's order is the order of execution."""
    has_inferred_shapes: bool = field(default=False, repr=False)
    """An output without dimensions is surely a scalar."""
    callees: dict[int, list["Graph"]] = field(default_factory=dict, repr=False)
    """The subgraphs of each node that has some."""

    def __len__(self) -> int:
        return len(self.ops)

    def node(self, name: str) -> int:
        """The node with this name."""
        if name not in self.places:
            raise UsageError(tr("graph {0} has no node {1}", repr(self.name), repr(name)))
        return self.places[name]

    def names(self, nodes: Sequence[int]) -> list[str]:
        return [self.ops[node].name for node in nodes]

    def edges(self) -> Iterator[Edge]:
        return chain.from_iterable(self.outgoing)

    @cached_property
    def forward_edges(self) -> list[Edge]:
        """Those that an order must respect: all but the ones that loop back."""
        return [edge for edge in self.edges() if not self.loops_back(edge)]

    @cached_property
    def predecessors(self) -> list[list[int]]:
        """For each node, the producer of each forward edge into it."""
        found: list[list[int]] = [[] for _ in self.ops]
        for producer, _, consumer in self.forward_edges:
            found[consumer].append(producer)
        return found

    @cached_property
    def successors(self) -> list[list[int]]:
        """For each node, the consumer of each forward edge out of it."""
        found: list[list[int]] = [[] for _ in self.ops]
        for producer, _, consumer in self.forward_edges:
            found[producer].append(consumer)
        return found

    def with_subgraphs(self) -> list["Graph"]:
        """This graph and all that it calls, each caller before its callees."""
        graphs = [self]
        for graph in graphs:
            graphs += (callee for called in graph.callees.values() for callee in called)
        return graphs

    def input_of(self, node: int, index: int) -> tuple[int, int] | None:
        """The producer and the output slot that feed an input slot, if it is connected."""
        slots = [entry for entry in self.ops[node].inputs if not entry.endswith(":-1")]
        name, colon, slot = slots[index].rpartition(":") if 0 <= index < len(slots) else ("",) * 3
        return (self.places[name], int(slot)) if colon else None

    def is_resident(self, node: int) -> bool:
        return self.ops[node].type in RESIDENT_TYPES

    def loops_back(self, edge: Edge) -> bool:
        """Whether it carries a value to the next iteration of a loop."""
        return self.ops[edge.producer].type in LOOP_BACK_TYPES and edge.is_data


def build_graph(
    dump: GraphDump,
    *,
    is_subgraph: bool = False,
    is_compiled: bool = False,
    has_inferred_shapes: bool = False,
) -> Graph:
    """Resolve the edges, refusing what GE would refuse to load."""
    places = _places(dump)
    for port in dump.ports:
        name, colon, _ = port.rpartition(":")
        if colon and name not in places:
            raise InputError(
                tr("graph {0} lists {1}, but has no such node", repr(dump.name), repr(port))
            )

    incoming: list[list[Edge]] = [[] for _ in dump.ops]
    ranked: list[dict[tuple[bool, int, int], Edge]] = [{} for _ in dump.ops]
    dropped = []
    for edge, rank in _ranked_edges(dump, places):
        key = (not edge.is_data, edge.slot, rank)
        if key in ranked[edge.producer]:
            dropped.append(edge)
        else:
            ranked[edge.producer][key] = edge
            incoming[edge.consumer].append(edge)

    outgoing = [[edges[key] for key in sorted(edges)] for edges in ranked]
    sizes = [[size_of(tensor) for tensor in op.outputs or ()] for op in dump.ops]
    output_bytes = [sum(each) for each in sizes]
    return Graph(
        dump.name,
        dump.ops,
        incoming,
        outgoing,
        sizes,
        output_bytes,
        dropped,
        places,
        is_subgraph,
        is_compiled,
        has_inferred_shapes,
    )


def _places(dump: GraphDump) -> dict[str, int]:
    places: dict[str, int] = {}
    for node, op in enumerate(dump.ops):
        if places.setdefault(op.name, node) != node:
            raise InputError(
                tr("graph {0} has two nodes called {1}", repr(dump.name), repr(op.name))
            )
    return places


def _ranked_edges(dump: GraphDump, places: dict[str, int]) -> Iterator[tuple[Edge, int]]:
    """The edges in file order, each with its rank among its producer's consumers."""
    count = 0
    for consumer, op in enumerate(dump.ops):
        ranks = op.ranks if len(op.ranks) == len(op.inputs) else (-1,) * len(op.inputs)
        slots_taken = 0
        for entry, rank in zip(op.inputs, ranks, strict=True):
            if ":" not in entry:
                slots_taken += 1
                continue
            edge = _edge(dump, places, entry, consumer)
            if edge.is_data:
                slots_taken += 1
                if slots_taken > op.input_slots:
                    raise _bad_input(dump, op, entry, _NO_SUCH_INPUT)
            count += 1
            yield edge, rank if rank >= 0 else count


def _edge(dump: GraphDump, places: dict[str, int], entry: str, consumer: int) -> Edge:
    op = dump.ops[consumer]
    name, _, slot = entry.rpartition(":")
    if name not in places:
        raise _bad_input(dump, op, entry, _NO_SUCH_NODE)
    outputs = dump.ops[places[name]].outputs
    if not _SLOT.fullmatch(slot) or (outputs is not None and int(slot) >= len(outputs)):
        raise _bad_input(dump, op, entry, _NO_SUCH_OUTPUT)
    return Edge(places[name], int(slot), consumer)


def _bad_input(dump: GraphDump, op: Op, entry: str, message: str) -> InputError:
    return InputError(tr(message, repr(dump.name), repr(op.name), repr(entry)))

"""Which tensors and nodes account for the change in memory between two graphs.

They are matched by name, which GE keeps from stage to stage unless it fuses or replaces a node.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from skviz.common.engine import Listing
from skviz.ge.model.dump import Op
from skviz.ge.model.graph import Graph
from skviz.ge.model.sizes import true_size
from skviz.ge.reports.verdict import block_name
from skviz.ge.sorting.sorts import Sort
from skviz.text import msg, tr
from skviz.text.phrases import format_bytes

NAMED = 3

Kind = Literal["only_a", "only_b", "type", "outputs", "inputs"]
_KINDS: dict[Kind, str] = {
    "only_a": msg("only in A"),
    "only_b": msg("only in B"),
    "type": msg("another type"),
    "outputs": msg("other outputs"),
    "inputs": msg("other inputs"),
}


class TensorChange(NamedTuple):
    """A block's bytes at each side's peak: 0 where it is not live then."""

    node: str
    slot: int
    name: str
    a: int
    b: int

    def as_json(self) -> dict[str, Any]:
        return {"node": self.node, "slot": self.slot, "bytes": [self.a, self.b]}


class NodeChange(NamedTuple):
    kind: Kind
    a: Op | None
    b: Op | None

    @property
    def op(self) -> Op:
        op = self.a or self.b
        assert op is not None
        return op

    @property
    def description(self) -> str:
        return tr(_KINDS[self.kind])

    def as_json(self) -> dict[str, Any]:
        sizes = [op and _bytes(op) for op in (self.a, self.b)]
        return {"node": self.op.name, "kind": self.kind, "output_bytes": sizes}


def tensors_at_peaks(a: Sort, b: Sort) -> list[TensorChange]:
    """The largest change first. Together they make up the difference between the peaks."""
    names: dict[tuple[str, int], str] = {}
    sizes: tuple[Counter[tuple[str, int]], ...] = (Counter(), Counter())
    for sort, live in zip((a, b), sizes, strict=True):
        for each in sort.memory.at_peak() if sort.memory else ():
            key = sort.graph.ops[each.producer].name, each.slot
            names[key] = block_name(sort.graph, each.producer, each.slot)
            live[key] = each.size
    found = (TensorChange(*key, name, sizes[0][key], sizes[1][key]) for key, name in names.items())
    return sorted((each for each in found if each.a != each.b), key=lambda c: -abs(c.b - c.a))


def changed_nodes(a: Graph, b: Graph) -> list[NodeChange]:
    """The largest change in output bytes first."""
    return sorted(_node_changes(a, b), key=lambda each: -abs(_bytes(each.b) - _bytes(each.a)))


def _node_changes(a: Graph, b: Graph) -> Iterator[NodeChange]:
    for op in a.ops:
        other = b.ops[b.places[op.name]] if op.name in b.places else None
        if other is None:
            yield NodeChange("only_a", op, None)
        elif op.type != other.type:
            yield NodeChange("type", op, other)
        elif _described(op) != _described(other):
            yield NodeChange("outputs", op, other)
        elif [*filter(None, op.inputs)] != [*filter(None, other.inputs)]:
            yield NodeChange("inputs", op, other)
    yield from (NodeChange("only_b", None, op) for op in b.ops if op.name not in a.places)


def _described(op: Op) -> list[tuple[tuple[int, ...], int]]:
    """Without the names of types and layouts, which the file formats spell differently."""
    return [(tensor.shape, true_size(tensor)) for tensor in op.outputs or ()]


def _bytes(op: Op | None) -> int:
    return sum(max(true_size(tensor), 0) for tensor in op.outputs or ()) if op else 0


def summary(tensors: Sequence[TensorChange], nodes: Sequence[NodeChange]) -> Iterator[str]:
    if tensors:
        largest = ", ".join(f"{each.name} ({_signed(each.b - each.a)})" for each in tensors[:NAMED])
        yield tr("The largest changes between the peaks: {0}.", largest)
    if nodes:
        kinds = Counter(each.kind for each in nodes)
        changed = len(nodes) - kinds["only_a"] - kinds["only_b"]
        yield tr(
            "Nodes: {0:count} only in A, {1:count} only in B, {2:count} changed.",
            kinds["only_a"],
            kinds["only_b"],
            changed,
        )


def tensor_listing(tensors: Sequence[TensorChange]) -> Listing:
    columns = {"tensor": tr("Tensor"), "a": tr("In A"), "b": tr("In B"), "change": tr("Change")}
    rows = [(each.name, _size(each.a), _size(each.b), _signed(each.b - each.a)) for each in tensors]
    selections = [f"node:{each.node}" if each.a else "" for each in tensors]
    return Listing(tr("Tensors that are live at the peak"), columns, rows, selections)


def node_listing(nodes: Sequence[NodeChange]) -> Listing:
    columns = {
        "node": tr("Node"),
        "difference": tr("Difference"),
        "a": tr("In A"),
        "b": tr("In B"),
    }
    rows = [(each.op.name, each.description, _brief(each.a), _brief(each.b)) for each in nodes]
    selections = [f"node:{each.op.name}" if each.a else "" for each in nodes]
    return Listing(tr("Nodes that differ"), columns, rows, selections)


def _brief(op: Op | None) -> str:
    return f"{op.type}, {format_bytes(_bytes(op))}" if op else ""


def _size(amount: int) -> str:
    return format_bytes(amount) if amount else ""


def _signed(amount: int) -> str:
    return ("+" if amount > 0 else "-") + format_bytes(abs(amount))

"""A whole dump: its graphs, and which node calls which."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from skviz.common.html_form import HasHtmlForm
from skviz.errors import InputError, UsageError
from skviz.ge.model.dump import Dump, Format, Recorded
from skviz.ge.model.graph import Graph, build_graph
from skviz.ge.model.names import completed
from skviz.inputs import limits
from skviz.text import msg, tr


class Call(NamedTuple):
    graph: Graph
    node: int


class OpenInput(NamedTuple):
    """An input of an ONNX model with a dimension that is not fixed."""

    name: str
    dimensions: tuple[int | str, ...] | None
    """Text for one that is open: its name, or empty. None if the model does not give the rank."""


@dataclass(frozen=True)
class Model(HasHtmlForm):
    format: Format
    graphs: Sequence[Graph]
    """The root first. Each is sorted on its own."""
    recorded: Recorded | None
    callers: Mapping[Graph, Call] = field(repr=False)
    """For each subgraph that is reached from the root."""
    arena_bytes: int | None = field(default=None, repr=False)
    open_inputs: Sequence[OpenInput] = field(default=(), repr=False)
    """As the ONNX model declares them, whether or not they have been given."""
    missing_files: Sequence[str] = field(default=(), repr=False)
    sparse_weights: int = field(default=0, repr=False)
    source: tuple[Dump, Mapping[str, str]] | None = field(default=None, repr=False, compare=False)
    """From `ge.load`: the dump and the settings that give it."""

    @property
    def root(self) -> Graph:
        return self.graphs[0]

    @cached_property
    def handles(self) -> dict[Graph, str]:
        """What to call each graph: its name or, if that is empty or shared, `#` and its place."""
        namesakes = Counter(graph.name for graph in self.graphs)
        return {
            graph: graph.name if graph.name and namesakes[graph.name] == 1 else f"#{place}"
            for place, graph in enumerate(self.graphs)
        }

    def graph(self, name: str) -> Graph:
        """The graph with this handle, or else the only one with it as a part."""
        graphs = {handle: graph for graph, handle in self.handles.items()}
        if found := name if name in graphs else completed(name, graphs):
            return graphs[found]
        known = ", ".join(self.handles[graph] for graph in self.graphs[:8])
        raise UsageError(
            tr("the dump has no graph {0}; its first graphs are {1}", repr(name), known)
        )

    def select(self, name: str | None) -> Sequence[Graph]:
        """That graph or, without a name, all."""
        return self.graphs if name is None else [self.graph(name)]


def build_model(dump: Dump) -> Model:
    """Check a dump that has its graphs, and resolve their names."""
    if not dump.graphs:
        raise InputError(tr("it holds no graph"))
    count = sum(len(graph.ops) for graph in dump.graphs)
    limits.require_within(
        limits.NODES, count, msg("nodes"), tr("graph {0}", repr(dump.graphs[0].name))
    )
    ops = (op for graph in dump.graphs for op in graph.ops)
    is_compiled = any(op.slot(0).offset is not None for op in ops)
    graphs = [
        build_graph(
            graph,
            is_subgraph=place > 0,
            is_compiled=is_compiled,
            has_inferred_shapes=dump.format in ("onnx", "torchair"),
        )
        for place, graph in enumerate(dump.graphs)
    ]
    # GE looks for subgraphs only in a file that has several graphs.
    callers = _callers(graphs) if len(graphs) > 1 else {}
    for graph, call in callers.items():
        call.graph.callees.setdefault(call.node, []).append(graph)
    return Model(dump.format, graphs, dump.recorded, callers, dump.arena_bytes)


def _callers(graphs: Sequence[Graph]) -> dict[Graph, Call]:
    by_name = defaultdict(list)
    for graph in graphs:
        by_name[graph.name].append(graph)
    callers: dict[Graph, Call] = {}
    pending = [graphs[0]]
    while pending:
        graph = pending.pop()
        for node, op in enumerate(graph.ops):
            for name in op.subgraphs:
                callee = _callee(op.name, name, by_name[name])
                quoted = repr(op.name), repr(name)
                if callee is graphs[0]:
                    raise InputError(tr("{0} calls graph {1}, which is the root", *quoted))
                if callee in callers:
                    raise InputError(tr("{0} calls graph {1}, which is called twice", *quoted))
                callers[callee] = Call(graph, node)
                pending.append(callee)
    return callers


def _callee(caller: str, name: str, found: Sequence[Graph]) -> Graph:
    quoted = repr(caller), repr(name)
    if not found:
        raise InputError(tr("{0} calls {1}, which names no graph", *quoted))
    if len(found) > 1:
        raise InputError(tr("{0} calls {1}, which names {2:graph/graphs}", *quoted, len(found)))
    return found[0]

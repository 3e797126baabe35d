"""A whole dump: its graphs, and which node calls which."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from skviz.errors import InputError, UsageError
from skviz.ge.model.dump import Dump, Format, Recorded
from skviz.ge.model.graph import Graph, build_graph
from skviz.ge.model.names import completed
from skviz.inputs import limits
from skviz.text import msg, tr


class Call(NamedTuple):
    graph: Graph
    node: int


@dataclass(frozen=True)
class Model:
    format: Format
    graphs: Sequence[Graph]
    """The root first. Each is sorted on its own."""
    recorded: Recorded | None
    callers: Mapping[Graph, Call] = field(repr=False)
    """For each subgraph that is reached from the root."""
    callees: Mapping[Call, Sequence[Graph]] = field(repr=False)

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
    """Check a dump and resolve its names."""
    if not dump.graphs:
        raise InputError(tr("it holds no graph"))
    count = sum(len(graph.ops) for graph in dump.graphs)
    limits.require_within(
        limits.NODES, count, msg("nodes"), tr("graph {0}", repr(dump.graphs[0].name))
    )
    graphs = [build_graph(graph) for graph in dump.graphs]
    # GE looks for subgraphs only in a file that has several graphs.
    callers = _callers(graphs) if len(graphs) > 1 else {}
    callees: dict[Call, list[Graph]] = {}
    for graph, call in callers.items():
        callees.setdefault(call, []).append(graph)
    return Model(dump.format, graphs, dump.recorded, callers, callees)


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

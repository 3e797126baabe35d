"""`rdfs` and `stable-rdfs`: walk back from each root, and emit a node after its producers."""

from skviz.common.trace import Action, Trace
from skviz.ge.model.graph import Graph
from skviz.ge.model.options import Mode, Setting
from skviz.ge.sorting import steps


def traverse(graph: Graph, setting: Setting, trace: Trace | None) -> list[int]:
    """The pop order. That of `rdfs` lacks the nodes from which no path leads to a root."""
    walk = _Walk(graph, setting.mode is Mode.STABLE_RDFS, trace)
    for node in range(len(graph)):
        is_root = walk.stable or not graph.outgoing[node]
        if is_root and not walk.opened[node]:
            walk.visit(node)
    return walk.order


class _Walk:
    def __init__(self, graph: Graph, stable: bool, trace: Trace | None) -> None:
        self.graph = graph
        self.stable = stable
        self.trace = trace
        self.opened = [False] * len(graph)
        self.emitted = [False] * len(graph)
        self.order: list[int] = []
        self.visits: list[tuple[int, list[int]]] = []
        """The open visits, each with the producers that it has yet to meet, the next one last."""

    def visit(self, root: int) -> None:
        self._open(root)
        while self.visits:
            node, producers = self.visits[-1]
            if not producers:
                self.visits.pop()
                self._emit(node, steps.PRODUCERS_DONE)
            elif not self.opened[producer := producers.pop()]:
                self._open(producer)
            elif not self.stable:
                # Only in a cycle is it still open. GE emits it, ahead of its own producers.
                self._emit(producer, steps.MET_WHILE_OPEN)

    def _open(self, node: int) -> None:
        self.opened[node] = True
        producers = {edge.producer for edge in self.graph.incoming[node]}
        key = None if self.stable else self._size_and_name
        self.visits.append((node, sorted(producers, key=key, reverse=True)))
        if self.trace:
            waiting = steps.Waiting(-len(self.visits), len(self.order))
            self.trace.track(steps.FRONTIER).set(node, waiting)

    def _size_and_name(self, node: int) -> tuple[int, str]:
        return self.graph.output_bytes[node], self.graph.ops[node].name

    def _emit(self, node: int, rule: str) -> None:
        if self.emitted[node]:
            return
        self.emitted[node] = True
        self.order.append(node)
        if self.trace:
            self.trace.add(Action.PICK, rule, node, self._cause())
            self.trace.track(steps.FRONTIER).drop(node)

    def _cause(self) -> steps.Visit:
        if not self.visits:
            return steps.Visit(None, None)
        consumer, producers = self.visits[-1]
        while producers and self.emitted[producers[-1]]:
            producers.pop()
        return steps.Visit(consumer, producers[-1] if producers else None)

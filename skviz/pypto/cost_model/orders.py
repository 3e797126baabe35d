"""The two sources of the alloc sequence: the order in which each buffer pipe serves its tiles.

With a trace, each adds one step for each node of its sequence. Program order adds LISTED (facts:
the op that first uses the node). SortTile adds EMIT, and keeps the track `stack` of `Visit`s.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple

from skviz.common.trace import Action, Trace
from skviz.pypto.cost_model.groups import Root
from skviz.pypto.cost_model.library_sort import library_sort
from skviz.pypto.model.graph import ByPipe, Graph, Node, Op, Tile, by_pipe

RECORDED_RIVALS = 3


@dataclass(frozen=True)
class Order:
    sequence: tuple[Node, ...]
    alloc_sequence: ByPipe
    """For a tile pipe its tiles, and for an op pipe the ops that are queued from the start."""
    roots: tuple[Root, ...] = ()

    @property
    def issue_order(self) -> ByPipe:
        """The sequence, split by pipe. The simulator never reads it: ops run once ready."""
        return by_pipe(self.sequence)


VisitState = Literal["unvisited", "open", "emitted", "emitted_before"]


class Choice(NamedTuple):
    """The facts of an EMIT step: the last fork on the way to the node, and who lost there."""

    fork: int | None
    """The node whose predecessors competed, or None for the roots."""
    taken: int
    rivals: tuple[int, ...]


class Visit(NamedTuple):
    node: int
    state: VisitState
    """It is open once its predecessors have been pushed."""


def program_order(graph: Graph, trace: Trace | None = None) -> Order | None:
    """Tiles by first use in the compiler's op list, or None if only calls use some tile."""
    first_users: dict[Node, Op] = {}
    for op in graph.ops:
        if op.opcode != "CALL":
            mentioned: list[Node] = [*op.inputs, op, *op.outputs]
            for node in mentioned:
                first_users.setdefault(node, op)
    if not all(tile in first_users for tile in graph.tiles):
        return None
    if trace:
        trace.begin("PROGRAM_ORDER")
        for node, op in first_users.items():
            trace.add(Action.PICK, "LISTED", node.id, op.id)
    waiting = (node for node in first_users if isinstance(node, Tile) or node.self_starting)
    return Order(tuple(first_users), by_pipe(waiting))


def sort_tile(graph: Graph, roots: list[Root], trace: Trace | None = None) -> Order:
    """Walk depth first from the roots, heaviest input first, and emit each node on the way out."""
    roots = library_sort(roots, key=lambda root: root.key)
    visited: dict[Node, None] = {}
    emitted: dict[Node, None] = {}
    recorder = _Recorder(trace) if trace else None
    stack = [root.node for root in roots]
    if recorder:
        recorder.push(stack, visited)
    while stack:
        node = stack[-1]
        if node in visited:
            if recorder:
                recorder.pop(emits=node not in emitted)
            emitted[stack.pop()] = None
            continue
        visited[node] = None
        earlier = _to_walk(graph, node, visited)
        stack += earlier
        if recorder:
            recorder.open()
            recorder.push(earlier, visited)
    starters = [op for op in visited if isinstance(op, Op) and (op.self_starting or not op.inputs)]
    tiles = [tile for tile in emitted if isinstance(tile, Tile)]
    return Order(tuple(emitted), by_pipe([*tiles, *starters]), tuple(roots))


def _to_walk(graph: Graph, node: Node, visited: dict[Node, None]) -> list[Node]:
    """What a visit pushes. The last is walked first."""
    if isinstance(node, Tile):
        return list(graph.predecessors(node))
    lightest_first = library_sort(node.inputs, key=lambda tile: tile.dom_count)
    return [tile for tile in lightest_first if tile not in visited]


class _Recorder:
    """Mirrors the walk's stack into a trace, with the choice that led to each entry."""

    def __init__(self, trace: Trace) -> None:
        trace.begin("SORT_TILE")
        self._trace = trace
        self._stack = trace.track("stack")
        self._entries: list[tuple[int, Choice]] = []
        # A node can be on the stack several times, and all its entries show its state.
        self._depths: dict[int, list[int]] = defaultdict(list)
        self._states: dict[int, VisitState] = {}

    def push(self, nodes: list[Node], visited: dict[Node, None]) -> None:
        fork, inherited = self._entries[-1] if self._entries else (None, None)
        for place, node in enumerate(nodes):
            below = reversed(nodes[max(0, place - RECORDED_RIVALS) : place])
            rivals = tuple(
                other.id for other in below if other is not node and other not in visited
            )
            if inherited is None or len(nodes) > 1:
                choice = Choice(fork, node.id, rivals)
            else:
                choice = inherited
            self._stack.set(
                len(self._entries), Visit(node.id, self._states.get(node.id, "unvisited"))
            )
            self._depths[node.id].append(len(self._entries))
            self._entries.append((node.id, choice))

    def open(self) -> None:
        node, _ = self._entries[-1]
        self._set_state(node, "open")

    def pop(self, emits: bool) -> None:
        node, choice = self._entries.pop()
        self._depths[node].pop()
        if emits:
            self._set_state(node, "emitted_before")
            self._stack.set(len(self._entries), Visit(node, "emitted"))
            self._trace.add(Action.PICK, "EMIT", node, choice)
        self._stack.drop(len(self._entries))

    def _set_state(self, node: int, state: VisitState) -> None:
        self._states[node] = state
        for depth in self._depths[node]:
            self._stack.set(depth, Visit(node, state))

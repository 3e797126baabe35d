"""A captured model: nodes in streams, linked by events.

The engine names a node by its *index* in `Graph.nodes`. Those are in launch order,
which is the order of their ids unless an edit has added or moved markers.
`Graph.ids` and `Graph.index_of` convert.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress, count, pairwise
from operator import attrgetter, is_not, ne

from msgspec import Struct
from msgspec.structs import replace

from skviz.common.hash_order import hash_order
from skviz.errors import InputError
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.footprints import Footprint, footprints_of
from skviz.superkernel.model.nodes import DEFAULT, KERNEL, RESET, WAIT, Node, launch_order
from skviz.superkernel.model.regions import Regions, find_regions
from skviz.text import msg, tr

_TWO_NOTIFIES = msg("nodes {0} and {1} both notify one event, which the compiler refuses")
_TWO_WRITES = msg("nodes {0} and {1} both notify one address, which the compiler refuses")
_links = attrgetter(
    "id", "launch_id", "stream", "position", "type", "marker", "event", "value_task"
)
_of_regions = attrgetter("region", "excluded")


class Event(Struct, frozen=True, gc=False):
    """The tasks that share an event handle or, for value tasks, an address."""

    notify: int | None
    waits: tuple[int, ...]  # in the compiler's waiter order
    resets: tuple[int, ...]


class Graph(Struct, frozen=True, eq=False, dict=True):
    """An immutable, validated model. Make one with `build_graph`."""

    nodes: Sequence[Node]
    streams: Sequence[Sequence[int]]  # each stream's nodes, by position
    stream_of: Sequence[int]  # by node
    node_ids: Sequence[int]
    index_of: dict[int, int]  # by node id
    footprints: Sequence[Footprint]  # by node
    needs: Sequence[Cores]  # by node
    is_real: Sequence[bool]  # by node: a kernel that is not a marker
    events: dict[int, Event]  # by event node
    waits: frozenset[int]
    found_regions: dict[bool, Regions] = {}  # the cache of `regions`

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes)} nodes in {len(self.streams)} streams>"

    def ids(self, indices: Iterable[int]) -> list[int]:
        return list(map(self.node_ids.__getitem__, indices))

    def id_of(self, index: int | None) -> int | None:
        return None if index is None else self.nodes[index].id

    def previous(self, index: int) -> int | None:
        node = self.nodes[index]
        return self.streams[node.stream][node.position - 1] if node.position else None

    def next(self, index: int) -> int | None:
        node = self.nodes[index]
        stream = self.streams[node.stream]
        return stream[node.position + 1] if node.position + 1 < len(stream) else None

    def footprints_among(self, indices: Iterable[int]) -> frozenset[Footprint]:
        return frozenset(map(self.footprints.__getitem__, indices))

    def regions(self, reuses_names: bool) -> Regions:
        if reuses_names not in self.found_regions:
            self.found_regions[reuses_names] = find_regions(self.nodes, reuses_names)
        return self.found_regions[reuses_names]

    @cached_property
    def has_forced_picks(self) -> bool:
        return any(map(attrgetter("pick_rank"), self.nodes))

    def real_kernels(self, indices: Iterable[int]) -> list[int]:
        is_real = self.is_real
        return [index for index in indices if is_real[index]]


def build_graph(nodes: Iterable[Node], stream_count: int) -> Graph:
    """Link `nodes` into a graph, or refuse them as the compiler would."""
    in_order = sorted(nodes, key=launch_order)
    index_of = {node.id: index for index, node in enumerate(in_order)}
    if len(index_of) < len(in_order):
        ids = sorted(node.id for node in in_order)
        repeated = next(left for left, right in pairwise(ids) if left == right)
        raise InputError(tr("node id {0} is used twice", repeated))
    streams = _streams(in_order, stream_count)
    events = _events(in_order, streams)
    footprints = footprints_of(in_order)
    return Graph(
        nodes=in_order,
        streams=streams,
        stream_of=[node.stream for node in in_order],
        node_ids=list(index_of),
        index_of=index_of,
        footprints=footprints,
        needs=[footprint.need for footprint in footprints],
        is_real=[footprint.is_real for footprint in footprints],
        events=events,
        waits=frozenset(index for index in events if in_order[index].type is WAIT),
    )


def edited_graph(graph: Graph, nodes: Sequence[Node]) -> Graph:
    """The graph of `nodes`. It shares those links and regions of `graph` that still hold."""
    changed = list(compress(count(), map(is_not, graph.nodes, nodes)))
    before, after = ([each[index] for index in changed] for each in (graph.nodes, nodes))
    if len(nodes) != len(graph.nodes) or any(map(ne, map(_links, before), map(_links, after))):
        return build_graph(nodes, len(graph.streams))
    footprints, needs = list(graph.footprints), list(graph.needs)
    for index, footprint in zip(changed, footprints_of(after), strict=True):
        footprints[index], needs[index] = footprint, footprint.need
    has_other_regions = any(map(ne, map(_of_regions, before), map(_of_regions, after)))
    found = {} if has_other_regions else graph.found_regions
    return replace(graph, nodes=nodes, footprints=footprints, needs=needs, found_regions=found)


def _streams(nodes: Sequence[Node], stream_count: int) -> list[list[int]]:
    streams: list[list[int]] = [[] for _ in range(stream_count)]
    for index, node in enumerate(nodes):
        if node.stream >= stream_count:
            raise InputError(
                tr("node {0} is on stream {1}, which is missing", node.id, node.stream)
            )
        streams[node.stream].append(index)
    positions = [node.position for node in nodes]
    for number, stream in enumerate(streams):
        stream.sort(key=positions.__getitem__)
        if [positions[index] for index in stream] != list(range(len(stream))):
            raise InputError(tr("stream {0} has a position missing or used twice", number))
    return streams


def _events(nodes: Sequence[Node], streams: Sequence[Sequence[int]]) -> dict[int, Event]:
    groups: dict[tuple[int | None, bool], list[int]] = {}
    for stream in streams:
        for index in stream:
            node = nodes[index]
            if node.type is not KERNEL and node.type is not DEFAULT:
                groups.setdefault((node.event, node.value_task), []).append(index)
    events = {}
    for members in groups.values():
        event = _link(nodes, members)
        for index in members:
            events[index] = event
    return events


def _link(nodes: Sequence[Node], members: list[int]) -> Event:
    notify = None
    waits, resets = [], []
    for index in members:
        node = nodes[index]
        if node.type is WAIT:
            waits.append(index)
        elif node.type is RESET:
            resets.append(index)
        elif notify is None:
            notify = index
        else:
            message = _TWO_WRITES if node.value_task else _TWO_NOTIFIES
            raise InputError(tr(message, nodes[notify].id, node.id))
    if len(waits) > 1:
        index_of = {launch_order(nodes[index]): index for index in waits}
        ids = hash_order(index_of)
        if nodes[waits[0]].value_task:  # pairing copies them into a second set
            ids = hash_order(ids)
        waits = [index_of[node_id] for node_id in ids]
    return Event(notify, tuple(waits), tuple(resets))

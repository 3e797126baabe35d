"""Where each node stands. x is order, not time, and stepping never moves a node."""

from functools import cached_property

from msgspec.structs import replace

from skviz.superkernel.model.nodes import Node, NodeType
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.sentences import node_name
from skviz.text import tr
from skviz.views.scene import Box, Edge, Landmark, Lane
from skviz.views.superkernel.glyphs import COMPACT, ROOMY, Glyph, glyph_of
from skviz.views.superkernel.order import drawing_order

ROOMY_STREAMS = 6
NODE_GAP = 6
MARKER_GAP = 3
ARROW_GAP = 16
SCOPE_GAP = 16

Drawn = dict[Node, tuple[Glyph, Box]]


class Layout:
    """Each node is as far left as its stream and its notify allow, but nothing reaches into a
    final scope from outside, so those never overlap."""

    def __init__(self, checked: CheckedRun, drawn: Drawn | None = None) -> None:
        """`drawn` is shared by the runs of one dump in one language. Most nodes are in all."""
        self._checked = checked
        self._graph = graph = checked.run.graph
        self.scale = ROOMY if len(graph.streams) <= ROOMY_STREAMS else COMPACT
        drawn = {} if drawn is None else drawn
        self._drawings = [
            drawn.get(node) or drawn.setdefault(node, self._drawing(index))
            for index, node in enumerate(graph.nodes)
        ]
        self.glyphs = [glyph for glyph, _ in self._drawings]
        self.order = drawing_order(checked)
        self.x = [0.0] * len(graph.nodes)
        """Each node's centre."""
        self.width = self._place()

    @cached_property
    def boxes(self) -> list[Box]:
        scoped, standings = self._checked.place_of_node, self._checked.run.final_standings
        boxes = []
        for index, (_, box) in enumerate(self._drawings):
            reason = standings[index].reason
            search = f"{box.search} {reason.value}" if reason else box.search
            is_speck = box.shape == "box" and index not in scoped
            boxes.append(replace(box, x=self.x[index], search=search, far=is_speck))
        return boxes

    def _drawing(self, index: int) -> tuple[Glyph, Box]:
        """All that depends on the node alone."""
        node = self._graph.nodes[index]
        glyph, key = glyph_of(node, self.scale), str(node.id)
        has_caption = not (node.marker or self.scale.is_compact)
        caption = f"#{key}" if glyph.shape == "box" else key
        name = node.region if node.marker else node.name
        return glyph, Box(
            key,
            node_name(self._graph, index),
            0,
            node.stream * self.scale.lane,
            *glyph[:6],
            caption=caption if has_caption else "",
            search=f"{name} nodeId {key} taskId {key}",  # not a message
        )

    def edges(self) -> list[Edge]:
        """Lanes stand for stream order, so only events have arrows."""
        notifies = ((self._graph.events[wait].notify, wait) for wait in sorted(self._graph.waits))
        return [Edge(notify, wait) for notify, wait in notifies if notify is not None]

    def lanes(self) -> list[Lane]:
        stream_ids = self._checked.dump.stream_ids
        lanes = []
        for number, nodes in enumerate(self._graph.streams):
            runtime_id = "" if stream_ids[number] is None else f"streamId {stream_ids[number]}"
            detail = runtime_id or tr("{0:count} nodes", len(nodes))
            label = tr("Stream {0}", number)
            lanes.append(Lane(label, number * self.scale.lane, detail, runtime_id))
        return lanes

    def landmarks(self) -> list[Landmark]:
        """Where the outermost named regions begin."""
        landmarks = []
        covered_until = -1
        for region in self._checked.run.regions.spans:
            if region.name and region.begin > covered_until:
                landmarks.append(Landmark(self.x[region.begin], region.name))
                covered_until = region.begin if region.end is None else region.end
        return sorted(landmarks, key=lambda landmark: landmark.x)

    def _place(self) -> float:
        graph, scopes = self._graph, self._checked.scopes
        firsts = {scope.nodes[0] for scope in scopes}
        lasts = {scope.nodes[-1] for scope in scopes}
        stream_ends = [0] * len(graph.streams)
        after_marker = [False] * len(graph.streams)
        rights: dict[int | None, int] = {}
        floor = furthest = 0
        for index in self.order:
            node, glyph = graph.nodes[index], self.glyphs[index]
            if index in firsts:
                floor = furthest + SCOPE_GAP
            gap = MARKER_GAP if node.marker and after_marker[node.stream] else NODE_GAP
            left = max(floor, stream_ends[node.stream] + gap)
            if node.type is NodeType.WAIT:
                left = max(left, rights.get(graph.events[index].notify, 0) + ARROW_GAP)
            right = rights[index] = stream_ends[node.stream] = left + max(glyph.width, glyph.room)
            self.x[index] = (left + right) / 2
            after_marker[node.stream] = node.marker is not None
            furthest = max(furthest, right)
            if index in lasts:
                floor = furthest + SCOPE_GAP
        return furthest

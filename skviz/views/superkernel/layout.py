"""Where each node stands. x is order, not time, and stepping never moves a node."""

from functools import cached_property
from itertools import filterfalse

from msgspec.structs import replace

from skviz.superkernel.model.nodes import WAIT
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.text import tr
from skviz.views.scene import Box, Edge, Landmark, Lane
from skviz.views.superkernel.drawings import Drawings
from skviz.views.superkernel.order import drawing_order

NODE_GAP = 6
MARKER_GAP = 3
ARROW_GAP = 16
SCOPE_GAP = 16


class Layout:
    """Each node is as far left as its stream and its notify allow, but nothing reaches into a
    final scope from outside, so those never overlap."""

    def __init__(self, checked: CheckedRun, drawings: Drawings) -> None:
        self._checked = checked
        self._graph = graph = checked.run.graph
        self.scale = drawings.scale
        self._rooms, self._boxes = drawings.of(graph)
        self.order = drawing_order(checked)
        self.x = [0.0] * len(graph.nodes)
        """Each node's centre."""
        self.width = self._place()

    @cached_property
    def boxes(self) -> list[Box]:
        boxes = [replace(box, x=x) for box, x in zip(self._boxes, self.x, strict=True)]
        for index, standing in enumerate(self._checked.run.final_standings):
            if standing.reason:
                search = f"{boxes[index].search} {standing.reason.value}"
                boxes[index] = replace(boxes[index], search=search)
        for index in filterfalse(self._checked.place_of_node.__contains__, range(len(boxes))):
            if boxes[index].shape == "box":
                boxes[index] = replace(boxes[index], far=True)
        return boxes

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
        nodes, events, scopes = self._graph.nodes, self._graph.events, self._checked.scopes
        firsts = {scope.nodes[0] for scope in scopes}
        lasts = {scope.nodes[-1] for scope in scopes}
        stream_ends = [0] * len(self._graph.streams)
        gaps_before_marker = [NODE_GAP] * len(stream_ends)
        rights = [0] * len(nodes)
        floor = furthest = 0
        # `if` is several times as quick as `max`.
        for index in self.order:
            node = nodes[index]
            stream = node.stream
            if index in firsts:
                floor = furthest + SCOPE_GAP
            left = stream_ends[stream] + (gaps_before_marker[stream] if node.marker else NODE_GAP)
            gaps_before_marker[stream] = MARKER_GAP if node.marker else NODE_GAP
            if left < floor:
                left = floor
            if node.type is WAIT:
                notify = events[index].notify
                left = max(left, ARROW_GAP if notify is None else rights[notify] + ARROW_GAP)
            right = rights[index] = stream_ends[stream] = left + self._rooms[index]
            self.x[index] = (left + right) / 2
            if furthest < right:
                furthest = right
            if index in lasts:
                floor = furthest + SCOPE_GAP
        return furthest

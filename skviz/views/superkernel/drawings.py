"""Each node's box, but for its place and its fate: what all the runs of a dump can share."""

from collections.abc import Iterable
from itertools import compress, count
from operator import attrgetter, is_not
from typing import NamedTuple

from skviz.superkernel.model.graph import Graph
from skviz.superkernel.sentences import node_name
from skviz.views.scene import Box
from skviz.views.superkernel.glyphs import COMPACT, ROOMY, Glyph, glyph_of

ROOMY_STREAMS = 6
_facts = attrgetter(
    "type", "marker", "value_task", "name", "region", "kernel_type", "blocks", "schedule_mode"
)


class _Pattern(NamedTuple):
    """What nodes of the same facts have in common. Their ids go between the strings."""

    glyph: Glyph
    name: list[str]
    caption: list[str]
    search: list[str]


class Drawings:
    """In the language that is spoken when it is made."""

    def __init__(self, graph: Graph) -> None:
        self.scale = ROOMY if len(graph.streams) <= ROOMY_STREAMS else COMPACT
        self._nodes = graph.nodes
        self._patterns: dict[object, _Pattern] = {}
        self._all = self._draw(graph, range(len(graph.nodes)))

    def of(self, graph: Graph) -> tuple[list[int], list[Box]]:
        """The room that each node takes, and its box, in that graph or in an edited one."""
        if len(graph.nodes) != len(self._nodes):
            return self._draw(graph, range(len(graph.nodes)))
        rooms, boxes = list(self._all[0]), list(self._all[1])
        edited = list(compress(count(), map(is_not, graph.nodes, self._nodes)))
        for index, room, box in zip(edited, *self._draw(graph, edited), strict=True):
            rooms[index], boxes[index] = room, box
        return rooms, boxes

    def _draw(self, graph: Graph, indices: Iterable[int]) -> tuple[list[int], list[Box]]:
        rooms, boxes = [], []
        patterns, lane = self._patterns, self.scale.lane
        for index in indices:
            node = graph.nodes[index]
            key = str(node.id)
            kind = _facts(node), len(key)
            if kind not in patterns:
                patterns[kind] = self._pattern(graph, index)
            glyph, name, caption, search = patterns[kind]
            width, height, shape, tone, label, foot, room = glyph
            y = node.stream * lane
            rooms.append(room)
            boxes.append(
                Box(
                    key,
                    key.join(name),
                    0,
                    y,
                    width,
                    height,
                    shape,
                    tone,
                    label,
                    foot,
                    key.join(caption),
                    key.join(search),
                )
            )
        return rooms, boxes

    def _pattern(self, graph: Graph, index: int) -> _Pattern:
        node = graph.nodes[index]
        glyph = glyph_of(node, self.scale)
        before, _, after = node_name(graph, index).partition(f"#{node.id}")
        has_caption = not (node.marker or self.scale.is_compact)
        caption = ["#" if glyph.shape == "box" else "", ""] if has_caption else []
        full_name = node.region if node.marker else node.name
        search = [f"{full_name} nodeId ", " taskId ", ""]  # not a message
        return _Pattern(glyph, [f"{before}#", after], caption, search)

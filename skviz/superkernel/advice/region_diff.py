"""What to write so that a model's regions become those of a what-if.

It is worked out from the regions before and after all the edits, so it names every region that
changes, however many remedies were combined.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from fnmatch import fnmatchcase
from typing import NamedTuple

from skviz.superkernel.advice.targets import grouped_comments, node_label
from skviz.superkernel.causes.obstacles import family
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.graph import Graph
from skviz.text.phrases import Phrase, Text


class RegionOutline(NamedTuple):
    """Nodes are ids here, which edits do not change."""

    name: str
    first: int | None
    last: int | None
    """The first and the last task in it, apart from markers."""
    outer: str = ""
    """The name of the named region in which it begins."""


Outlines = Mapping[int, RegionOutline]
"""By the id of the begin marker."""


class _Fate(Enum):
    """What becomes of a region, unless it simply has a name."""

    REMOVED = "removed"
    INHERITS = "inherits"


def outlines_of(run: Run) -> Outlines:
    nodes = run.graph.nodes
    outlines = {}
    around: list[tuple[int, str]] = []
    for region in run.regions.spans:
        inside = range(region.begin, len(nodes) if region.end is None else region.end)
        first, last = (
            next((nodes[index].id for index in indices if not nodes[index].marker), None)
            for indices in (inside, reversed(inside))
        )
        while around and around[-1][0] < region.begin:
            around.pop()
        outer = around[-1][1] if around else ""
        outlines[nodes[region.begin].id] = RegionOutline(region.name, first, last, outer)
        if region.name:
            around.append((inside.stop, region.name))
    return outlines


def region_lines(graph: Graph, before: Outlines, after: Outlines) -> list[Text]:
    """`graph` has the tasks that the outlines name."""
    if before == after:
        return []
    added = [outline for marker, outline in after.items() if marker not in before]
    diff = _Diff(graph, before, after)
    return [*diff.moves(), *diff.new_names(), *added_lines(graph, added)]


def added_lines(graph: Graph, added: Iterable[RegionOutline]) -> Iterator[Text]:
    by_name: dict[str, list[RegionOutline]] = defaultdict(list)
    for outline in added:
        by_name[outline.name].append(outline)
    for name, outlines in by_name.items():
        chosen = {outline.first for outline in outlines if outline.first == outline.last}
        others = (i for i, node in enumerate(graph.nodes) if node.id not in chosen)
        ambiguous = {node_label(graph, index) for index in graph.real_kernels(others)}
        labelled = list(_labelled(graph, outlines))
        ambiguous.update(label for label, first in labelled if first not in chosen)
        yield from grouped_comments("targets.around", labelled, ambiguous)
        yield from _calls("+", name)


class _Diff:
    def __init__(self, graph: Graph, before: Outlines, after: Outlines) -> None:
        self._graph, self._before, self._after = graph, before, after
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for marker, outline in before.items():
            self._by_name[outline.name].append(marker)

    def moves(self) -> Iterator[Phrase]:
        moved: list[tuple[Phrase, int]] = []
        ambiguous = set()
        for side, field in (("begin", "first"), ("end", "last")):
            for name, markers in self._by_name.items():
                ends = [self._ends(marker, field) for marker in markers]
                places = [now for was, now in ends if now is not None and now != was]
                code = f"target.move_{side}"
                labels = [(code, _argument(name), _label(self._graph, now)) for now in places]
                moved += zip(labels, places, strict=True)
                if len(places) < len(markers) or len(set(labels)) > 1:
                    ambiguous.update(labels)
        return iter(grouped_comments("targets.move", moved, ambiguous) if moved else ())

    def _ends(self, marker: int, field: str) -> tuple[int | None, int | None]:
        old = self._before[marker]
        return getattr(old, field), getattr(self._after.get(marker, old), field)

    def new_names(self) -> Iterator[Text]:
        families: dict[str, list[str]] = defaultdict(list)
        for name in self._by_name:
            families[family(name)].append(name)
        for pattern, names in families.items():
            markers = [marker for name in names for marker in self._by_name[name]]
            if not any(map(self._is_changed, markers)):
                continue
            fate = self._common_fate(markers)
            if names[1:] and fate is not None and self._is_safe_pattern(pattern, fate):
                yield ("write.pattern", len(names), names[0], names[-1])
                yield from _change(pattern, fate)
            else:
                yield from (line for name in names for line in self._of_one_name(name))

    def _of_one_name(self, name: str) -> Iterator[Text]:
        markers = self._by_name[name]
        changed = list(filter(self._is_changed, markers))
        if changed and name and (fate := self._common_fate(markers)) is not None:
            yield from _change(name, fate)
            return
        by_fate: dict[str | _Fate, list[RegionOutline]] = defaultdict(list)
        for marker in changed:
            by_fate[self._fate(marker)].append(self._before[marker])
        for fate, outlines in by_fate.items():
            others = [self._before[marker] for marker in markers if self._fate(marker) != fate]
            heading = "targets.only" if others else "targets.all"
            ambiguous = {label for label, _ in _labelled(self._graph, others)}
            yield from grouped_comments(heading, _labelled(self._graph, outlines), ambiguous)
            yield from _change(name, fate)

    def _fate(self, marker: int) -> str | _Fate:
        return self._after[marker].name if marker in self._after else _Fate.REMOVED

    def _is_changed(self, marker: int) -> bool:
        return self._fate(marker) != self._before[marker].name

    def _common_fate(self, markers: Sequence[int]) -> str | _Fate | None:
        fates = set(map(self._fate, markers))
        if len(fates) == 1:
            return fates.pop()
        outlines = map(self._after.get, markers)
        return (
            _Fate.INHERITS if all(each and each.name == each.outer for each in outlines) else None
        )

    def _is_safe_pattern(self, pattern: str, fate: str | _Fate) -> bool:
        """Whether it stays true for a reader who takes `*` for any text, and not only a number."""
        fitting = (name for name in self._by_name if fnmatchcase(name, pattern))
        markers = [marker for name in fitting for marker in self._by_name[name]]
        return self._common_fate(markers) == fate


def _label(graph: Graph, node_id: int) -> Phrase:
    return node_label(graph, graph.index_of[node_id])


def _labelled(graph: Graph, outlines: Iterable[RegionOutline]) -> Iterator[tuple[Phrase, int]]:
    for _, first, last, _ in outlines:
        if first is not None and last is not None:
            begin, end = _label(graph, first), _label(graph, last)
            yield begin if first == last else ("target.range", begin, end), first


def _change(old: str, fate: str | _Fate) -> Iterator[Text]:
    if fate is _Fate.INHERITS:
        yield ("write.outer_name",)
    yield from _calls("-", old)
    if fate is _Fate.INHERITS:
        yield from _calls_with("+", "outer_name")
    elif isinstance(fate, str):
        yield from _calls("+", fate)


def _argument(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if name else "None"


def _calls(sign: str, name: str) -> list[str]:
    return _calls_with(sign, _argument(name))


def _calls_with(sign: str, argument: str) -> list[str]:
    return [f"{sign} torch.npu.super_kernel_scope_{end}({argument})" for end in ("begin", "end")]

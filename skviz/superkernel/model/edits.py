"""Changes to a graph, for what-ifs. An edit is spelt `VERB:TARGET` or `VERB:TARGET=VALUE`.

A target is a list of ids and ranges (`3,7-9`), or a name in which `*` stands for any text.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from msgspec.structs import replace

from skviz.errors import UsageError
from skviz.superkernel.model.names import without_build
from skviz.superkernel.model.nodes import Marker, Node, NodeType
from skviz.superkernel.model.regions import Region, find_regions
from skviz.text import msg, tr

UNNAMED = "unnamed"
"""As a target, the regions without a name."""
MARKERS_PER_CALL = 3

_IDS = re.compile(r"\d{1,20}(-\d{1,20})?(,\d{1,20}(-\d{1,20})?)*", re.ASCII)
_FUSIBLE = {
    "has_binary": True,
    "has_entry": True,
    "dynamic": False,
    "simt": False,
    "simt_sizes_missing": False,
}


class Edit(NamedTuple):
    """
    >>> str(Edit("blocks", "Softmax", "24"))
    'blocks:Softmax=24'
    """

    verb: str
    target: str
    value: str | None = None

    def __str__(self) -> str:
        return f"{self.verb}:{self.target}" + ("" if self.value is None else f"={self.value}")


def parse_edit(text: str) -> Edit:
    verb, _, rest = text.partition(":")
    if verb not in _VERBS or not rest:
        raise UsageError(
            tr("--edit {0}: not VERB:TARGET, with VERB one of {1}", text, ", ".join(_VERBS))
        )
    if not _VERBS[verb].takes_value:
        return Edit(verb, rest)
    target, _, value = rest.rpartition("=")
    if not target or not value:
        raise UsageError(tr("--edit {0}: write it as {1}:TARGET=VALUE", text, verb))
    return Edit(verb, target, value)


def apply_edits(nodes: Sequence[Node], edits: Iterable[str]) -> Sequence[Node]:
    """`nodes`, sorted by id, after each edit in turn. One that names nothing is refused."""
    for text in edits:
        edit = parse_edit(text)
        try:
            nodes = _VERBS[edit.verb].apply(sorted(nodes, key=lambda node: node.id), edit)
        except UsageError as fault:
            raise UsageError(f"--edit {text}: {fault}") from fault
    return nodes


def id_list(ids: Iterable[int]) -> str:
    """Ids as a target.

    >>> id_list([9, 3, 7, 8])
    '3,7-9'
    """
    spans: list[list[int]] = []
    for each in sorted(set(ids)):
        if spans and spans[-1][1] + 1 == each:
            spans[-1][1] = each
        else:
            spans.append([each, each])
    return ",".join(str(lo) if lo == hi else f"{lo}-{hi}" for lo, hi in spans)


def is_plain_name(name: str) -> bool:
    """Whether, as a target, it means this name, and not a pattern or a list of ids."""
    return bool(name) and "*" not in name and not _IDS.fullmatch(name)


def is_id_list(target: str) -> bool:
    return bool(_IDS.fullmatch(target))


def ids_named(nodes: Sequence[Node], target: str, *, of_regions: bool) -> set[int]:
    """The markers or the kernels that a name or a pattern stands for."""
    is_named = _selector(target, _region_names if of_regions else _kernel_names)
    return {node.id for node in nodes if is_named(node)}


def _selector(target: str, names: Callable[[Node], Iterable[str]]) -> Callable[[Node], bool]:
    if not _IDS.fullmatch(target):
        pattern = re.sub(r"[\[?]", r"[\g<0>]", target)  # only * is special
        matches = cache(lambda name: fnmatchcase(name, pattern))
        return lambda node: any(map(matches, names(node)))
    bounds = [[int(number) for number in part.split("-")] for part in target.split(",")]
    bounds.sort()
    starts = [each[0] for each in bounds]
    reach = [-1, *accumulate((each[-1] for each in bounds), max)]
    return lambda node: node.id <= reach[bisect_right(starts, node.id)]


def _kernel_names(node: Node) -> tuple[str, ...]:
    if not node.is_real_kernel:
        return ()
    return node.name, without_build(node.name), node.short_name


def _region_names(node: Node) -> tuple[str, ...]:
    return (node.region,) if node.region else ()


def _chosen(nodes: list[Node], edit: Edit, if_none: str, suits: Callable[[Node], bool]) -> set[int]:
    is_named = _selector(edit.target, _kernel_names)
    chosen = {index for index, node in enumerate(nodes) if suits(node) and is_named(node)}
    if not chosen:
        raise UsageError(tr(if_none, edit.target))
    return chosen


def _changed(nodes: list[Node], chosen: Iterable[int], **changes: Any) -> list[Node]:
    for index in chosen:
        nodes[index] = replace(nodes[index], **changes)
    return nodes


def _on_kernels(nodes: list[Node], edit: Edit, **changes: Any) -> list[Node]:
    kernels = _chosen(nodes, edit, msg("{0} names no kernel"), lambda node: node.is_real_kernel)
    return _changed(nodes, kernels, **changes)


def _number(edit: Edit) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", edit.value or ""):
        raise UsageError(tr("{0} is not a whole number", edit.value))
    return int(edit.value or "")


def _switch(edit: Edit) -> bool:
    if edit.value not in ("on", "off"):
        raise UsageError(tr("{0} is neither on nor off", edit.value))
    return edit.value == "on"


def _set_blocks(nodes: list[Node], edit: Edit) -> list[Node]:
    if not _number(edit):
        raise UsageError(tr("a kernel needs at least one block"))
    return _on_kernels(nodes, edit, blocks=_number(edit))


def _make_internal(nodes: list[Node], edit: Edit) -> list[Node]:
    """All the tasks of the events named."""
    chosen = _chosen(
        nodes, edit, msg("{0} names no event"), lambda node: node.is_event and not node.value_task
    )
    events = {nodes[index].event for index in chosen}
    tasks = [index for index, node in enumerate(nodes) if node.event in events]
    return _changed(nodes, tasks, external=False)


def _add_resets(nodes: list[Node], edit: Edit) -> list[Node]:
    """One for each event named, at the end of the stream of the task that names it."""
    chosen = _chosen(
        nodes, edit, msg("{0} names no event"), lambda node: node.is_event and not node.value_task
    )
    lengths = Counter(node.stream for node in nodes)
    for task in {nodes[index].event: nodes[index] for index in sorted(chosen)}.values():
        place = {"id": nodes[-1].id + 1, "position": lengths[task.stream]}
        nodes.append(replace(task, type=NodeType.RESET, **place))
        lengths[task.stream] += 1
    return nodes


def _exclude(nodes: list[Node], edit: Edit) -> list[Node]:
    chosen = _chosen(nodes, edit, msg("{0} names no node"), lambda node: node.marker is None)
    return _changed(nodes, chosen, excluded=True)


def _named_markers(nodes: list[Node], edit: Edit) -> set[int]:
    is_named = _selector(edit.target, _region_names)
    markers = {index: node for index, node in enumerate(nodes) if node.marker}
    chosen = {index for index, marker in markers.items() if is_named(marker)}
    if not chosen and edit.target == UNNAMED:
        chosen = {index for index, marker in markers.items() if not marker.region}
    if not chosen:
        raise UsageError(tr("{0} names no region", edit.target))
    return chosen


def _brackets(nodes: list[Node]) -> Iterator[tuple[Region | None, set[int]]]:
    """Each region with its markers, in order, and then those of each end that closes nothing."""
    regions = find_regions(nodes, reuses_names=True)
    placeholders = {
        (node.stream, node.position): index
        for index, node in enumerate(nodes)
        if node.marker is Marker.PLACEHOLDER
    }

    def call(marker: int) -> set[int]:
        """A begin marker with the placeholders after it, or an end with those before it."""
        node = nodes[marker]
        step = 1 if node.marker is Marker.BEGIN else -1
        near = ((node.stream, node.position + step * n) for n in range(1, MARKERS_PER_CALL))
        return {marker, *(placeholders[place] for place in near if place in placeholders)}

    for region in regions.spans:
        yield region, call(region.begin) | (set() if region.end is None else call(region.end))
    for marker in regions.stray_ends:
        yield None, call(marker)


def _markers(nodes: list[Node], edit: Edit) -> set[int]:
    """All the markers of the regions named. An id names the region that its marker belongs to."""
    chosen = _named_markers(nodes, edit)
    if not _IDS.fullmatch(edit.target):
        return chosen
    return chosen.union(*(group for _, group in _brackets(nodes) if not group.isdisjoint(chosen)))


def _rename(nodes: list[Node], edit: Edit) -> list[Node]:
    return _changed(nodes, _markers(nodes, edit), region=edit.value)


def _inherit(nodes: list[Node], edit: Edit) -> list[Node]:
    """Give each region named the name of the named one in which it begins, if there is one."""
    chosen = _named_markers(nodes, edit)
    around: list[Region] = []
    for region, markers in list(_brackets(nodes)):
        if region is None:
            break
        while around and around[-1].end is not None and around[-1].end < region.begin:
            around.pop()
        if around and not markers.isdisjoint(chosen):
            _changed(nodes, markers, region=around[-1].name)
        elif region.name:
            around.append(region)
    return nodes


def _remove(nodes: list[Node], edit: Edit) -> list[Node]:
    gone = _markers(nodes, edit)
    return _renumbered(node for index, node in enumerate(nodes) if index not in gone)


def _renumbered(nodes: Iterable[Node]) -> list[Node]:
    """With the gaps in the positions closed."""
    placed: Counter[int] = Counter()
    renumbered = []
    for node in sorted(nodes, key=lambda node: node.position):
        renumbered.append(replace(node, position=placed[node.stream]))
        placed[node.stream] += 1
    return renumbered


class _Verb(NamedTuple):
    apply: Callable[[list[Node], Edit], list[Node]]
    takes_value: bool = False


_VERBS = {
    "fusible": _Verb(lambda nodes, edit: _on_kernels(nodes, edit, **_FUSIBLE)),
    "unfusible": _Verb(lambda nodes, edit: _on_kernels(nodes, edit, has_entry=False)),
    "blocks": _Verb(_set_blocks, takes_value=True),
    "schedule-mode": _Verb(
        lambda nodes, edit: _on_kernels(nodes, edit, schedule_mode=_switch(edit)), takes_value=True
    ),
    "scale-up": _Verb(
        lambda nodes, edit: _on_kernels(nodes, edit, scale_up=_switch(edit)), takes_value=True
    ),
    "internal": _Verb(_make_internal),
    "reset": _Verb(_add_resets),
    "exclude": _Verb(_exclude),
    "rename": _Verb(_rename, takes_value=True),
    "inherit": _Verb(_inherit),
    "remove": _Verb(_remove),
}

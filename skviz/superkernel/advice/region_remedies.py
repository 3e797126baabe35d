"""Remedies that rename, remove, widen or add regions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from skviz.common.options import Settings
from skviz.superkernel.advice.kernel_remedies import LONGEST_TARGET, names_of, target_for
from skviz.superkernel.advice.region_diff import RegionOutline, added_lines
from skviz.superkernel.advice.remedy import Effort, Remedy, editing
from skviz.superkernel.causes.obstacles import family
from skviz.superkernel.compiler.postprocess import kept_nodes, lacks_a_task
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.edit_targets import UNNAMED, UNRESET, id_list, is_plain_name
from skviz.superkernel.model.edits import Edit
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import NodeType
from skviz.text.phrases import Phrase, Text

EVERY_REGION = "*"
MOST_PATTERNS = 20


def one_name(run: Run, names: Iterable[str]) -> Iterator[Remedy]:
    """Give these regions, and those of the other layers, one name."""
    listed = sorted(set(names))
    if not listed:
        return
    patterns = sorted(set(map(family, listed)))
    is_every_region = set(map(family, run.regions.names)) <= set(patterns)
    if (patterns[1:] and is_every_region) or _is_too_long(patterns):
        yield from one_name_for_all(run)
        return
    new = re.sub(r"[^\w.-]", "", patterns[0]).strip("_.-") or "fused"
    if any(name != new for name in listed):
        edits = [Edit("rename", pattern, new) for pattern in patterns if pattern != new]
        yield _merging(("remedy.one_name", ", ".join(patterns)), edits)


def one_name_for_all(run: Run) -> Iterator[Remedy]:
    if len(set(map(family, run.regions.names))) > 1:
        yield _merging(("remedy.one_name_for_all",), [Edit("rename", EVERY_REGION, "fused")])


def inherit(names: Sequence[str]) -> Iterator[Remedy]:
    """Give nested regions the name of their parent."""
    return _on_families("remedy.inherit", "inherit", names)


def remove_nested(names: Sequence[str]) -> Iterator[Remedy]:
    return _on_families("remedy.remove_nested", "remove", names)


def _on_families(code: str, verb: str, names: Sequence[str]) -> Iterator[Remedy]:
    patterns = sorted(set(map(family, names)))
    if patterns and not _is_too_long(patterns):
        edits = [Edit(verb, pattern) for pattern in patterns]
        yield _merging((code, ", ".join(patterns)), edits)


def _is_too_long(patterns: Sequence[str]) -> bool:
    """For a command line. Each pattern takes an edit of its own."""
    return len(patterns) > MOST_PATTERNS


def _merging(title: Phrase, edits: Sequence[Edit]) -> Remedy:
    return Remedy(title, Effort.TODAY, editing(edits), ("risk.regions",))


def remove_unnamed(run: Run, nodes: Iterable[int], subject: Text) -> Iterator[Remedy]:
    regions = filter(None, map(run.regions.forbidden_by.get, nodes))
    target = id_list(run.graph.ids(region.begin for region in regions))
    if len(target) > LONGEST_TARGET:
        has_name = isinstance(subject, str) and is_plain_name(subject)
        target = f"{UNNAMED}@{subject}" if has_name else UNNAMED
    if target:
        title = (
            ("remedy.remove_all_unnamed",)
            if target == UNNAMED
            else ("remedy.remove_unnamed", subject)
        )
        yield Remedy(
            title, Effort.ON_PURPOSE, editing([Edit("remove", target)]), ("risk.on_purpose",)
        )


def widen() -> Remedy:
    changes = editing([Edit("widen", EVERY_REGION)])
    return Remedy(("remedy.widen_regions",), Effort.ON_PURPOSE, changes, ("risk.on_purpose",))


def exclude(run: Run, kernels: Sequence[int]) -> Remedy:
    """Put each of these kernels in an unnamed region of its own."""
    targets = target_for(run.graph, kernels, each_alone=True)
    changes = editing(Edit("exclude", target) for target in targets)
    title = ("remedy.exclude", names_of(run.graph, kernels))
    return Remedy(title, Effort.TODAY, changes, ("risk.exclude",))


def exclusion_by_stretches(graph: Graph, kernels: Sequence[int]) -> tuple[Settings, list[Text]]:
    """The settings and the code for one unnamed region around each stretch of these kernels."""
    chosen = set(kernels)
    launched = (index for index, node in enumerate(graph.nodes) if node.type is NodeType.KERNEL)
    groups = groupby(launched, chosen.__contains__)
    stretches = [graph.ids(group) for is_chosen, group in groups if is_chosen]
    target = ",".join(f"{ids[0]}-{ids[-1]}" if ids[1:] else str(ids[0]) for ids in stretches)
    outlines = (RegionOutline("", ids[0], ids[-1]) for ids in stretches)
    return editing([Edit("exclude", target)]), list(added_lines(graph, outlines))


def exclude_events(run: Run) -> Iterator[Remedy]:
    """An event that lacks a task fails the compilation if a super kernel keeps a part of it."""
    graph = run.graph
    kept = (index for scope in run.scopes for index in kept_nodes(graph, scope.nodes))
    events = [graph.events[index] for index in kept if lacks_a_task(graph, index)]
    tasks = {task for event in events for task in (event.notify, *event.waits) if task is not None}
    crossing = ",".join(map(str, graph.ids(sorted(tasks))))
    options = [(("remedy.exclude_crossing",), crossing), (("remedy.exclude_unreset",), UNRESET)]
    for title, target in options:
        if len(target) <= LONGEST_TARGET:
            changes = editing([Edit("exclude", target)])
            yield Remedy(title, Effort.TODAY, changes, ("risk.exclude_events",))

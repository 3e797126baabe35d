"""Remedies that rename, remove or add regions, or add the resets that events lack."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from skviz.superkernel.advice.kernel_remedies import names_of, target_for
from skviz.superkernel.advice.remedy import Effort, Remedy, editing
from skviz.superkernel.advice.targets import event_comments, kernel_comments
from skviz.superkernel.causes.obstacles import family
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.edits import Edit, id_list
from skviz.text.phrases import Text

EVERY_REGION = "*"


def one_name(run: Run, names: Iterable[str]) -> Iterator[Remedy]:
    """Give these regions, and those of the other layers, one name."""
    listed = sorted(set(names))
    if not listed:
        return
    patterns = sorted(set(map(family, listed)))
    if patterns[1:] and set(map(family, run.regions.names)) <= set(patterns):
        yield from one_name_for_all(run)
        return
    new = re.sub(r"[^\w.-]", "", patterns[0]).strip("_.-") or "fused"
    edits = [Edit("rename", pattern, new) for pattern in patterns if pattern != new]
    old = next((name for name in listed if name != new), None)
    if old is not None:
        snippet = (*_calls("-", old), *_calls("+", new))
        title = ("remedy.one_name", ", ".join(patterns))
        yield Remedy(title, Effort.TODAY, editing(edits), ("risk.regions",), snippet)


def one_name_for_all(run: Run) -> Iterator[Remedy]:
    names = run.regions.names
    if len(set(map(family, names))) > 1:
        snippet = (*_calls("-", names[0]), *_calls("+", "fused"))
        changes = editing([Edit("rename", EVERY_REGION, "fused")])
        yield Remedy(
            ("remedy.one_name_for_all",), Effort.TODAY, changes, ("risk.regions",), snippet
        )


def inherit(names: Sequence[str]) -> Remedy:
    """Give nested regions the name of their parent."""
    patterns = sorted(set(map(family, names)))
    changes = editing(Edit("inherit", pattern) for pattern in patterns)
    snippet = (*_calls("-", names[0]), *_calls_with("+", "outer_name"))
    title = ("remedy.inherit", ", ".join(patterns))
    return Remedy(title, Effort.TODAY, changes, ("risk.regions",), snippet)


def remove_nested(names: Sequence[str]) -> Remedy:
    patterns = sorted(set(map(family, names)))
    changes = editing(Edit("remove", pattern) for pattern in patterns)
    title = ("remedy.remove_nested", ", ".join(patterns))
    return Remedy(title, Effort.TODAY, changes, ("risk.regions",), tuple(_calls("-", names[0])))


def remove_unnamed(run: Run, nodes: Iterable[int], subject: Text) -> Iterator[Remedy]:
    regions = filter(None, map(run.regions.forbidden_by.get, nodes))
    if markers := run.graph.ids(region.begin for region in regions):
        changes = editing([Edit("remove", id_list(markers))])
        title, snippet = ("remedy.remove_unnamed", subject), tuple(_calls("-", None))
        yield Remedy(title, Effort.ON_PURPOSE, changes, ("risk.on_purpose",), snippet)


def remove_named(run: Run) -> Remedy:
    """Without named regions, the whole model is a candidate."""
    snippet = tuple(_calls("-", run.regions.names[0]))
    changes = editing([Edit("remove", EVERY_REGION)])
    return Remedy(
        ("remedy.remove_named",), Effort.ON_PURPOSE, changes, ("risk.on_purpose",), snippet
    )


def exclude(run: Run, kernels: Sequence[int]) -> Remedy:
    changes = editing([Edit("exclude", target_for(run.graph, kernels))])
    title = ("remedy.exclude", names_of(run.graph, kernels))
    lines: list[Text] = [
        *kernel_comments(run.graph, "targets.exclude", kernels),
        *_calls("+", None),
    ]
    return Remedy(title, Effort.TODAY, changes, ("risk.exclude",), tuple(lines))


def add_resets(run: Run) -> Remedy:
    graph = run.graph
    notifies = [
        index
        for index, event in graph.events.items()
        if index == event.notify and event.waits and not event.resets
        if not graph.nodes[index].value_task
    ]
    changes = editing([Edit("reset", id_list(graph.ids(notifies)))])
    title = ("remedy.add_resets", len(notifies))
    snippet = tuple(event_comments(graph, "targets.reset", notifies))
    return Remedy(title, Effort.TODAY, changes, ("risk.resets",), snippet)


def _calls(sign: str, name: str | None) -> list[str]:
    return _calls_with(sign, "None" if name is None else json.dumps(name, ensure_ascii=False))


def _calls_with(sign: str, argument: str) -> list[str]:
    return [f"{sign} torch.npu.super_kernel_scope_{end}({argument})" for end in ("begin", "end")]

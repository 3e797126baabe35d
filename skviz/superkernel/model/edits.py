"""Changes to a graph, for what-ifs. An edit is spelt `VERB:TARGET` or `VERB:TARGET=VALUE`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from skviz.errors import UsageError
from skviz.superkernel.model import region_edits
from skviz.superkernel.model.edit_targets import EXCLUDED, PAIRED, UNBUILT, kernel_selector
from skviz.superkernel.model.nodes import Node, NodeType, launch_order
from skviz.superkernel.model.regions import ruled_out_kernels
from skviz.text import tr

_REBUILT = {"has_binary": True, "has_entry": True, "simt": False, "simt_sizes_missing": False}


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
    """`nodes`, which are in launch order, after each edit. One that names nothing is refused."""
    for text in edits:
        edit = parse_edit(text)
        try:
            nodes = _VERBS[edit.verb].apply(list(nodes), edit)
        except UsageError as fault:
            raise UsageError(f"--edit {text}: {fault}") from fault
    return nodes


def _on_kernels(nodes: list[Node], edit: Edit, **changes: Any) -> list[Node]:
    is_named = kernel_selector(edit.target)
    chosen = [index for index, node in enumerate(nodes) if is_named(node) and node.is_real_kernel]
    if not chosen and edit.target == EXCLUDED:
        chosen = ruled_out_kernels(nodes)
    if not chosen and edit.target == UNBUILT:
        chosen = [index for index, node in enumerate(nodes) if node.lacks_a_build]
    if not chosen:
        raise UsageError(tr("{0} names no kernel", edit.target))
    for index in chosen:
        nodes[index] = replace(nodes[index], **changes)
    return nodes


def _event_tasks(nodes: list[Node], target: str) -> list[Node]:
    tasks = [node for node in nodes if node.is_event and not node.value_task]
    if target == PAIRED:
        awaited = {task.event for task in tasks if task.type is NodeType.WAIT}
        chosen = [task for task in tasks if task.type is NodeType.NOTIFY and task.event in awaited]
    else:
        chosen = list(filter(kernel_selector(target), tasks))
    if not chosen:
        raise UsageError(tr("{0} names no event", target))
    return chosen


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
    events = {task.event for task in _event_tasks(nodes, edit.target)}
    return [replace(node, external=False) if node.event in events else node for node in nodes]


def _add_resets(nodes: list[Node], edit: Edit) -> list[Node]:
    """One for each event named, at the end of the stream of the task that names it."""
    tasks = {task.event: task for task in _event_tasks(nodes, edit.target)}
    lengths = Counter(node.stream for node in nodes)
    for new_id, task in enumerate(tasks.values(), start=max(node.id for node in nodes) + 1):
        place = {"launch_id": launch_order(nodes[-1]) + 1, "position": lengths[task.stream]}
        nodes.append(replace(task, id=new_id, type=NodeType.RESET, **place))
        lengths[task.stream] += 1
    return nodes


def _force_picks(nodes: list[Node], edit: Edit) -> list[Node]:
    is_named, rank = kernel_selector(edit.target), max(node.pick_rank for node in nodes) + 1
    if not any(map(is_named, nodes)):
        raise UsageError(tr("{0} names no node", edit.target))
    return [replace(node, pick_rank=rank) if is_named(node) else node for node in nodes]


class _Verb(NamedTuple):
    apply: Callable[[list[Node], Edit], list[Node]]
    takes_value: bool = False


def _setting(**facts: bool) -> _Verb:
    return _Verb(lambda nodes, edit: _on_kernels(nodes, edit, **facts))


def _switching(fact: str) -> _Verb:
    return _Verb(lambda nodes, edit: _on_kernels(nodes, edit, **{fact: _switch(edit)}), True)


def _on_regions(change: Callable[[list[Node], str], list[Node]]) -> _Verb:
    return _Verb(lambda nodes, edit: change(nodes, edit.target))


def _naming(change: Callable[[list[Node], str, str], list[Node]]) -> _Verb:
    return _Verb(lambda nodes, edit: change(nodes, edit.target, edit.value or ""), True)


def _moving(*, is_end: bool) -> _Verb:
    return _Verb(
        lambda nodes, edit: region_edits.move(nodes, edit.target, _number(edit), is_end=is_end),
        takes_value=True,
    )


_VERBS = {
    "fusible": _setting(**_REBUILT, dynamic=False),
    "unfusible": _setting(has_entry=False),
    "rebuild": _setting(**_REBUILT),
    "task-group": _setting(dynamic=True),
    "blocks": _Verb(_set_blocks, takes_value=True),
    "schedule-mode": _switching("schedule_mode"),
    "scale-up": _switching("scale_up"),
    "internal": _Verb(_make_internal),
    "reset": _Verb(_add_resets),
    "pick": _Verb(_force_picks),
    "region": _naming(region_edits.add_region),
    "exclude": _on_regions(lambda nodes, target: region_edits.add_region(nodes, target, "")),
    "move-begin": _moving(is_end=False),
    "move-end": _moving(is_end=True),
    "widen": _on_regions(region_edits.widen),
    "rename": _naming(region_edits.rename),
    "inherit": _on_regions(region_edits.inherit),
    "remove": _on_regions(region_edits.remove),
}

"""What an edit applies to.

A target is a list of ids and ranges (`3,7-9`), or a name in which `*` stands for any text. A
kernel's name can be narrowed with `@`, as in `MatMul@24@MIX_1_2@sync`, and `unnamed@MatMul` means
the unnamed regions whose first kernel has that name.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import accumulate

from skviz.superkernel.model.cores import KernelType
from skviz.superkernel.model.names import operator_of, without_build
from skviz.superkernel.model.nodes import Node

UNNAMED = "unnamed"
"""The regions without a name."""
EXCLUDED = "excluded"
"""The kernels that the regions keep from being fused."""
UNBUILT = "unbuilt"
"""The kernels that lack a build that can be fused."""
PAIRED = "paired"
"""The events that the model both records and waits for."""
UNRESET = "unreset"
"""The tasks of the events that lack a reset, a notify or a wait."""
_KEYWORDS = (UNNAMED, EXCLUDED, UNBUILT, PAIRED, UNRESET)

Selector = Callable[[Node], bool]

_IDS = re.compile(r"\d{1,20}(-\d{1,20})?(,\d{1,20}(-\d{1,20})?)*", re.ASCII)
_QUALIFIERS = re.compile(
    rf"(?:@(?:\d{{1,18}}|sync|nosync|{'|'.join(KernelType.__members__)})){{1,3}}$", re.ASCII
)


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


def is_id_list(target: str) -> bool:
    return bool(_IDS.fullmatch(target))


def id_ranges(target: str) -> list[tuple[int, int]]:
    """The first and the last id of each item of an id list."""
    parts = ([int(number) for number in part.split("-")] for part in target.split(","))
    return sorted((part[0], part[-1]) for part in parts)


def is_plain_name(name: str) -> bool:
    """Whether, as a target, it means this name, and not a pattern, a list of ids or a keyword."""
    is_special = "*" in name or "@" in name or name in _KEYWORDS
    return bool(name) and not is_special and not is_id_list(name)


def qualifiers_of(kernel: Node) -> tuple[str, str, str]:
    """What can follow its name in a target, each after an `@`."""
    return (
        str(kernel.blocks),
        kernel.kernel_type.value,
        "sync" if kernel.schedule_mode else "nosync",
    )


def split_qualifiers(target: str) -> tuple[str, str]:
    """
    >>> split_qualifiers("MatMul@24@sync")
    ('MatMul', '@24@sync')
    """
    found = _QUALIFIERS.search(target)
    return (target[: found.start()], found[0]) if found else (target, "")


def kernel_selector(target: str) -> Selector:
    """Ids select nodes of any kind, and names only real kernels."""
    name, qualifiers = split_qualifiers(target)
    is_named, wanted = _kernel_selector(name), set(qualifiers.split("@")[1:])
    if not wanted:
        return is_named
    return lambda node: is_named(node) and wanted.issubset(qualifiers_of(node))


def region_selector(target: str) -> Selector:
    if is_id_list(target):
        return _id_selector(target)
    matches = cache(_matcher(target))
    return lambda node: bool(node.region) and matches(node.region)


def ids_named(nodes: Sequence[Node], target: str, *, of_regions: bool) -> set[int]:
    """The markers or the kernels that a name or a pattern stands for."""
    is_named = region_selector(target) if of_regions else kernel_selector(target)
    return {node.id for node in nodes if is_named(node)}


def _kernel_selector(target: str) -> Selector:
    if is_id_list(target):
        return _id_selector(target)
    matches = _matcher(target)
    fits = cache(lambda name: any(map(matches, (name, without_build(name), operator_of(name)))))
    return lambda node: fits(node.name) and node.is_real_kernel


def _matcher(target: str) -> Callable[[str], bool]:
    pattern = re.sub(r"[\[?]", r"[\g<0>]", target)  # only * is special
    return lambda name: fnmatchcase(name, pattern)


def _id_selector(target: str) -> Selector:
    bounds = id_ranges(target)
    starts = [first for first, _ in bounds]
    reach = [-1, *accumulate((last for _, last in bounds), max)]
    return lambda node: node.id <= reach[bisect_right(starts, node.id)]


def incomplete_events(nodes: Sequence[Node]) -> list[int]:
    """The indices of the tasks that `UNRESET` means."""
    kinds: dict[int | None, set[object]] = {}
    tasks = [index for index, node in enumerate(nodes) if node.is_event and not node.value_task]
    for index in tasks:
        kinds.setdefault(nodes[index].event, set()).add(nodes[index].type)
    return [index for index in tasks if len(kinds[nodes[index].event]) < 3]

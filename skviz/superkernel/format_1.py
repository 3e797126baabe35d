"""A dump as release 0.1.0 read it from the same files. It filed notes under a digest of that.

The types here are that release's, field for field, and must never change.
"""

from collections.abc import Collection, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from skviz.superkernel.compiler.classify import own_standing
from skviz.superkernel.compiler.rules import JULY_2026, SEPTEMBER_2026
from skviz.superkernel.compiler.state import RuleSet
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.nodes import Node
from skviz.superkernel.model.record import Record
from skviz.superkernel.model.regions import find_regions
from skviz.superkernel.model.revision import Mark


class _Scope(Struct, array_like=True, gc=False):
    scope_id: int
    nodes: Any
    reason: str
    trigger: int | None
    runs: Any


class _Listing(Struct):
    round: int | None
    name: str
    scopes: tuple[_Scope, ...]


class _Split(Struct, omit_defaults=True):
    rounds: int | None = None
    listings: tuple[_Listing, ...] = ()
    final: tuple[_Scope, ...] | None = None
    stopped_in: str | None = None


class _SuperKernel(Struct, array_like=True, gc=False):
    scope_id: int
    kept: Any
    name: str | None
    launch: Any


class _Record(Struct, omit_defaults=True):
    split: _Split | None = None
    super_kernels: tuple[_SuperKernel, ...] | None = None
    has_all_super_kernels: bool = False
    kernel_reasons: Any = None
    queues: tuple[Any, ...] = ()
    cut_short: tuple[str, ...] = ()
    log_rules: tuple[str, ...] = ()


class _Dump(Struct):
    model_id: str
    options: Any
    stream_ids: Any
    nodes: Any
    record: _Record
    assumptions: Any


_RULES_BY_MARK = {
    Mark.CORE_DROP: JULY_2026.name,
    Mark.CORE_RISE: JULY_2026.name,
    Mark.PARENT_SCOPE: JULY_2026.name,
    Mark.SHAPE_BEFORE: SEPTEMBER_2026.name,
}


def as_format_1(dump: Dump) -> object:
    # One without marks was not read from files, but from a session of that release.
    if dump.marks is not None:
        rules = _rules(dump.marks)
        dump = replace(
            dump,
            options=replace(dump.options, rules=rules.name),
            nodes=_nodes(dump.nodes, rules, Mark.SIMT_WITHOUT_SIZE_KEY in dump.marks),
            record=replace(dump.record, log_rules=_log_rules(dump.record)),
        )
    return msgspec.convert(dump, _Dump, from_attributes=True)


def _rules(marks: Collection[Mark]) -> RuleSet:
    telling = Mark.SCHEDULE_MODE_KEY if Mark.KERNELS in marks else Mark.SIMT_OPTION
    return SEPTEMBER_2026 if telling in marks else JULY_2026


def _nodes(nodes: Sequence[Node], rules: RuleSet, lacks_size_key: bool) -> tuple[Node, ...]:
    """The release took an absent `hasDynUbufSize` for false, and so inferred fewer task groups."""
    ruled_out = find_regions(nodes, rules.reuses_names).reasons
    released = list(nodes)
    for index, node in enumerate(nodes):
        if node.simt or node.dynamic:
            is_missing = node.simt and (node.simt_sizes_missing or lacks_size_key)
            plain = replace(node, simt_sizes_missing=is_missing, dynamic=False)
            could_fuse = index not in ruled_out and own_standing(plain, rules.simt_fuses).fusible
            released[index] = replace(plain, dynamic=node.dynamic and could_fuse)
    return tuple(released)


def _log_rules(record: Record) -> tuple[str, ...]:
    names = {_RULES_BY_MARK[mark] for mark in record.marks if mark in _RULES_BY_MARK}
    if any(kernel.launch for kernel in record.super_kernels or ()):
        names.add(SEPTEMBER_2026.name)
    return tuple(sorted(names))

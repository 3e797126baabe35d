"""A dump as release 0.1.0 read it from the same files. It filed notes under a digest of that.

The types here are that release's, field for field, and must never change.
"""

from typing import Any

import msgspec
from msgspec import Struct

from skviz.superkernel.dump import Dump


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


def as_format_1(dump: Dump) -> object:
    return msgspec.convert(dump, _Dump, from_attributes=True)

"""A profile as one table, whichever file it came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skviz.errors import InputError
from skviz.superkernel.model.names import STATIC_PREFIX, operator_of
from skviz.text import tr

Integers = NDArray[np.signedinteger[Any]]

UNKNOWN = -1
"""For an id or a block count that the file does not give."""
EAGER = 2**32 - 1
"""The model id of a launch outside every graph."""
COLUMNS = ("device", "model", "stream", "task", "blocks", "start", "duration")
"""Whole numbers; times are in nanoseconds. A table also has `name`, `type` and `core`, as text."""

_SUPER_KERNEL = re.compile(r"sk_(\d+_|(constant_)?entry_)")
_MARKER = re.compile(r"sk_(scope_kernel_|placeholder_kernel)")
_PLAIN_NUMBER = re.compile(rb"\s*\d{1,16}(\.\d*)?\s*")
_THREE_DECIMALS = re.compile(rb"(\d{1,16})\.(\d{3})[\s\0]*")
_OTHER_CORES = {"AI_CPU", "DSA_SQE", "HCCL", "COMMUNICATION"}
_ROUNDED_NANOSECONDS = 10_000


class Role(Enum):
    KERNEL = "kernel"
    SUPER_KERNEL = "super_kernel"
    OTHER = "other"
    """A marker, or work that a dump does not count as a kernel. It belongs to a replay's span."""


class Label(NamedTuple):
    name: str
    """A kernel's operator, or a super kernel's whole name."""
    role: Role

    @classmethod
    def of(cls, name: str, op_type: str, core: str) -> "Label":
        if _SUPER_KERNEL.match(name):
            return cls(name, Role.SUPER_KERNEL)
        if op_type in ("", "N/A"):
            op_type = name.rpartition("_")[2] if name.startswith("aclnn") else operator_of(name)
        is_other = core in _OTHER_CORES or _MARKER.match(name)
        return cls(op_type, Role.OTHER if is_other else Role.KERNEL)

    @property
    def is_marker(self) -> bool:
        return bool(_MARKER.match(self.name))

    def names(self, function: str) -> bool:
        """Whether this is a launch of a dump's function.

        >>> label = Label.of("aclnnInplaceUniform_CastAiCore_Cast", "N/A", "N/A")
        >>> label.names("static_kernel_Cast_5627ae2e224ad4f9_372483_d0"), label.names("CastV2")
        (True, False)
        """
        plain = function.removeprefix(STATIC_PREFIX)
        return self.role is Role.KERNEL and f"{plain}_".startswith(f"{self.name}_")


@dataclass(frozen=True)
class Rows:
    table: pd.DataFrame
    """`COLUMNS` and `label`, by rising start, with each execution once."""
    labels: Sequence[Label]

    def column(self, name: str) -> Integers:
        """Times have 64 bits. The others may have as few as their values need."""
        return self.table[name].to_numpy()

    @cached_property
    def ends(self) -> Integers:
        return self.column("start") + self.column("duration")

    def has_super_kernels(self) -> bool:
        return any(label.role is Role.SUPER_KERNEL for label in self.labels)


def rows_of(parts: Iterable[pd.DataFrame]) -> Rows:
    numbers: dict[Label, int] = {}
    tables = [_labelled(part, numbers) for part in parts if len(part)]
    if not tables:
        raise InputError(tr("it has no row of a kernel"))
    table, labels = pd.concat(tables, ignore_index=True), list(numbers)
    _require_whole_starts(table["start"].to_numpy())
    if not table["start"].is_monotonic_increasing:
        table = table.sort_values("start", kind="stable", ignore_index=True)
    # Files that were trimmed by hand repeat rows. Only those with one start need a closer look.
    starts = table["start"].to_numpy()
    is_tied = starts[1:] == starts[:-1]
    repeats = table[np.append(is_tied, False) | np.append(False, is_tied)].duplicated()
    if repeats.any():
        table = table.drop(index=repeats.index[repeats]).reset_index(drop=True)
    return Rows(table, labels)


def _labelled(part: pd.DataFrame, numbers: dict[Label, int]) -> pd.DataFrame:
    """With a label's number in place of the texts. New labels are added to `numbers`."""
    texts = ["name", "type", "core"]
    # Faster than `groupby`, because the texts are categories already.
    keys = np.zeros(len(part), np.int64)
    for text in texts:
        column = part[text].astype("category").cat
        keys = keys * len(column.categories) + column.codes.to_numpy()
    groups, distinct = pd.factorize(keys)
    examples = np.empty(len(distinct), np.int64)
    examples[groups] = np.arange(len(part))
    firsts = part[texts].iloc[examples]
    labels = [Label.of(*(str(cell).strip() for cell in row)) for row in firsts.to_numpy(object)]
    known = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
    return part[list(COLUMNS)].assign(label=narrowed(known).take(groups))


def narrowed(numbers: Integers) -> Integers:
    """Ids are mostly small, and a million rows then take a fraction of the memory and the time.

    >>> narrowed(np.array([UNKNOWN, 127])).dtype.name, narrowed(np.array([128])).dtype.name
    ('int8', 'int16')
    """
    return numbers.astype(np.min_scalar_type(-1 - int(numbers.max(initial=0))))


def nanoseconds(microseconds: NDArray[np.bytes_]) -> Integers:
    """Exact, since a start has more digits than a float holds.

    >>> nanoseconds(np.array([b"1789568593419016.915\\t", b"12.5", b"7"])).tolist()
    [1789568593419016915, 12500, 7000]
    >>> nanoseconds(np.array([b"1789568593419016.915\\t", b"1789568593419020.001"])).tolist()
    [1789568593419016915, 1789568593419020001]
    """
    characters = np.ascontiguousarray(microseconds).view(np.uint8).reshape(len(microseconds), -1)
    if (alike := _alike_nanoseconds(characters)) is not None:
        return alike
    try:
        # An exponent would be cut off with the fraction's last digits.
        if characters.max() > ord("9"):
            raise ValueError
        whole, _, fraction = np.char.partition(np.char.strip(microseconds), b".").T
        thousandths = np.char.ljust(fraction.astype("S3"), 3, b"0")
        times: Integers = whole.astype(np.int64) * 1000 + thousandths.astype(np.int64)
    except (ValueError, OverflowError) as fault:
        odd = next(filterfalse(_PLAIN_NUMBER.fullmatch, microseconds), b"")
        value = odd.decode(errors="replace").strip()
        raise InputError(
            tr(
                "the start time {0} is not a plain number; if a spreadsheet saved this file, it "
                "has lost digits, so use the profiler's own",
                repr(value),
            )
        ) from fault
    return times


def _alike_nanoseconds(characters: NDArray[np.uint8]) -> Integers | None:
    """Numbers of one length with three decimals, as is usual, can be read a column at a time."""
    first = _THREE_DECIMALS.fullmatch(characters[0].tobytes())
    if first is None:
        return None
    point, end = first.end(1), first.end(2)
    columns = np.ascontiguousarray(characters.T)
    digits = np.delete(columns[:end], point, axis=0)
    digits -= np.uint8(ord("0"))
    has_point = (columns[point] == ord(".")).all()
    if not has_point or digits.max() > 9 or columns[end:].max(initial=0) > ord(" "):
        return None
    # Unlike `@`, this makes no copy of the digits as 64-bit numbers.
    times: Integers = np.einsum("ij,i->j", digits, 10 ** np.arange(end - 1, dtype=np.int64)[::-1])
    return times


def _require_whole_starts(starts: Integers) -> None:
    """A spreadsheet keeps 15 digits, which makes every start a multiple of 10 µs."""
    if starts.min() < 0:
        raise InputError(tr("it has a start time that is negative, or far in the future"))
    if len(starts) > 3 and starts.min() > 10**18 and not (starts % _ROUNDED_NANOSECONDS).any():
        raise InputError(
            tr(
                "its start times are rounded to 10 µs, as a spreadsheet does when it saves; use "
                "the profiler's own file"
            )
        )

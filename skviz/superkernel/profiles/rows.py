"""A profile as one table, whichever file it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skviz.errors import InputError
from skviz.superkernel.model.names import STATIC_PREFIX, operator_of
from skviz.text import tr

Integers = NDArray[np.int64]

UNKNOWN = -1
"""For an id or a block count that the file does not give."""
EAGER = 2**32 - 1
"""The model id of a launch outside every graph."""
COLUMNS = ("device", "model", "stream", "task", "blocks", "start", "duration")
"""Whole numbers; times are in nanoseconds. A table also has `name`, `type` and `core`, as text."""

_SUPER_KERNEL = re.compile(r"sk_(\d+_|(constant_)?entry_)")
_MARKER = re.compile(r"sk_(scope_kernel_|placeholder_kernel)")
_OTHER_CORES = {"AI_CPU", "DSA_SQE", "HCCL", "COMMUNICATION"}
_ROUNDED_NANOSECONDS = 10_000


class Role(Enum):
    KERNEL = "kernel"
    SUPER_KERNEL = "super_kernel"
    OTHER = "other"
    """A marker, or work that a dump does not count as a kernel. It belongs to a replay's span."""


class Label(NamedTuple):
    name: str
    operator: str
    role: Role

    @classmethod
    def of(cls, name: str, op_type: str, core: str) -> "Label":
        if _SUPER_KERNEL.match(name):
            return cls(name, name, Role.SUPER_KERNEL)
        if op_type in ("", "N/A"):
            op_type = name.rpartition("_")[2] if name.startswith("aclnn") else operator_of(name)
        is_other = core in _OTHER_CORES or _MARKER.match(name)
        return cls(name, op_type, Role.OTHER if is_other else Role.KERNEL)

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
        return self.role is Role.KERNEL and f"{plain}_".startswith(f"{self.operator}_")


@dataclass(frozen=True)
class Rows:
    table: pd.DataFrame
    """`COLUMNS` and `label`, by rising start, with each execution once."""
    labels: Sequence[Label]

    def column(self, name: str) -> Integers:
        return self.table[name].to_numpy(np.int64)

    def has_super_kernels(self) -> bool:
        return any(label.role is Role.SUPER_KERNEL for label in self.labels)


def rows_of(table: pd.DataFrame) -> Rows:
    if table.empty:
        raise InputError(tr("it has no row of a kernel"))
    _require_whole_starts(table["start"].to_numpy())
    texts = ["name", "type", "core"]
    table["label"] = table.groupby(texts, observed=True, sort=False).ngroup()
    firsts = table.drop_duplicates("label").sort_values("label")[texts]
    labels = [
        Label.of(*(str(cell).strip() for cell in row)) for row in firsts.itertuples(index=False)
    ]
    table = table[[*COLUMNS, "label"]].sort_values("start", kind="stable")
    # Files that were trimmed by hand repeat rows. Only those with one start need a closer look.
    shares_start = table["start"].duplicated(keep=False)
    repeats = table[shares_start].duplicated()
    return Rows(table.drop(index=repeats.index[repeats]).reset_index(drop=True), labels)


def nanoseconds(microseconds: "pd.Series[str]", point: bytes = b".") -> Integers:
    """Exact, since a start has more digits than a float holds.

    >>> nanoseconds(pd.Series(["1789568593419016.915\\t", "12.5", "7"])).tolist()
    [1789568593419016915, 12500, 7000]
    """
    try:
        texts = np.char.strip(microseconds.to_numpy(object).astype("S32"))
        whole, _, fraction = np.char.partition(texts, point).T
        thousandths = np.char.ljust(fraction.astype("S3"), 3, b"0")
        times: Integers = whole.astype(np.int64) * 1000 + thousandths.astype(np.int64)
    except (ValueError, OverflowError) as fault:
        plain = rf"\s*\d{{1,16}}({re.escape(point.decode())}\d*)?\s*"
        odd = microseconds[~microseconds.str.fullmatch(plain, na=False)]
        value = str(odd.iloc[0]).strip()[:40] if len(odd) else ""
        raise InputError(
            tr(
                "the start time {0} is not a plain number; if a spreadsheet saved this file, it "
                "has lost digits, so use the profiler's own",
                repr(value),
            )
        ) from fault
    return times


def _require_whole_starts(starts: Integers) -> None:
    """A spreadsheet keeps 15 digits, which makes every start a multiple of 10 µs."""
    if len(starts) > 3 and starts.min() > 10**18 and not (starts % _ROUNDED_NANOSECONDS).any():
        raise InputError(
            tr(
                "its start times are rounded to 10 µs, as a spreadsheet does when it saves; use "
                "the profiler's own file"
            )
        )

"""Which compiler wrote a dump. All of them say version 1.0, so their formats have to tell."""

from collections.abc import Collection, Sequence
from enum import Enum
from typing import NamedTuple

JULY, AUGUST, SEPTEMBER = "2026.07", "2026.08", "2026.09"
"""The names of the rule sets."""


class Mark(str, Enum):
    """Something in the files that only some compilers write."""

    # In the graph.
    KERNELS = "kernels"
    SCHEDULE_MODE_KEY = "isScheModeOn"
    SIMT_OPTION = "simt_op_support"
    SIMT_WITHOUT_SIZE_KEY = "no hasDynUbufSize"
    RECOMMENDED_SCOPES = "recommended_fusion_scopes"
    # In the split log.
    CORE_DROP = "core drop"  # not a message
    CORE_RISE = "core rise"  # not a message
    PARENT_SCOPE = "parentScope="
    SHAPE_BEFORE = "beforeSk="
    # In the log of fused nodes.
    NODE_COUNT = "Node Count:"
    BATCH_MODE = "batchMode:"


class Revision(NamedTuple):
    rules: str
    """The rule set to replay under first. For an unknown revision, the latest."""
    second_try: str | None = None
    """The rule set that the files do not rule out."""
    is_guess: bool = False
    """Nothing in the files favours `rules` over `second_try`."""
    is_between: bool = False
    """The files mix the formats of two rule sets."""
    unknown_passes: Sequence[str] = ()
    unknown_options: Sequence[str] = ()
    """Those that are on, and change the split in a way that no rule set has."""

    @property
    def is_known(self) -> bool:
        return not (self.unknown_passes or self.unknown_options)


def detect(marks: Collection[Mark], unknown_passes: Sequence[str] = ()) -> Revision:
    """The revision that a dump's marks point to.

    >>> detect({Mark.KERNELS, Mark.SCHEDULE_MODE_KEY, Mark.NODE_COUNT}).rules
    '2026.08'
    """
    options = [mark.value for mark in marks if mark is Mark.RECOMMENDED_SCOPES]
    if unknown_passes or options:
        return Revision(SEPTEMBER, unknown_passes=unknown_passes, unknown_options=options)
    return by_format(marks)


def by_format(marks: Collection[Mark]) -> Revision:
    """The known revision whose formats these are."""
    has_key = Mark.SCHEDULE_MODE_KEY in marks
    has_july_breaks = Mark.CORE_DROP in marks or Mark.CORE_RISE in marks
    if not has_key and Mark.SIMT_OPTION not in marks:
        return Revision(JULY, is_between=Mark.SHAPE_BEFORE in marks or Mark.BATCH_MODE in marks)
    if not has_key and has_july_breaks:
        return Revision(JULY, is_between=True)
    if not has_key and Mark.KERNELS in marks:
        return Revision(AUGUST, SEPTEMBER)
    if Mark.BATCH_MODE in marks:
        return Revision(SEPTEMBER, AUGUST, is_between=has_july_breaks or Mark.PARENT_SCOPE in marks)
    if Mark.NODE_COUNT in marks or Mark.PARENT_SCOPE in marks:
        return Revision(AUGUST, SEPTEMBER, is_between=has_july_breaks)
    return Revision(SEPTEMBER, AUGUST, is_guess=True, is_between=has_july_breaks)

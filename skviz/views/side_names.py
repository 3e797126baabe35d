"""Names for the two sides of a comparison. They always differ, and hold no path or pid."""

from typing import Any

from skviz.discovery import Entry
from skviz.text import tr

Side = tuple[Entry[Any], bool]
"""A dump, and whether its run is a what-if."""


def side_names(a: Side, b: Side, is_one_dump: bool) -> tuple[str, str]:
    name, other_name = a[0].short_name, b[0].short_name
    if name != other_name:
        return name, other_name
    first, second = _difference(a, b, is_one_dump)
    return f"{name} ({first})", f"{name} ({second})"


def _difference(a: Side, b: Side, is_one_dump: bool) -> tuple[str, str]:
    (entry_a, is_changed_a), (entry_b, is_changed_b) = a, b
    if is_one_dump and is_changed_a != is_changed_b:
        recorded, changed = tr("as recorded"), tr("what-if")
        return (changed, recorded) if is_changed_a else (recorded, changed)
    time_a, time_b = entry_a.compiled_at(), entry_b.compiled_at()
    if time_a and time_b and time_a != time_b:
        earlier, later = tr("earlier"), tr("later")
        return (earlier, later) if time_a < time_b else (later, earlier)
    return "1", "2"

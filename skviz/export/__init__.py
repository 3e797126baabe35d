"""Everything that a run can be saved as. No export holds a path, user, host, pid or address."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from skviz.errors import UsageError
from skviz.export.extras import Extras
from skviz.export.html import page
from skviz.export.markdown import report
from skviz.export.perfetto import trace
from skviz.export.pids import extras_without_pids, run_without_pids
from skviz.export.session import session
from skviz.export.tables import table
from skviz.sessions.format import Place
from skviz.views.opened import Opened

__all__ = ["FORMATS", "Extras", "Format", "export", "format_named"]

ANONYMOUS_NAME = "model"


@dataclass(frozen=True)
class Format:
    suffix: str
    title: str
    purpose: str
    write: Callable[[Opened, Extras], bytes]
    has_notes: bool = False
    of_table: bool = False


FORMATS = (
    Format(".skviz", "Session", "all that you see, to open in skviz", session, has_notes=True),
    Format(".html", "Page", "opens with no Python and no network", page, has_notes=True),
    Format(".md", "Report", "to paste into a bug report", report, has_notes=True),
    Format(".trace.json", "Trace", "for Perfetto and MindStudio Insight", trace),
    Format(".csv", "Table", "for a spreadsheet", table, of_table=True),
)


def format_named(file_name: str) -> Format:
    for candidate in FORMATS:
        if file_name.lower().endswith(candidate.suffix):
            return candidate
    suffixes = ", ".join(candidate.suffix for candidate in FORMATS)
    raise UsageError(f"{file_name}: the name must end in one of {suffixes}")


def export(opened: Opened, form: Format, extras: Extras, anonymise: bool = False) -> bytes:
    # Without a server, the comparison cannot be swapped, and must not name local folders.
    opened = run_without_pids(replace(opened, swapped_address=""))
    extras = extras_without_pids(opened.entry.engine, extras)
    if anonymise:
        opened = _anonymous(opened)
        extras = replace(extras, notes=(), place=_without_names(extras.place))
    return form.write(opened, extras)


def _anonymous(opened: Opened) -> Opened:
    engine = opened.entry.engine
    if engine.anonymise is None:
        raise UsageError(f"a {engine.title} dump cannot be anonymised")
    sides = [opened, opened.versus] if opened.versus else [opened]
    hidden = engine.anonymise([(side.dump, side.settings) for side in sides])
    entry = replace(opened.entry, source_name=ANONYMOUS_NAME, label=ANONYMOUS_NAME, session=None)
    first, *others = (Opened.of(entry, dump, settings) for dump, settings in hidden)
    return replace(first, versus=others[0] if others else None)


def _without_names(place: Place) -> Place:
    """Selections and patterns may spell out a name, and shorter names move the layout."""
    selection = place.selection or ""
    numbered = selection.partition(":")[2].isdigit()
    breakpoints = tuple(point for point in place.breakpoints if point.kind != "name")
    return Place(place.step, selection if numbered else None, place.tab, None, breakpoints)

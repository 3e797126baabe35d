"""Everything that a run can be saved as. No export holds a path, user, host, pid or address."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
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
from skviz.text import msg, tr
from skviz.text.bilingual import speaking_both
from skviz.views.opened import Opened

__all__ = ["FORMATS", "Extras", "Format", "export", "format_named"]

ANONYMOUS_NAME = "model"


@dataclass(frozen=True)
class Format:
    suffix: str
    title: str
    purpose: str
    """Both are messages, translated where they are shown."""
    write: Callable[[Opened, Extras], bytes]
    has_notes: bool = False
    has_advice: bool = False
    of_table: bool = False
    speaking: Callable[[], AbstractContextManager[None]] = nullcontext
    """The run must be opened and exported in this, since it keeps some of its words."""


FORMATS = (
    Format(
        ".skviz", msg("Session"), msg("all that you see, to open in skviz"), session, has_notes=True
    ),
    Format(
        ".html",
        msg("Page"),
        msg("opens with no Python and no network"),
        page,
        has_notes=True,
        has_advice=True,
        speaking=speaking_both,
    ),
    Format(
        ".md",
        msg("Report"),
        msg("to paste into a bug report"),
        report,
        has_notes=True,
        has_advice=True,
    ),
    Format(".trace.json", msg("Trace"), msg("for Perfetto and MindStudio Insight"), trace),
    Format(".csv", msg("Table"), msg("for a spreadsheet"), table, of_table=True),
)


def format_named(file_name: str) -> Format:
    for candidate in FORMATS:
        if file_name.lower().endswith(candidate.suffix):
            return candidate
    suffixes = ", ".join(candidate.suffix for candidate in FORMATS)
    raise UsageError(tr("{0}: the name must end in one of {1}", file_name, suffixes))


def export(opened: Opened, form: Format, extras: Extras, anonymise: bool = False) -> bytes:
    # Without a server, the comparison cannot be swapped, and must not name local folders.
    opened = run_without_pids(replace(opened, swapped_address=""))
    extras = extras_without_pids(opened.entry.engine, extras)
    if anonymise:
        opened = _anonymous(opened)
        extras = replace(extras, notes=(), versus_notes=(), place=_without_names(extras.place))
    return form.write(opened, extras)


def _anonymous(opened: Opened) -> Opened:
    engine = opened.entry.engine
    if engine.anonymise is None:
        raise UsageError(tr("a {0} dump cannot be anonymised", engine.title))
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

"""The debugger in a notebook's cell: the exported page in a frame, with no server."""

import os
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from skviz.common.engine import engine_named
from skviz.common.html_form import HasHtmlForm, notebook_module
from skviz.common.options import Settings, merge_settings, parse_settings
from skviz.discovery import Entry, find_entry
from skviz.errors import UsageError
from skviz.export import Extras, export, format_named
from skviz.export.pids import input_without_pids
from skviz.text import tr
from skviz.views.opened import Opened

_FRAME = "width:100%;min-width:960px;border:1px solid #8892a0"  # not a message


@dataclass(frozen=True)
class Shown:
    """A notebook shows it if it is the last value of a cell, or is given to `display`."""

    title: str
    page: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        style = f"{_FRAME};height:{self.height:d}px"
        title, page = escape(self.title), escape(self.page)
        return f'<iframe title="{title}" style="{style}" srcdoc="{page}"></iframe>'  # not a message


def show(subject: object, choose: str | None, height: int, given: Settings) -> Shown:
    entry = _entry_of(subject, choose)
    # A function, such as a heap of the user's, can run here but cannot be saved with the page.
    unsaved = {
        name: value for name, value in {**entry.settings, **given}.items() if callable(value)
    }
    own, flags = (_plain(entry, each) for each in (entry.settings, given))
    unsaved = {name: value for name, value in unsaved.items() if name not in flags}
    plain = {
        name: value for name, value in merge_settings(own, flags).items() if name not in unsaved
    }
    dump, settings = input_without_pids(entry.engine, entry.read(), plain)
    form = format_named(".html")
    with form.speaking():
        opened = replace(Opened.of(entry, dump, {**settings, **unsaved}), settings=settings)
        extras = Extras(opened.saved_place, entry.session.notes if entry.session else ())
        page = export(opened, form, extras).decode()
    return Shown(f"{entry.short_name} · {opened.kind}", page, height)


def _plain(entry: Entry[Any], settings: Settings) -> Settings:
    values = {name: value for name, value in settings.items() if not callable(value)}
    return parse_settings(entry.engine.options, values)


def _entry_of(subject: object, choose: str | None) -> Entry[Any]:
    if isinstance(subject, str | os.PathLike):
        return find_entry(subject, None, choose)
    module = notebook_module(subject) if isinstance(subject, HasHtmlForm) else None
    source = module.source(subject) if module else None
    if module is None or source is None:
        message = tr(
            "show takes a path, a run, or what `load` gave, with any settings as keywords; "
            "a {0} does not lead back to its dump",
            type(subject).__name__,
        )
        raise UsageError(message)
    dump, settings = source
    engine = engine_named(module.__name__.split(".")[1])
    return Entry(engine, "", "model", lambda: dump, settings)

"""A run as a `.skviz` session."""

from skviz import __version__
from skviz.export.extras import Extras
from skviz.sessions.format import (
    DUMP_MEMBER,
    FORMAT,
    VERSUS_MEMBER,
    SavedRun,
    Session,
    digest,
    pack,
)
from skviz.views.opened import Opened


def session(opened: Opened, extras: Extras) -> bytes:
    dumps = {DUMP_MEMBER: opened.dump}
    versus = None
    if opened.versus:
        dumps[VERSUS_MEMBER] = opened.versus.dump
        versus = _saved(opened.versus)
    saved = Session(FORMAT, __version__, _saved(opened), versus, extras.place, extras.notes)
    return pack(saved, dumps)


def _saved(opened: Opened) -> SavedRun:
    entry = opened.entry
    result = digest(opened.run.result())
    return SavedRun(entry.engine.name, entry.short_name, dict(opened.settings), result)

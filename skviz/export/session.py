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
from skviz.text.bilingual import for_user
from skviz.views.opened import Opened


def session(opened: Opened, extras: Extras) -> bytes:
    dumps = {DUMP_MEMBER: opened.dump}
    versus = None
    if opened.versus:
        dumps[VERSUS_MEMBER] = opened.versus.dump
        versus = _saved(opened.versus, opened.names[1])
    run = _saved(opened, opened.names[0])
    saved = Session(
        FORMAT, __version__, run, versus, extras.place, extras.notes, extras.versus_notes
    )
    return pack(saved, dumps)


def _saved(opened: Opened, name: str) -> SavedRun:
    result = digest(opened.run.result())
    return SavedRun(opened.entry.engine.name, for_user(name), dict(opened.settings), result)

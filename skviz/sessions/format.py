"""The `.skviz` format: a zip of JSON. `docs/sharing.md` describes it.

A file of any released format must open in every later release, so a change to these types, or to
an engine's dump type, either reads old files as they are or raises `FORMAT` and adds a migration.
"""

import io
import zipfile
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from skviz.common.engine import ENGINE_NAMES
from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.inputs.sources import Source
from skviz.text import msg, tr

T = TypeVar("T")

FORMAT = 2
"""Format 2 only adds fields and kinds of dump, so a file of format 1 is read as it is."""
SESSION_MEMBER = "skviz-session.json"
DUMP_MEMBER = "dump.json"
VERSUS_MEMBER = "versus.json"
NOTE_CHARACTERS = 20_000


class Breakpoint(Struct, frozen=True):
    kind: Literal["node", "name", "code"]
    value: str
    """A node's key, a pattern for names, or one of the compiler's codes."""


class Place(Struct, frozen=True):
    """Where the reader is. None leaves the choice to the view."""

    step: int | None = None
    selection: str | None = None
    tab: str | None = None
    viewport: tuple[float, float, Annotated[float, Meta(gt=0)]] | None = None
    """The scene's x and y at the top left corner, and the zoom."""
    breakpoints: tuple[Breakpoint, ...] = ()


class Note(Struct, frozen=True):
    target: str
    """`step:12` or `node:<key>`."""
    text: Annotated[str, Meta(max_length=NOTE_CHARACTERS)] = ""
    """Empty for a plain bookmark."""
    variant: str = ""
    """The settings, as a query string, under which the target means what it does."""
    id: str = ""
    history: tuple[str, ...] = ()
    """A random name for each version of its text, the present one last."""


class SavedRun(Struct, frozen=True):
    engine: str
    name: str
    settings: dict[str, Any]
    result: str = ""
    """A digest of the decisions."""


class Session(Struct, frozen=True):
    format: int
    skviz: str
    """The release that saved it."""
    run: SavedRun
    versus: SavedRun | None = None
    place: Place = Place()
    notes: tuple[Note, ...] = ()
    versus_notes: tuple[Note, ...] = ()


class _Versioned(Struct):
    format: Annotated[int, Meta(ge=1)]


def digest(data: object) -> str:
    # Imported here, because most commands need no digest, and it loads OpenSSL.
    import hashlib

    return hashlib.sha256(msgspec.json.encode(data, order="deterministic")).hexdigest()


def pack(session: Session, dumps: Mapping[str, object]) -> bytes:
    """The file's content, given the dump for each member's name."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        # An exported page rewrites the last member, with the place that its reader has reached.
        for name, data in {**dumps, SESSION_MEMBER: session}.items():
            # A bare ZipInfo has a fixed date, so equal sessions are equal files.
            zipped.writestr(zipfile.ZipInfo(name), msgspec.json.encode(data), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def read_session(file: File, source_name: str) -> Session:
    version = _decode(file, _Versioned, source_name).format
    if version > FORMAT:
        raise InputError(
            tr(
                "{0}: saved by a newer skviz, in format {1}, and this one reads up to {2}; "
                "upgrade skviz to open it",
                source_name,
                version,
                FORMAT,
            )
        )
    session = _decode(file, Session, source_name)
    for saved in filter(None, (session.run, session.versus)):
        if saved.engine not in ENGINE_NAMES:
            raise InputError(
                tr("{0}: its engine, {1}, needs a newer skviz", source_name, repr(saved.engine))
            )
    return session


def read_dump(source: Source, session_file: File, member: str, dump_type: type[T]) -> T:
    file = source.beside(session_file, member)
    if file is None:
        raise InputError(tr("{0}: a damaged session: it has no {1}", source.name, member))
    return _decode(file, dump_type, source.name)


def _decode(file: File, shape: type[T], source_name: str) -> T:
    try:
        return file.json(shape, msg("what a session holds"))
    except InputError as fault:
        raise InputError(tr("{0}: a damaged session: {1}", source_name, fault)) from fault

"""One dump that has been found, and the names that it goes by."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, Generic

from skviz.common.attachments import Attachment
from skviz.common.engine import DumpT, Engine
from skviz.common.options import Settings
from skviz.inputs.files import File
from skviz.sessions.format import (
    Session,
)

# A number that starts the name, follows "pid", or is as long as a pid. The number in a reduced
# model's name, "scope 1234 of …", is none.
_MAYBE_PID = re.compile(
    r"(^[0-9]+(?![^\W_])|pid[-_]?[0-9]+|(?<![0-9])(?<!scope )[1-9][0-9]{3,6}(?![0-9]))", re.I
)


@dataclass(frozen=True)
class Entry(Generic[DumpT]):
    """One dump that has been found, but not yet read."""

    engine: Engine[DumpT]
    source_name: str
    label: str
    """Its path within the source."""
    read: Callable[[], DumpT]
    settings: Settings = field(default_factory=dict)
    """What a session was saved with."""
    session: Session | None = None
    versus: "Entry[Any] | None" = None
    """What a session was comparing it with."""
    origin: tuple[str, str] | None = None
    """The PATH and the label under which another process finds it again."""
    caption: Callable[[], str] = str
    compiled_at: Callable[[], str] = str
    """The engine's functions of these names, bound to this dump. Both may read files."""
    size: int = 0
    """The bytes of its files, as stored."""
    read_lean: Callable[[], DumpT] | None = None
    files: Sequence[File] = ()
    """Those of its folder."""
    found_attachments: Callable[[], Sequence[Attachment]] = tuple
    """Those near it, which `read` attaches and `read_lean` does not."""

    def read_for_report(self) -> DumpT:
        """The dump without the parts that only the app and the exports need."""
        return (self.read_lean or self.read)()

    @property
    def title(self) -> str:
        """Its name in a list of several dumps."""
        return f"{self.caption()} ({self.label})" if self.caption() else self.label

    @property
    def full_name(self) -> str:
        """Its name among the dumps of several PATHs."""
        return f"{self.source_name} / {self.title}"

    @property
    def short_name(self) -> str:
        """Its own name, without the folders above it or a number that may be a process's."""
        name = self.session.run.name if self.session else PurePosixPath(self.label).name
        if self.engine.without_pids:
            name = _MAYBE_PID.sub("pid", name)
        return "model" if name in ("", "pid") else name

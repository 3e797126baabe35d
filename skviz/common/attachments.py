"""Files that tell more about a dump's run, such as a profile or an error log.

An engine reads them once and joins them into the dump, so they travel wherever that does.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from skviz.common.options import Settings
from skviz.inputs.files import File

DumpT = TypeVar("DumpT")


@dataclass(frozen=True)
class Attachment:
    kind: str
    """One of `Attaching.kinds`, or empty if the content must tell, as after a drop."""
    name: str
    """What messages call it."""
    files: Sequence[File]
    choice: str = ""
    """Which part is meant, if several fit the dump."""
    is_asked: bool = True
    """One that was only found near the dump is left out if it does not fit."""


@dataclass(frozen=True)
class Attaching(Generic[DumpT]):
    """How an engine takes attachments."""

    title: str
    """A message that says what can be attached."""
    kinds: Mapping[str, str]
    """The name of each flag, with its help."""
    file_pattern: str
    """As `Engine.file_pattern`, for the files of a folder that is attached."""
    find: Callable[[Sequence[File]], Sequence[Attachment]]
    """Those among the files near a dump. It is quick, and refuses nothing."""
    attach: Callable[[DumpT, Sequence[Attachment], Sequence[File], Settings], DumpT]
    """Given the dump's own files too, and the settings that a replay may need."""

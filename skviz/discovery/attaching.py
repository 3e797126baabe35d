"""Attaching what is at another PATH to a dump."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from skviz.common.attachments import Attaching, Attachment
from skviz.common.engine import Engine
from skviz.common.options import Settings
from skviz.discovery.entry import Entry
from skviz.errors import UsageError
from skviz.inputs.sources import StrPath, archives_in, open_archive, open_source
from skviz.text import tr


def attaching_of(engine: Engine[Any]) -> Attaching[Any]:
    if engine.attaching is None:
        raise UsageError(tr("nothing can be attached to a {0} dump", engine.title))
    return engine.attaching


def open_attachment(
    engine: Engine[Any], kind: str, path: StrPath, choice: str = "", name: str = ""
) -> Attachment:
    """A file, or those files of a folder or an archive that the engine may read."""
    is_wanted = partial(re.search, attaching_of(engine).file_pattern)
    source = open_source(path, is_wanted)
    if source.chosen:
        return Attachment(kind, name or str(path), [source.chosen], choice)
    files = list(source.files)
    for archive in archives_in(source):
        files += open_archive(archive, is_wanted)
    wanted = [file for file in files if is_wanted(file.name)]
    return Attachment(kind, name or str(path), wanted, choice)


def with_attachments(
    entry: Entry[Any], attachments: Sequence[Attachment], settings: Settings
) -> Entry[Any]:
    """The same entry, whose dump is read with these."""
    if not attachments:
        return entry
    attach = attaching_of(entry.engine).attach
    read = cache(lambda: attach(entry.read(), attachments, entry.files, settings))
    return replace(entry, read=read, read_lean=None)

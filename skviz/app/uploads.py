"""Dropped files, kept in a private temporary folder until the server ends."""

import shutil
import tempfile
import threading
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from werkzeug.security import safe_join

from skviz import discovery
from skviz.app.library import Library
from skviz.common.engine import all_engines
from skviz.discovery import Entry
from skviz.errors import InputError, SkvizError, UsageError
from skviz.inputs import limits
from skviz.inputs.files import reading
from skviz.text import msg, tr

DROP = "dropped files"  # not a message
"""The folder of a batch, and so the name of a dump whose files were dropped loose."""


def wanted_pattern() -> str:
    """Which files of a dropped folder are worth sending."""
    return discovery.wanted_pattern(all_engines())


class Uploads:
    """One drop is one *batch*: its files arrive one by one, and then it is finished."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._folder = tempfile.TemporaryDirectory(prefix="skviz-", ignore_cleanup_errors=True)
        self._files: Counter[str] = Counter()  # by batch
        self._bytes: Counter[str] = Counter()
        self._lock = threading.Lock()

    def receive(self, batch: str, name: str, stream: IO[bytes], size: int) -> None:
        target = self._inside(batch, name)
        try:
            with self._lock:
                self._files[batch] += 1
                self._bytes[batch] += size
                files, held = self._files.total(), self._bytes.total()
            limits.require_within(limits.FILES, files, msg("uploaded files"), name)
            limits.require_within(limits.UPLOAD_BYTES, held, msg("bytes of uploads"), name)
            with reading(name):
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(stream, file)
        except SkvizError:
            self._discard(batch)
            raise

    def finish(self, batch: str) -> list[str]:
        """Add the batch to the library, and give the ids of its dumps."""
        folder = self._inside(batch)
        try:
            dropped = sorted(folder.iterdir()) if folder.is_dir() else []
            if not dropped:
                raise InputError(tr("that holds no file that skviz reads"))
            added = self._add(batch, dropped)
            # Reading now refuses a bad file before anything that is open is replaced.
            if len(added) == 1:
                self._library.load(added[0])
        except SkvizError as refusal:
            self.remove(batch)
            raise InputError(_without_folder(str(refusal), folder)) from refusal
        return added

    def remove(self, batch: str) -> list[str]:
        """Delete its files, and give the ids of the dumps that it had."""
        self._discard(batch)
        return self._library.remove(batch)

    def close(self) -> None:
        self._folder.cleanup()

    def _add(self, batch: str, dropped: list[Path]) -> list[str]:
        if len(dropped) == 1:
            return self._library.add(dropped[0], list_key=batch)
        return self._library.add(self._inside(batch), _named_as_dropped, batch)

    def _inside(self, batch: str, *names: str) -> Path:
        joined = safe_join(self._folder.name, batch, DROP, *names)
        if joined is None or not batch.isalnum() or "\0" in joined:
            raise UsageError(tr("an upload cannot have that name"))
        return Path(joined)

    def _discard(self, batch: str) -> None:
        shutil.rmtree(self._inside(batch).parent, ignore_errors=True)
        with self._lock:
            del self._files[batch], self._bytes[batch]


def _named_as_dropped(entry: Entry[Any]) -> Entry[Any]:
    dropped, _, inside = entry.label.partition("/")
    return replace(entry, source_name=dropped, label=inside or dropped)


def _without_folder(message: str, folder: Path) -> str:
    if message.startswith(f"{folder}: "):
        message = tr("What you dropped {0}", message.removeprefix(f"{folder}: "))
    return message.replace(str(folder / "_")[:-1], "")

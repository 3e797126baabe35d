"""Dropped files, kept in a private temporary folder until the server ends."""

import shutil
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from werkzeug.security import safe_join

from skviz import discovery
from skviz.app.address import Address, join_address
from skviz.app.library import Library
from skviz.common.engine import all_engines
from skviz.common.options import run_borrowing
from skviz.discovery import Entry
from skviz.discovery.attaching import open_attachment, with_attachments
from skviz.errors import InputError, SkvizError, UnrecognisedError, UsageError
from skviz.inputs import limits
from skviz.inputs.archives import SUFFIXES
from skviz.inputs.files import reading
from skviz.text import msg, tr

DROP = "dropped files"  # not a message
"""The folder of a batch, and so the name of a dump whose files were dropped loose."""


def wanted_pattern() -> str:
    """Which files of a dropped folder are worth sending."""
    attached = [each.attaching.file_pattern for each in all_engines() if each.attaching]
    return "|".join([discovery.wanted_pattern(all_engines()), *attached])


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

    def finish(self, batch: str, wants_one: bool = False, open_run: Address | None = None) -> str:
        """Give the address to go to. What is no dump is attached to `open_run`, if it can be."""
        folder = self._inside(batch)
        try:
            dropped = sorted(folder.iterdir()) if folder.is_dir() else []
            if not dropped:
                raise InputError(tr("that holds no file that skviz reads"))
            try:
                return self._library.address_for(self._add_dumps(batch, dropped), wants_one)
            except InputError:
                self._library.remove(batch)
                if open_run and self._library.entry(open_run.dump_id).engine.attaching:
                    with suppress(UnrecognisedError):
                        return self._attach(batch, dropped, open_run)
                raise
        except SkvizError as refusal:
            self.remove(batch)
            raise InputError(_without_folder(str(refusal), folder)) from refusal

    def remove(self, batch: str) -> list[str]:
        """Delete its files, and give the ids of the dumps that it had."""
        self._discard(batch)
        return self._library.remove(batch)

    def close(self) -> None:
        self._folder.cleanup()

    def _add_dumps(self, batch: str, dropped: list[Path]) -> list[str]:
        if len(dropped) == 1:
            added = self._library.add(dropped[0], list_key=batch)
        else:
            added = self._library.add(self._inside(batch), _named_as_dropped, batch)
        # Reading now refuses a bad file before anything that is open is replaced.
        if len(added) == 1:
            self._library.load(added[0])
        return added

    def _attach(self, batch: str, dropped: list[Path], open_run: Address) -> str:
        library = self._library
        entry, dump = library.entry(open_run.dump_id), library.load(open_run.dump_id).dump
        # Two folders or archives are two attachments, such as a profile and its baseline. Loose
        # files may be the slices of one.
        is_loose = not any(path.is_dir() or path.name.endswith(SUFFIXES) for path in dropped)
        paths = [self._inside(batch)] if is_loose and dropped[1:] else dropped
        attachments = [open_attachment(entry.engine, "", path) for path in paths]
        name = f"{entry.source_name} + {dropped[0].name}"
        plain = replace(entry, source_name=name, read=lambda: dump, session=None, versus=None)
        attached = with_attachments(plain, attachments, open_run.settings)
        attached.read()
        dump_id = library.add_entry(attached, batch, list_key=batch)
        # It tells of the run as it was compiled, so a what-if is left behind.
        opened = run_borrowing(
            lambda settings: library.open(Address(dump_id, settings, "")), {}, open_run.settings
        )
        return join_address(dump_id, opened.settings)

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

"""`kernel_details.csv`, `op_summary_*.csv` and `task_time_*.csv`. Columns are found by name."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from skviz.errors import InputError, naming
from skviz.inputs import limits
from skviz.inputs.files import File
from skviz.superkernel.profiles.rows import EAGER, UNKNOWN, Integers, nanoseconds, narrowed
from skviz.text import msg, tr
from skviz.work.progress import stage

ROWS_AT_ONCE = 100_000
LONGEST_ROW_BYTES = 65_536

_HEADINGS = {
    "device": ("Device_id",),
    "model": ("Model ID",),
    "stream": ("Stream ID", "stream_id"),
    "task": ("Task ID", "task_id"),
    "blocks": ("Block Num", "Block Dim"),
    "name": ("Name", "Op Name", "kernel_name"),
    "type": ("Type", "OP Type"),
    "core": ("Accelerator Core", "Task Type", "kernel_type"),
    "start": ("Start Time(us)", "Task Start Time(us)", "task_start(us)"),
    "duration": ("Duration(us)", "Task Duration(us)", "task_time(us)"),
}
_NUMBERS = ("device", "model", "stream", "task", "blocks")
_TEXTS = ("name", "type", "core")
_REQUIRED = {"name", "start", "duration"}
_LINE = re.compile(rb"[^\r\n]+")


class Header(NamedTuple):
    end: int
    """The offset of the first byte after it."""
    separator: str
    columns: dict[str, int]
    width: int


def find_header(file: File) -> Header | None:
    """The first line that has the columns of a profile, under any title."""
    spellings = {_key(text): name for name, texts in _HEADINGS.items() for text in texts}
    for line in _LINE.finditer(file.glimpse()):
        if b"(us)" not in line[0].lower():
            continue
        for separator in ",;\t":
            (cells,) = csv.reader([line[0].decode(errors="replace")], delimiter=separator)
            named = [(spellings.get(_key(cell)), place) for place, cell in enumerate(cells)]
            columns = {name: place for name, place in reversed(named) if name}
            if columns.keys() >= _REQUIRED:
                return Header(line.end(), separator, columns, len(cells))
    return None


def _key(heading: str) -> str:
    return "".join(heading.lower().split())


def read_table(file: File, header: Header) -> list[pd.DataFrame]:
    """In parts, so that progress can be shown."""
    limits.require_within(limits.LOG_BYTES, file.size, msg("bytes"), file)
    parts = []
    with stage(tr("Reading {0}", file.path.name)) as progress:
        for chunk in _chunks(file, header):
            with naming(file):
                parts.append(_converted(chunk, header))
            last_row = chunk.index[-1:]
            progress.done += len(chunk)
            progress.label = tr("Reading {0}: {1:row/rows}", file.path.name, progress.done)
            limits.require_within(limits.PROFILE_ROWS, progress.done, msg("rows"), file)
    if parts and _is_cut_within_a_row(file, header):
        parts[-1] = parts[-1].drop(last_row, errors="ignore")  # its last number may lack digits
    return parts


def _is_cut_within_a_row(file: File, header: Header) -> bool:
    last = re.split(rb"[\r\n]", file.tail(LONGEST_ROW_BYTES))[-1]
    return bool(last.strip()) and last.count(header.separator.encode()) < header.width - 1


def _chunks(file: File, header: Header) -> Iterator[pd.DataFrame]:
    names = {place: name for name, place in header.columns.items()}
    # Neither categories nor bytes make a Python string of each of a million cells.
    kinds = {place: "S32" if name == "start" else "category" for place, name in names.items()}
    with file.open() as stream:
        stream.read(header.end)
        try:
            for chunk in pd.read_csv(
                stream,
                sep=header.separator,
                names=range(header.width),
                usecols=list(names),
                dtype=kinds,
                index_col=False,
                na_filter=False,
                encoding_errors="replace",
                low_memory=False,
                chunksize=ROWS_AT_ONCE,
            ):
                yield chunk.rename(columns=names)
        except ValueError as fault:
            cause = str(fault).strip()
            raise InputError(tr("{0}: damaged or cut short ({1})", file, cause)) from fault


def _converted(chunk: pd.DataFrame, header: Header) -> pd.DataFrame:
    # Besides empty rows, this drops tasks that are no kernels, a repeated header, and a last row
    # that was cut before its times.
    no_values = {"", "N/A", *_HEADINGS["name"]}
    is_empty = chunk["name"].isin(no_values) | chunk["duration"].isin(no_values)
    if is_empty.any():
        chunk = chunk[~is_empty]
    numbers = {name: _numbers(chunk[name]) if name in chunk else UNKNOWN for name in _NUMBERS}
    texts = {name: chunk.get(name, "") for name in _TEXTS}
    # A spreadsheet that parts cells with semicolons writes a decimal comma, but not in text cells.
    starts = np.asarray(chunk["start"], "S32")
    if header.separator != "," and len(starts):
        starts = np.char.replace(starts, b",", b".")
    times = {
        "start": nanoseconds(starts) if len(chunk) else 0,
        "duration": _durations(chunk["duration"], header.separator),
    }
    return pd.DataFrame({**numbers, **times, **texts}, chunk.index, copy=False)


def _distinct_texts(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.cat.categories.to_series().astype(str).str.strip()


def _numbers(cells: "pd.Series[str]") -> Integers:
    values = pd.to_numeric(_distinct_texts(cells), errors="coerce").to_numpy(float)
    known = np.where((values >= 0) & (values <= EAGER), values, UNKNOWN)
    return narrowed(known.astype(np.int64)).take(cells.cat.codes)


def _durations(cells: "pd.Series[str]", separator: str) -> Integers:
    texts = _distinct_texts(cells)
    if separator != ",":
        texts = texts.str.replace(",", ".")
    values = pd.to_numeric(texts, errors="coerce").to_numpy(float)[cells.cat.codes]
    odd = ~((values >= 0) & (values < 1e12))
    if odd.any():
        value = repr(str(cells[odd].iloc[0])[:40])
        raise InputError(tr("the duration {0} is not a number of microseconds", value))
    durations: Integers = np.rint(values * 1000).astype(np.int64)
    return durations

"""Choosing, among a profiler's files, those that say most."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from skviz.errors import InputError, naming
from skviz.inputs.files import File
from skviz.superkernel.profiles.rows import Rows, rows_of
from skviz.superkernel.profiles.tables import find_header, read_table
from skviz.superkernel.profiles.timelines import is_timeline, read_timeline
from skviz.text import tr

LISTED_FOLDERS = 4
_SLICE = re.compile(r"_slice_(\d+)")
_PROFILER_FOLDER = re.compile(r".*?(_ascend_pt|PROF_[^/]*)/")


def read_rows(files: Sequence[File], name: str) -> Rows:
    tables = []
    for file in _best_files(files, name):
        header = find_header(file)
        tables += read_table(file, header) if header else [read_timeline(file)]
    with naming(name):
        return rows_of(tables)


def holds_a_profile(files: Sequence[File]) -> bool:
    return any(_ranked(files))


def _ranked(files: Sequence[File]) -> Iterator[tuple[int, File]]:
    """The lower the better: a table with model ids, a timeline, one with stream ids, any other."""
    for file in files:
        if header := find_header(file):
            ids = header.columns.keys()
            rank = 1 if "model" in ids else 3 if "stream" in ids else 4
            yield rank - ("kernel_details" in file.name and rank == 1), file
        elif is_timeline(file):
            yield 2, file


def _best_files(files: Sequence[File], name: str) -> list[File]:
    ranked = list(_ranked(files))
    if not ranked:
        for file in files:
            file.refuse_utf_16()
        raise InputError(
            tr(
                "{0}: it is no profile, or lacks a column for names, starts or durations; give "
                "kernel_details.csv, op_summary_*.csv, task_time_*.csv, a timeline or a folder",
                name,
            )
        )
    best = min(rank for rank, _ in ranked)
    chosen = [file for rank, file in ranked if rank == best]
    folders = {_profiler_folder(file) for _, file in ranked} - {""}
    if len(folders) < 2:
        folders = {str(file.path.parent) for file in chosen}
    if len(folders) > 1:
        listed = ", ".join(sorted(folders)[:LISTED_FOLDERS])
        raise InputError(
            tr("{0}: it holds {1:profile/profiles}; name one: {2}", name, len(folders), listed)
        )
    return _one_export(chosen, name)


def _profiler_folder(file: File) -> str:
    match = _PROFILER_FOLDER.match(str(file))
    return match[0].rstrip("/") if match else ""


def _one_export(files: Sequence[File], name: str) -> list[File]:
    """One file, or its slices. Exporting again writes the same rows under a later time."""
    if len({re.sub(r"_slice_\d+|_\d{8,}", "", file.name) for file in files}) > 1:
        listed = ", ".join(file.path.name for file in files[:LISTED_FOLDERS])
        raise InputError(
            tr("{0}: it holds {1:profile/profiles}; name one: {2}", name, len(files), listed)
        )
    slices: dict[int, list[File]] = defaultdict(list)
    for file in files:
        number = _SLICE.search(file.name)
        slices[int(number[1]) if number else -1].append(file)
    if len(slices) > 1:
        slices.pop(-1, None)
    return [max(slices[number], key=lambda file: file.name) for number in sorted(slices)]

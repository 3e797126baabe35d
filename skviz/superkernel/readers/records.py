"""The result files of one folder as a `Record`. A damaged one is noted, and left out."""

from collections.abc import Callable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.inputs.limits import MB
from skviz.superkernel.model.record import (
    FUSED_LOG,
    OUTCOME_LOG,
    QUEUES,
    SPLIT_LOG,
    Queues,
    Record,
    SuperKernel,
)
from skviz.superkernel.readers.fused_log import FusedLog, read_fused_log
from skviz.superkernel.readers.outcome_log import Outcomes, read_outcomes
from skviz.superkernel.readers.queues_json import read_queues
from skviz.superkernel.readers.split_log import SplitLog, read_split_log
from skviz.work.pool import Task, Workers

LONG_LOG_BYTES = 60 * MB


class _Results(Struct, frozen=True):
    """What the files that are written after the split say."""

    record: Record
    unconfirmed: FusedLog | None
    """The log of fused nodes, if the log of fail reasons lists anything else."""
    has_earlier_run: bool


class LargeFiles(Struct, frozen=True):
    split_log: SplitLog
    queues: tuple[Queues, ...] | None
    """None if their file is damaged."""


def start_large_files(split_log: File | None, queues: File | None) -> Task[LargeFiles]:
    """If the log is long, a worker reads these two while the other files are read."""
    is_long = split_log is not None and split_log.is_on_disk and split_log.size >= LONG_LOG_BYTES
    return Workers(is_worthwhile=is_long).start(_read_large_files, split_log, queues)


def _read_large_files(split_log: File | None, queues: File | None) -> LargeFiles:
    log = read_split_log(split_log) if split_log else SplitLog()
    try:
        return LargeFiles(log, read_queues(queues) if queues else ())
    except InputError:
        return LargeFiles(log, None)


def read_record(
    beside: Callable[[str], File | None], reading: Task[LargeFiles]
) -> tuple[Record, bool]:
    """The record of the last run, and whether the logs hold an earlier one.

    `beside` finds a file by its name.
    """
    names = (FUSED_LOG, OUTCOME_LOG)
    results = _read_results({name: file for name in names if (file := beside(name))})
    large = reading.result()
    record, has_earlier_run = _with_split_log(results, large.split_log)
    if large.queues is None:
        return replace(record, cut_short=(*record.cut_short, QUEUES)), has_earlier_run
    return replace(record, queues=large.queues), has_earlier_run


def _with_split_log(results: _Results, log: SplitLog) -> tuple[Record, bool]:
    record, fused_log = results.record, results.unconfirmed
    has_earlier_run = results.has_earlier_run or log.has_earlier_run
    record = replace(
        record,
        split=log.record,
        cut_short=(SPLIT_LOG, *record.cut_short) if log.is_cut_short else record.cut_short,
        miscounted=(SPLIT_LOG, *record.miscounted) if log.is_miscounted else record.miscounted,
        fused_log=fused_log and fused_log.against(record.super_kernels or (), has_earlier_run),
        marks=(*log.marks, *record.marks),
    )
    return record, has_earlier_run


def _read_results(files: Mapping[str, File]) -> _Results:
    cut_short = []
    outcomes = Outcomes()
    if file := files.get(OUTCOME_LOG):
        outcomes = read_outcomes(file)
        if outcomes.fused is None or outcomes.unfinished:
            outcomes.fused, outcomes.endings = None, []
            cut_short.append(OUTCOME_LOG)

    log = read_fused_log(files[FUSED_LOG]) if FUSED_LOG in files else None
    named = log.last_run if log else []
    fused = outcomes.fused
    if log and not _is_whole(log, fused):
        cut_short.append(FUSED_LOG)
    elif log and fused is None:
        fused = named

    by_content = {kernel.content: kernel for kernel in named}
    kernels = tuple(by_content.get(each.content, each) for each in fused or ())
    record = Record(
        super_kernels=None if fused is None else kernels,
        kernel_reasons=tuple(outcomes.reasons) if outcomes.has_all_reasons else None,
        has_all_super_kernels=bool(outcomes.fused) and list(kernels) == named[-len(kernels) :],
        cut_short=tuple(cut_short),
        endings=tuple(outcomes.endings),
        miscounted=(FUSED_LOG,) if log and _is_miscounted(log, fused) else (),
        marks=log.marks if log else (),
    )
    is_unconfirmed = log and outcomes.fused is not None and list(kernels) != log.kernels
    return _Results(record, log if is_unconfirmed else None, outcomes.runs > 1)


def _is_whole(log: FusedLog, fused: list[SuperKernel] | None) -> bool:
    """`fused` is what the other log lists, which must not go on after this one's last kernel."""
    if not log.has_whole_end:
        return False
    if fused is None:
        return log.has_clear_start
    return all(each.content != log.kernels[-1].content for each in fused[:-1])


def _is_miscounted(log: FusedLog, fused: list[SuperKernel] | None) -> bool:
    """A last kernel with fewer nodes than its header says is not cut if the other log agrees."""
    is_all_there = fused and log.kernels and log.kernels[-1].content == fused[-1].content
    return log.is_miscounted or bool(is_all_there and not log.has_whole_end)

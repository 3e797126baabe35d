"""The result files of one folder as a `Record`. A damaged one is noted, and left out."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial

from msgspec.structs import replace

from skviz.aside import read_aside
from skviz.errors import InputError
from skviz.files import File
from skviz.superkernel.readers.queues_json import read_queues
from skviz.superkernel.readers.result_logs import Outcomes, read_outcomes, read_super_kernels
from skviz.superkernel.readers.split_log import SplitLog, read_split_log
from skviz.superkernel.record import Queues, Record, SuperKernel
from skviz.superkernel.rules import SEPTEMBER_2026

SPLIT_LOG = "sk_scope_split.log"
OUTCOME_LOG = "sk_fusion_fail_reasons.log"
FUSED_LOG = "sk_fused_nodes.log"
QUEUES = "sk_task_queue.json"


@contextmanager
def reading_record(
    beside: Callable[[str], File | None], with_queues: bool
) -> Iterator[Callable[[], Record]]:
    """Start reading, and give a function that finishes. `beside` finds a file by its name."""
    names = (FUSED_LOG, OUTCOME_LOG, QUEUES) if with_queues else (FUSED_LOG, OUTCOME_LOG)
    found = {name: file for name in names if (file := beside(name))}
    with ExitStack() as helpers:
        split_log: Callable[[], SplitLog] = SplitLog
        if log := beside(SPLIT_LOG):
            reading = read_aside([log], partial(read_split_log, log), SplitLog)
            split_log = helpers.enter_context(reading)
        with read_aside([*found.values()], partial(_read_results, found), Record) as results:
            yield lambda: _with_split_log(results(), split_log())


def _with_split_log(record: Record, log: SplitLog) -> Record:
    return replace(
        record,
        split=log.record,
        cut_short=(SPLIT_LOG, *record.cut_short) if log.is_cut_short else record.cut_short,
        log_rules=tuple(sorted({*record.log_rules, *log.rule_sets})),
    )


def _read_results(files: Mapping[str, File]) -> Record:
    cut_short = []
    outcomes = Outcomes()
    if file := files.get(OUTCOME_LOG):
        outcomes = read_outcomes(file)
        if outcomes.fused is None or outcomes.unfinished:
            outcomes.fused = None
            cut_short.append(OUTCOME_LOG)

    named: list[SuperKernel] = []
    fused = outcomes.fused
    if file := files.get(FUSED_LOG):
        named, has_whole_end, has_clear_start = read_super_kernels(file)
        is_whole = has_whole_end and (
            has_clear_start if fused is None else not _stops_early(named[-1], fused)
        )
        if not is_whole:
            cut_short.append(FUSED_LOG)
        elif fused is None:
            fused = named

    queues: tuple[Queues, ...] = ()
    if file := files.get(QUEUES):
        try:
            queues = read_queues(file)
        except InputError:
            cut_short.append(QUEUES)

    by_content = {(kernel.scope_id, kernel.kept): kernel for kernel in named}
    kernels = tuple(by_content.get((each.scope_id, each.kept), each) for each in fused or ())
    shaped = {SEPTEMBER_2026.name for kernel in kernels if kernel.launch}
    return Record(
        super_kernels=None if fused is None else kernels,
        kernel_reasons=tuple(outcomes.reasons) if outcomes.has_all_reasons else None,
        has_all_super_kernels=bool(outcomes.fused) and list(kernels) == named[-len(kernels) :],
        queues=queues,
        cut_short=tuple(cut_short),
        log_rules=tuple(shaped),
    )


def _stops_early(last: SuperKernel, fused: list[SuperKernel]) -> bool:
    """Whether the other log, which lists the same kernels, goes on after this one's `last`."""
    return any((each.scope_id, each.kept) == (last.scope_id, last.kept) for each in fused[:-1])

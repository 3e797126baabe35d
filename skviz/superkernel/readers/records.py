"""The result files of one folder as a `Record`. A damaged one is noted, and left out."""

from collections.abc import Callable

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


def read_record(beside: Callable[[str], File | None], with_queues: bool) -> Record:
    """`beside` finds a file of the folder by name."""
    cut_short = []
    split = SplitLog()
    if split_file := beside(SPLIT_LOG):
        split = read_split_log(split_file)
        if split.is_broken or (split.final is None and split.running is None):
            cut_short.append(SPLIT_LOG)

    outcomes = Outcomes()
    if file := beside(OUTCOME_LOG):
        outcomes = read_outcomes(file)
        if outcomes.fused is None or outcomes.unfinished:
            outcomes.fused = None
            cut_short.append(OUTCOME_LOG)

    named: list[SuperKernel] = []
    fused = outcomes.fused
    if file := beside(FUSED_LOG):
        named, has_whole_end, has_clear_start = read_super_kernels(file)
        is_whole = has_whole_end and (
            has_clear_start if fused is None else not _stops_early(named[-1], fused)
        )
        if not is_whole:
            cut_short.append(FUSED_LOG)
        elif fused is None:
            fused = named

    queues: tuple[Queues, ...] = ()
    if with_queues and (file := beside(QUEUES)):
        try:
            queues = read_queues(file)
        except InputError:
            cut_short.append(QUEUES)

    by_content = {(kernel.scope_id, kernel.kept): kernel for kernel in named}
    kernels = tuple(by_content.get((each.scope_id, each.kept), each) for each in fused or ())
    shaped = {SEPTEMBER_2026.name for kernel in kernels if kernel.launch}
    return Record(
        split=split.record if split_file else None,
        super_kernels=None if fused is None else kernels,
        kernel_reasons=tuple(outcomes.reasons) if outcomes.has_all_reasons else None,
        has_all_super_kernels=bool(outcomes.fused) and list(kernels) == named[-len(kernels) :],
        queues=queues,
        cut_short=tuple(cut_short),
        log_rules=tuple(sorted(split.rule_sets | shaped)),
    )


def _stops_early(last: SuperKernel, fused: list[SuperKernel]) -> bool:
    """Whether the other log, which lists the same kernels, goes on after this one's `last`."""
    return any((each.scope_id, each.kept) == (last.scope_id, last.kept) for each in fused[:-1])

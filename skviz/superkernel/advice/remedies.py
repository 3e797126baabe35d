"""Which remedies suit a finding."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from skviz.superkernel.advice import kernel_remedies, option_remedies, region_remedies
from skviz.superkernel.advice.remedy import Allowance, Allowed, Effort, Remedy, editing
from skviz.superkernel.advice.targets import node_comments
from skviz.superkernel.causes.cause import Kind
from skviz.superkernel.causes.findings import Finding
from skviz.superkernel.causes.obstacles import is_nested
from skviz.superkernel.compiler.classify import bypass_bit
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.cores import NO_CORES
from skviz.superkernel.model.edit_targets import PAIRED
from skviz.superkernel.model.edits import Edit
from skviz.superkernel.model.reasons import Reason
from skviz.superkernel.model.scopes import Cut

EXAMINED_FINDINGS = 30
_DEADLOCKS = (Kind.DEADLOCK, Kind.DEADLOCK_SUPER_KERNELS, Kind.DEADLOCK_SIBLINGS)
_NEEDS = {
    **dict.fromkeys(
        (Kind.OP_UNSUPPORT, Kind.SIMT_OP_UNSUPPORT, Kind.KERNEL_ATTR_GET_FAILED), Allowance.REBUILD
    ),
    **dict.fromkeys(
        (Kind.SCHEDULE_MODE, Kind.NO_COMMON_SHAPE, Kind.EXTERNAL_DEPEND), Allowance.REBUILD
    ),
    **dict.fromkeys((Kind.IN_UNFUSIBLE_SCOPE, Kind.NOT_IN_SCOPE), Allowance.EXCLUDED),
}
"""For findings whose remedies all need it, which spares working those out in vain."""


def general_remedies(run: Run) -> list[Remedy]:
    """Those that are worth a replay whatever the findings."""
    return [*option_remedies.option_remedies(run), *region_remedies.one_name_for_all(run)]


def next_remedies(run: Run, findings: Sequence[Finding], allowed: Allowed) -> list[Remedy]:
    """What a plan could add to this run. If the run fails, that is what repairs it."""
    if not run.compiles:
        return remedies_for(run, findings[0])
    fitting = [each for each in findings if each.kind not in _NEEDS or _NEEDS[each.kind] in allowed]
    remedies = general_remedies(run)
    for finding in fitting[:EXAMINED_FINDINGS]:
        if Allowance.REBUILD in allowed or finding.kind not in _DEADLOCKS:
            remedies += remedies_for(run, finding)
        else:
            remedies += _deadlock_regions(run, finding)
    return [remedy for remedy in remedies if remedy.needs <= allowed]


def remedies_for(run: Run, finding: Finding) -> list[Remedy]:
    """There are none if the cure is one that skviz cannot replay."""
    propose = _PROPOSERS.get(finding.kind)
    return list(propose(run, finding)) if propose else []


def _cuts(finding: Finding) -> list[Cut]:
    return [cause.cut for cause in finding.causes if cause.cut]


def _regions(finding: Finding) -> list[str]:
    return [name for cause in finding.causes for name in cause.regions]


def _fusible_kernels(run: Run) -> list[int]:
    kernels = run.graph.real_kernels(range(len(run.graph.nodes)))
    return [kernel for kernel in kernels if run.standings[kernel].fusible]


def _another_build(run: Run, finding: Finding) -> Iterator[Remedy]:
    hints = [finding.mend] if finding.kind is Kind.OP_UNSUPPORT else []
    yield kernel_remedies.another_build(run, finding.roots, f"remedy.{finding.kind.value}", *hints)


def _default_task(run: Run, _: Finding) -> Iterator[Remedy]:
    if not run.options.task_breaker_bypass:
        yield option_remedies.other_task_bypass(run)


def _value_tasks(run: Run, finding: Finding) -> Iterator[Remedy]:
    mask = run.options.value_breaker_bypass
    for root in finding.roots:
        if run.graph.nodes[root].value_task:
            mask |= bypass_bit(run.graph.events[root])
    if mask != run.options.value_breaker_bypass:
        yield option_remedies.value_bypass(run, mask)


def _external_events(run: Run, _: Finding) -> Iterator[Remedy]:
    graph = run.graph
    paired = (
        index for index, event in graph.events.items() if index == event.notify and event.waits
    )
    if notifies := [index for index in sorted(paired) if graph.nodes[index].external]:
        changes = editing([Edit("internal", PAIRED)])
        lines = tuple(node_comments(graph, "targets.internal", notifies))
        title, risk = ("remedy.internal",), ("risk.internal",)
        yield Remedy(title, Effort.REBUILD, changes, risk, lines, drops_a_check=True)


def _other_region(run: Run, finding: Finding) -> Iterator[Remedy]:
    return region_remedies.one_name(run, _regions(finding))


def _nested_region(_: Run, finding: Finding) -> Iterator[Remedy]:
    yield from region_remedies.inherit(_regions(finding))
    yield from region_remedies.remove_nested(_regions(finding))


def _too_many_names(run: Run, _: Finding) -> Iterator[Remedy]:
    return region_remedies.one_name(run, filter(None, (span.name for span in run.regions.spans)))


def _deadlock(run: Run, finding: Finding) -> Iterator[Remedy]:
    yield from kernel_remedies.mend_deadlock(run, _cuts(finding))
    kernels = run.graph.real_kernels(finding.roots)
    if unfit := [each for each in kernels if run.standings[each].reason is Reason.OP_UNSUPPORT]:
        yield kernel_remedies.another_build(run, unfit, "remedy.OP_UNSUPPORT")
    yield from _deadlock_regions(run, finding)


def _deadlock_regions(run: Run, finding: Finding) -> Iterator[Remedy]:
    nested: list[str] = []
    apart: list[str] = []
    for cause in finding.causes:
        ours = cause.cut.scope.flags if cause.cut else 0
        theirs = run.regions.flags[cause.nodes[-1]]
        if ours and theirs:
            (nested if is_nested(ours, theirs) else apart).extend(cause.regions)
    yield from region_remedies.inherit(nested)
    yield from region_remedies.one_name(run, apart)


def _too_wide(run: Run, _: Finding) -> Iterator[Remedy]:
    needs = run.graph.needs
    if kernels := [each for each in _fusible_kernels(run) if not needs[each].fits(run.device)]:
        yield region_remedies.exclude(run, kernels)
        yield from kernel_remedies.fit_device(run, kernels)


def _without_cores(run: Run, _: Finding) -> Iterator[Remedy]:
    if kernels := [each for each in _fusible_kernels(run) if run.graph.needs[each] == NO_CORES]:
        yield region_remedies.exclude(run, kernels)


def _schedule_mode(run: Run, finding: Finding) -> Iterator[Remedy]:
    return kernel_remedies.mend_schedule_mode(run, _cuts(finding))


def _unnamed_region(run: Run, finding: Finding) -> Iterator[Remedy]:
    return region_remedies.remove_unnamed(run, finding.roots, finding.subject)


_PROPOSERS: dict[Kind, Callable[[Run, Finding], Iterable[Remedy]]] = {
    Kind.OP_UNSUPPORT: _another_build,
    Kind.SIMT_OP_UNSUPPORT: _another_build,
    Kind.KERNEL_ATTR_GET_FAILED: _another_build,
    Kind.DEFAULT_TASK: _default_task,
    Kind.VALUE_TASK: _value_tasks,
    Kind.NOTIFY_NOT_IN_GRAPH: _value_tasks,
    Kind.EXTERNAL_DEPEND: _external_events,
    Kind.IN_UNFUSIBLE_SCOPE: _unnamed_region,
    Kind.NOT_IN_SCOPE: lambda _run, _finding: [region_remedies.widen()],
    Kind.EXCEED_SCOPE_MAX: _too_many_names,
    Kind.OTHER_REGION: _other_region,
    Kind.NESTED_REGION: _nested_region,
    Kind.SCHEDULE_MODE: _schedule_mode,
    Kind.NO_COMMON_SHAPE: _schedule_mode,
    **dict.fromkeys(_DEADLOCKS, _deadlock),
    Kind.PER_OP: lambda _run, _finding: [option_remedies.per_op_off()],
    Kind.KERNEL_TOO_WIDE: _too_wide,
    Kind.KERNEL_WITHOUT_CORES: _without_cores,
    Kind.UNRECOVERABLE_FAIL: lambda run, _: region_remedies.exclude_events(run),
}

"""Which remedies suit a finding."""

from collections.abc import Callable, Iterable, Iterator

from skviz.superkernel.advice import kernel_remedies, option_remedies, region_remedies
from skviz.superkernel.advice.remedy import Effort, Remedy, editing
from skviz.superkernel.advice.targets import event_comments
from skviz.superkernel.causes.cause import Kind
from skviz.superkernel.causes.findings import Finding
from skviz.superkernel.causes.obstacles import is_nested
from skviz.superkernel.compiler.classify import bypass_bit, own_standing
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.cores import NO_CORES
from skviz.superkernel.model.edits import Edit, id_list
from skviz.superkernel.model.scopes import Cut

KINDS_FOR_TODAY = (
    *(Kind.OTHER_REGION, Kind.NESTED_REGION, Kind.EXCEED_SCOPE_MAX),
    *(Kind.KERNEL_TOO_WIDE, Kind.KERNEL_WITHOUT_CORES, Kind.UNRECOVERABLE_FAIL),
)
"""The findings whose remedies a plan considers, besides the options."""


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
    yield kernel_remedies.make_fusible(run, finding.roots, f"remedy.{finding.kind.value}")


def _default_task(run: Run, _: Finding) -> Iterator[Remedy]:
    if not run.options.task_breaker_bypass:
        yield option_remedies.task_bypass(True)


def _value_tasks(run: Run, finding: Finding) -> Iterator[Remedy]:
    mask = run.options.value_breaker_bypass
    for root in finding.roots:
        if run.graph.nodes[root].value_task:
            mask |= bypass_bit(run.graph.events[root])
    if mask != run.options.value_breaker_bypass:
        yield option_remedies.value_bypass(mask)


def _external_events(run: Run, finding: Finding) -> Iterator[Remedy]:
    graph = run.graph
    events = {index: graph.events[index] for index in finding.roots}
    with_both_ends = [i for i, event in events.items() if event.notify is not None and event.waits]
    if with_both_ends:
        changes = editing([Edit("internal", id_list(graph.ids(with_both_ends)))])
        notifies = (event.notify for event in events.values() if event.waits)
        where = event_comments(graph, "targets.internal", (i for i in notifies if i is not None))
        snippet = tuple(where)
        yield Remedy(("remedy.internal",), Effort.REBUILD, changes, ("risk.internal",), snippet)


def _other_region(run: Run, finding: Finding) -> Iterator[Remedy]:
    return region_remedies.one_name(run, _regions(finding))


def _nested_region(_: Run, finding: Finding) -> Iterator[Remedy]:
    yield region_remedies.inherit(_regions(finding))
    yield region_remedies.remove_nested(_regions(finding))


def _too_many_names(run: Run, _: Finding) -> Iterator[Remedy]:
    return region_remedies.one_name(run, filter(None, (span.name for span in run.regions.spans)))


def _deadlock(run: Run, finding: Finding) -> Iterator[Remedy]:
    yield from kernel_remedies.mend_deadlock(run, _cuts(finding))
    kernels = run.graph.real_kernels(finding.roots)
    nodes, simt_fuses = run.graph.nodes, run.rules.simt_fuses
    if unfit := [each for each in kernels if not own_standing(nodes[each], simt_fuses).fusible]:
        yield kernel_remedies.make_fusible(run, unfit, "remedy.fusible")
    nested: list[str] = []
    apart: list[str] = []
    for cause in finding.causes:
        ours = cause.cut.scope.flags if cause.cut else 0
        theirs = run.regions.flags[cause.nodes[-1]]
        if ours and theirs:
            (nested if is_nested(ours, theirs) else apart).extend(cause.regions)
    if nested:
        yield region_remedies.inherit(nested)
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
    Kind.DYNAMIC_TASK_UNSUPPORT: _another_build,
    Kind.SIMT_OP_UNSUPPORT: _another_build,
    Kind.KERNEL_ATTR_GET_FAILED: _another_build,
    Kind.DEFAULT_TASK: _default_task,
    Kind.VALUE_TASK: _value_tasks,
    Kind.NOTIFY_NOT_IN_GRAPH: _value_tasks,
    Kind.EXTERNAL_DEPEND: _external_events,
    Kind.IN_UNFUSIBLE_SCOPE: _unnamed_region,
    Kind.NOT_IN_SCOPE: lambda run, _: [region_remedies.remove_named(run)],
    Kind.EXCEED_SCOPE_MAX: _too_many_names,
    Kind.OTHER_REGION: _other_region,
    Kind.NESTED_REGION: _nested_region,
    Kind.SCHEDULE_MODE: _schedule_mode,
    Kind.NO_COMMON_SHAPE: _schedule_mode,
    Kind.DEADLOCK: _deadlock,
    Kind.DEADLOCK_SUPER_KERNELS: _deadlock,
    Kind.DEADLOCK_SIBLINGS: _deadlock,
    Kind.PER_OP: lambda _run, _finding: [option_remedies.per_op_off()],
    Kind.KERNEL_TOO_WIDE: _too_wide,
    Kind.KERNEL_WITHOUT_CORES: _without_cores,
    Kind.UNRECOVERABLE_FAIL: lambda run, _: [region_remedies.add_resets(run)],
}

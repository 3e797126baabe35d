"""From a report to its place in a run, and to what stopped there."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Literal

from msgspec.structs import replace

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.superkernel.faults.code import Code, read_code
from skviz.superkernel.faults.cores import Members, cores_of, reported_cores
from skviz.superkernel.faults.reports import ENTRY, HandlerReport, Report, TaskReport, pid_in
from skviz.superkernel.model.attached import Core, CoreState, Fault, Side
from skviz.superkernel.model.names import without_pids
from skviz.superkernel.model.nodes import Node, NodeType
from skviz.superkernel.model.record import DEVICE_ARGS_LOG, MAIN_LOG, QueueOp
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.runs.super_kernels import Fused, super_kernels_of, task_list
from skviz.text import tr


def locate_all(
    checked: CheckedRun, reports: Sequence[Report], dump_files: Sequence[File]
) -> tuple[Fault, ...]:
    """Reports of other models and ranks are left out, unless there are only such."""
    locator = _Locator(checked, {file.name: file for file in dump_files})
    own = [report for report in reports if report.pid == locator.pid]
    faults: list[Fault] = []
    refusals = []
    for report in own or reports:
        try:
            faults.append(locator.locate(report))
        except InputError as refusal:
            refusals.append(refusal)
    if not faults:
        raise refusals[0]
    return tuple(_without_repeats(faults))


def _without_repeats(faults: Sequence[Fault]) -> list[Fault]:
    """Several logs may tell of one fault. That which knows most is kept, with any kind."""
    kept: dict[object, Fault] = {}
    for fault in faults:
        key = fault.launch_node, frozenset(_reported(fault))
        both = [fault, *([kept[key]] if key in kept else [])]
        best = max(both, key=lambda each: (each.has_op_trace, each.is_decided, bool(each.kind)))
        told = next((each for each in both if each.kind), best)
        kept[key] = replace(best, kind=told.kind, error=told.error)
    return list(kept.values())


def _reported(fault: Fault) -> list[tuple[Side, int]]:
    return [(core.side, core.number) for core in fault.cores if core.is_reported]


def _another_run(cause: str) -> InputError:
    return InputError(tr("it is of another run: {0}", cause))


def _kind(report: Report) -> Literal["crash", "hang"] | None:
    crashes = [core.has_crashed for core in reported_cores(report)]
    if any(crashes):
        return "crash"
    return "hang" if False in crashes or (report.task and report.task.has_timed_out) else None


def _is_named(node: Node, name: str) -> bool:
    return node.name in (name, without_pids(name))


class _Locator:
    def __init__(self, checked: CheckedRun, files: dict[str, File]) -> None:
        self.checked, self.graph, self.files = checked, checked.run.graph, files
        log = files.get(MAIN_LOG)
        self.pid = pid_in(log.glimpse()[:200].decode(errors="replace")) if log else None

    @cached_property
    def super_kernels(self) -> list[Fused]:
        return list(super_kernels_of(self.checked))

    def locate(self, report: Report) -> Fault:
        task, handler = report.task, report.handler
        is_foreign = None not in (self.pid, report.pid) and self.pid != report.pid
        # Only the handler's list of members shows that another process ran the same model.
        if is_foreign and not (handler and handler.names):
            raise _another_run(tr("its process is {0}, and the dump's {1}", report.pid, self.pid))
        if handler and handler.scope_id is not None:
            fault = self._in_super_kernel(report, self._named_by(handler))
        elif task:
            fault = self._at_task(report, task)
        elif handler:
            raise InputError(tr("its report is cut short before it names a super kernel"))
        else:
            waits = [wait for wait in self.graph.waits if self.graph.events[wait].notify is None]
            fault = Fault("hang", "unknown", tuple(sorted(self.graph.ids(waits))), False, None)
        errors = (core.error for core in reported_cores(report) if core.has_crashed and core.error)
        return replace(fault, error=next(errors, ""), is_of_other_process=is_foreign)

    def _require_model(self, model: str, own: str) -> None:
        if model and self.checked.dump.runtime_id and model != own:
            raise InputError(tr("it is about the model {0}, and the dump is of {1}", model, own))

    def _named_by(self, handler: HandlerReport) -> Fused:
        own = self.checked.dump.model_id.removeprefix("model_")
        self._require_model(handler.model or "", own)
        names = [handler.names[place] for place in sorted(handler.names)]

        def has_these_names(fused: Fused) -> bool:
            nodes = [self.graph.nodes[kernel] for kernel in fused.kernels]
            return len(nodes) == len(names) and all(map(_is_named, nodes, names))

        # A dump without its logs has no scope ids.
        found = [e for e in self.super_kernels if e.scope.scope_id in (handler.scope_id, None)]
        if not found:
            raise _another_run(tr("the dump has no super kernel of the id {0}", handler.scope_id))
        found = list(filter(has_these_names, found))
        if not found:
            raise _another_run(tr("its super kernel {0} has other kernels", handler.scope_id))
        if found[1:]:
            raise InputError(
                tr(
                    "{0:super kernel has/super kernels have} its kernels, and the dump lacks the "
                    "logs that give their ids",
                    len(found),
                )
            )
        return found[0]

    def _at_task(self, report: Report, task: TaskReport) -> Fault:
        dump, graph = self.checked.dump, self.graph
        model = "" if task.model is None else str(task.model)
        self._require_model(model, dump.runtime_id)
        streams = dict(zip(dump.stream_ids, graph.streams, strict=True))
        stream = streams.get(task.stream_id, ())
        if task.task_id >= len(stream):
            raise _another_run(
                tr("the dump has no task {0} on the stream {1}", task.task_id, task.stream_id)
            )
        index = stream[task.task_id]
        node, kind = graph.nodes[index], _kind(report)
        launched = [fused for fused in self.super_kernels if fused.main == index]
        if launched and ENTRY.match(task.kernel):
            return self._in_super_kernel(report, launched[0])
        if not task.kernel and node.type is NodeType.WAIT:
            return Fault(kind, "wait", (node.id,), True, node.id)
        is_fused = any(index in fused.kernels for fused in self.super_kernels)
        if is_fused or not task.kernel or not _is_named(node, task.kernel):
            raise _another_run(
                tr(
                    "the dump does not launch {0} as task {1} of the stream {2}",
                    task.kernel or tr("a wait"),
                    task.task_id,
                    task.stream_id,
                )
            )
        cores = (Core(c.side, c.number, CoreState.IN_KERNEL, (node.id,)) for c in task.cores)
        return Fault(kind, "kernel", (node.id,), True, node.id, cores=tuple(cores))

    def _in_super_kernel(self, report: Report, fused: Fused) -> Fault:
        tasks, scope_id = task_list(self.checked, fused.scope), fused.scope.scope_id
        if scope_id is None and report.handler:
            scope_id = report.handler.scope_id
        members = Members(self.graph, tasks, scope_id, cache(lambda: self._code(scope_id)))
        cores, kind = cores_of(report, members), _kind(report)
        fault = Fault(
            kind=kind,
            what="unknown",
            suspects=(),
            is_decided=False,
            launch_node=self.graph.nodes[fused.main].id,
            super_kernel=tuple(self.graph.ids(fused.kernels)),
            cores=tuple(cores),
            has_op_trace=bool(report.handler and report.handler.slots),
        )
        if kind == "crash":
            # Timeouts that follow are the consequence of the first real error.
            crashes = [core.has_crashed for core in reported_cores(report)]
            cores = [cores[crashes.index(True)]]
        return self._with_suspects(fault, cores, members)

    def _with_suspects(self, fault: Fault, cores: Sequence[Core], members: Members) -> Fault:
        states = (CoreState.IN_KERNEL, CoreState.UNKNOWN)
        if inside := [core.kernels for core in cores if core.state in states and core.kernels]:
            suspects = tuple(dict.fromkeys(kernel for kernels in inside for kernel in kernels))
            is_decided = all(len(kernels) == 1 for kernels in inside)
            return replace(fault, what="kernel", suspects=suspects, is_decided=is_decided)
        between = [c for c in cores if c.state in (CoreState.ENTERED, CoreState.AFTER_KERNEL)]
        if not between:
            return fault if cores else replace(fault, suspects=fault.super_kernel)
        if fault.kind != "crash" and (waits := self._next_waits(between, members)):
            return replace(fault, what="wait", suspects=waits, is_decided=len(waits) == 1)
        return replace(fault, what="signals" if fault.kind == "hang" else "entry", is_decided=True)

    def _next_waits(self, cores: Sequence[Core], members: Members) -> tuple[int, ...]:
        """On each side, those between the furthest finished kernel and the next."""
        place_of = {node: place for place, node in enumerate(self.graph.ids(members.tasks))}
        waits: list[int] = []
        for side in {core.side for core in cores}:
            done = [place_of[each] for core in cores if core.side == side for each in core.kernels]
            furthest = max(done, default=-1)
            is_past = not done
            for operation, place in self._queue(side, members):
                if is_past and operation is QueueOp.KERNEL:
                    break
                is_past |= operation is QueueOp.KERNEL and place == furthest
                if is_past and operation is QueueOp.WAIT and place is not None:
                    waits += members.ids([place] if place < len(members.tasks) else [])
        return tuple(sorted(set(waits)))

    def _queue(self, side: Side, members: Members) -> Iterable[tuple[QueueOp, int | None]]:
        for queues in self.checked.record.queues:
            if queues.scope_id == members.scope_id:
                return queues.cube if side == "AIC" else queues.vector
        # Without the recorded queues, any wait may be on either side.
        entries = dict.fromkeys(members.places_on(side), QueueOp.KERNEL)
        tasks = enumerate(members.tasks)
        entries |= {place: QueueOp.WAIT for place, node in tasks if node in self.graph.waits}
        return [(entries[place], place) for place in sorted(entries)]

    def _code(self, scope_id: int | None) -> Code:
        log = self.files.get(DEVICE_ARGS_LOG)
        return read_code(log, scope_id) if log and scope_id is not None else []

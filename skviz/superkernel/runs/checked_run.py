"""A replay with its verdict. Reports show the replay, or the record if the two differ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import asdict, replace

from skviz.common.html_form import HasHtmlForm
from skviz.common.options import Settings
from skviz.errors import SkvizError
from skviz.superkernel.compiler.postprocess import process
from skviz.superkernel.compiler.run import Launches, Run, count_launches
from skviz.superkernel.model.cores import Cores, KernelType
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.reasons import PostStatus
from skviz.superkernel.model.record import KernelReason, Record, RecordedScope, SuperKernel
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.model.shapes import Shape
from skviz.superkernel.runs.experiments import Outline
from skviz.superkernel.runs.what_if import as_compiled, lacking_cores, replay_dump
from skviz.superkernel.verification.differences import recorded_reason, scope_difference
from skviz.superkernel.verification.verdict import Verdict, Verification, verify_run


class CountedScope(NamedTuple):
    """A final scope of the replay or of the record. Nodes are indices into the run's graph."""

    nodes: Sequence[int]
    reason: str
    trigger: int | None
    is_fused: bool
    replayed: Scope | None
    """The replay's scope of the same nodes, if it has one."""
    agrees: bool | None = None
    """Whether the record and the replay both have it just so; None if that is not known."""
    scope_id: int | None = None
    name: str | None = None
    """Its recorded id and its super kernel's name, as profilers show them."""
    launch: Shape | None = None
    """For a recorded scope, the shape in the logs, if they have one."""


class Baseline(NamedTuple):
    """The replay of the unchanged model, with which a what-if is compared."""

    launches: Launches
    outline: Outline
    verdict: Verdict
    counted: Launches
    """The recorded launches if the replay differs from the record, and otherwise `launches`."""

    @classmethod
    def of(cls, checked: "CheckedRun") -> "Baseline":
        run = checked.run
        return cls(run.launches, Outline.of(run), checked.verification.verdict, checked.launches)


@dataclass(frozen=True, repr=False)
class CheckedRun(HasHtmlForm):
    dump: Dump
    run: Run
    verification: Verification
    baselines: dict[Cores, Baseline] = field(default_factory=dict)
    """By device. The runs of one dump share this, so that a what-if needs no second replay."""

    @cached_property
    def baseline(self) -> Baseline | None:
        """None if the compiler would refuse the model as it was dumped."""
        cores = lacking_cores(self.dump, asdict(self.run.options))
        device = replace(self.dump.options, **cores).device
        assert device is not None
        if device not in self.baselines:
            try:
                unchanged = check_run(self.dump, cores) if self.run.is_what_if else self
            except SkvizError:
                return None
            self.baselines[device] = Baseline.of(unchanged)
        return self.baselines[device]

    @property
    def verdict_as_dumped(self) -> Verdict:
        """The verdict on the unchanged replay, which says how far a what-if can be trusted."""
        if not self.run.is_what_if:
            return self.verification.verdict
        if not self.dump.revision.is_known:
            return Verdict.UNKNOWN_REVISION
        baseline = self.baseline if self.dump.record.has_results else None
        return baseline.verdict if baseline else Verdict.NO_RECORD

    @property
    def is_in_doubt(self) -> bool:
        """Whether the replay rests on other rules or, without a what-if, differs from the logs."""
        return self.verdict_as_dumped in (Verdict.MISMATCH, Verdict.UNKNOWN_REVISION)

    @property
    def record(self) -> Record:
        """The dump's record, or an empty one for a what-if."""
        return Record() if self.run.is_what_if else self.dump.record

    @property
    def counts_record(self) -> bool:
        """Whether `scopes` and `launches` are the compiler's, because the replay is in doubt."""
        verification = self.verification
        if self._recorded is None and not self._compiler_failed:
            return False
        if verification.verdict is Verdict.UNKNOWN_REVISION:
            return True
        if verification.contradiction:
            # Of logs that disagree, only the split log can stand in for the replay.
            differing = {check.name for check in verification.checks if check.difference}
            return bool(differing & {"scopes", "status"})
        return verification.verdict is Verdict.MISMATCH

    @property
    def scopes(self) -> Sequence[CountedScope]:
        return self.recorded_scopes if self.counts_record else self.replayed_scopes

    @cached_property
    def launches(self) -> Launches:
        if not self.counts_record:
            return self.run.launches
        if self._compiler_failed or self._was_unrecoverable():
            return Launches(self.run.launches.before, None)
        return count_launches(self.run.graph, [each.nodes for each in self.scopes if each.is_fused])

    @cached_property
    def replayed_scopes(self) -> Sequence[CountedScope]:
        """Parallel to `run.scopes`."""
        if self._has_same_scopes and self._final is not None:
            pairs = zip(self.run.scopes, self._final, strict=True)
            return [self._replayed(ours, True, theirs.scope_id) for ours, theirs in pairs]
        recorded = {each.replayed: each for each in self.recorded_scopes}
        counted = []
        for scope in self.run.scopes:
            if theirs := recorded.get(scope):
                counted.append(self._replayed(scope, theirs.agrees, theirs.scope_id))
            elif self._final is not None or (self.counts_record and scope.is_fused):
                counted.append(self._replayed(scope, False))
            else:
                counted.append(self._replayed(scope, None))
        return counted

    @cached_property
    def recorded_scopes(self) -> Sequence[CountedScope]:
        """The final listing or, without one, the nodes that each super kernel kept."""
        return [each for each in map(self._counted, self._recorded or ()) if each.nodes]

    @cached_property
    def place_of_node(self) -> dict[int, int]:
        """For each node in one of `scopes`, that scope's position."""
        return {node: place for place, scope in enumerate(self.scopes) for node in scope.nodes}

    def recorded_reason(self, node: int) -> KernelReason | None:
        """Why the compiler's log has a kernel as unfusible."""
        return self._reasons.get(self.run.graph.nodes[node].id)

    @cached_property
    def _reasons(self) -> dict[int, KernelReason]:
        return {entry.node: entry for entry in self.record.kernel_reasons or ()}

    @property
    def _final(self) -> Sequence[RecordedScope] | None:
        return self.record.split.final if self.record.split else None

    @cached_property
    def _recorded(self) -> Sequence[RecordedScope] | None:
        if self._final is not None or self.record.super_kernels is None:
            return self._final
        kernels = self.record.super_kernels
        return [RecordedScope(kernel.scope_id, kernel.kept, "", None) for kernel in kernels]

    @property
    def _compiler_failed(self) -> bool:
        checks = self.verification.checks
        return self._final is None and any(check.name == "status" for check in checks)

    def _was_unrecoverable(self) -> bool:
        has_finished = self.record.kernel_reasons is not None or self._final is None
        statuses = (self._status(each.nodes) for each in self.recorded_scopes)
        return not has_finished and PostStatus.UNRECOVERABLE_FAIL in statuses

    def _status(self, nodes: Sequence[int]) -> PostStatus:
        return process(self.run.graph, self.run.rules, nodes).status

    def _indices(self, ids: Iterable[int]) -> tuple[int, ...]:
        index_of = self.run.graph.index_of
        return tuple(index_of[node_id] for node_id in ids if node_id in index_of)

    @property
    def _has_same_scopes(self) -> bool:
        checks = self.verification.checks
        return any(check.name == "scopes" and not check.difference for check in checks)

    @cached_property
    def _kernels(self) -> dict[int | None, SuperKernel]:
        return {kernel.scope_id: kernel for kernel in self.record.super_kernels or ()}

    def _replayed(
        self, scope: Scope, agrees: bool | None, scope_id: int | None = None
    ) -> CountedScope:
        reason, trigger = scope.break_reason.value, scope.break_info.trigger
        name = self._kernels[scope_id].name if scope_id in self._kernels else None
        return CountedScope(
            scope.nodes,
            reason,
            trigger,
            scope.is_fused,
            scope,
            agrees,
            scope_id,
            name,
            scope.launch,
        )

    def _counted(self, recorded: RecordedScope) -> CountedScope:
        run, kernel = self.run, self._kernels.get(recorded.scope_id)
        nodes = self._indices(recorded.nodes)
        ours = run.scopes[run.scope_of[nodes[0]]] if nodes and nodes[0] in run.scope_of else None
        if self._final is None:
            ours = ours if ours and ours.post and tuple(ours.post.kept) == nodes else None
            agrees = ours is not None
        else:
            ours = ours if ours and ours.nodes == nodes else None
            agrees = ours is not None and scope_difference(run, recorded, ours) is None
        is_fused = kernel is not None
        if self.record.super_kernels is None:
            is_fused = self._status(nodes) is PostStatus.SUCCESS
        trigger = None if recorded.trigger is None else run.graph.index_of.get(recorded.trigger)
        name = kernel.name if kernel else None
        reason = recorded_reason(run, recorded.reported)
        launch = self._shapes.get(recorded.scope_id)
        return CountedScope(
            nodes, reason, trigger, is_fused, ours, agrees, recorded.scope_id, name, launch
        )

    @cached_property
    def _shapes(self) -> dict[int, Shape]:
        return {
            scope_id: Shape(KernelType[kind], blocks)
            for scope_id, (kind, blocks) in self.record.shapes.items()
            if kind in KernelType.__members__
        }


def check_run(dump: Dump, settings: Settings, *, record: bool = False) -> CheckedRun:
    """Replay a dump, and check the replay. `record` keeps a trace of every step."""
    run = replay_dump(dump, settings, record=record)
    dump = as_compiled(dump, settings)
    return CheckedRun(dump, run, verify_run(run, dump))

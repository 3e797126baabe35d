"""The advisor's replays. Those of a large model run on other cores, a few steps ahead.

Working ahead changes neither a result nor the count of replays: a replay counts when the advisor
asks for it, and one that it never asks for is dropped.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from skviz.common.options import Settings, merge_settings
from skviz.errors import SkvizError
from skviz.superkernel.advice.region_diff import Outlines, outlines_of
from skviz.superkernel.advice.remedies import next_remedies
from skviz.superkernel.advice.remedy import Allowed, Remedy
from skviz.superkernel.advice.trial import SideEffects, count_of
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.causes.findings import group
from skviz.superkernel.compiler.run import Launches, Run
from skviz.superkernel.model.compiler_options import CompilerOptions
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.reasons import Reason
from skviz.superkernel.runs.what_if import replay_dump
from skviz.work.pool import Task, Workers
from skviz.work.shared import Shared

WORTHWHILE_NODES = 1500
"""With fewer, the whole advisor takes about as long as starting the workers."""
MOST_AHEAD = 8


class Request(NamedTuple):
    changes: Settings
    at_most: float = -1
    """With no more launches than this, the replay is also examined for what could follow it."""
    allowed: Allowed = frozenset()

    @property
    def key(self) -> object:
        """Edits keep their order; options have none."""
        return frozenset(self.changes.items())


class Outcome(NamedTuple):
    """All that the advisor keeps of a replay, so that it need not make it twice."""

    launches: Launches
    options: CompilerOptions
    regions: Outlines
    ruled_out: dict[int, Reason]
    """The ids of the kernels that the regions rule out."""
    unbuilt: set[int]
    """The ids of those that lack a build."""
    examined_for: Allowed | None = None
    next_remedies: Sequence[Remedy] = ()
    side_effects: SideEffects | None = None

    @classmethod
    def of(cls, run: Run) -> "Outcome":
        graph, reasons = run.graph, run.regions.reasons
        ruled_out = {graph.nodes[index].id: reasons[index] for index in graph.real_kernels(reasons)}
        unbuilt = {node.id for node in graph.nodes if node.lacks_a_build}
        return cls(run.launches, run.options, outlines_of(run), ruled_out, unbuilt)


class Replays:
    def __init__(self, dump: Dump, settings: Settings, run: Run) -> None:
        """`run` is the replay of `dump` under `settings`, which all changes build on."""
        self.count = 0
        self._dump, self._settings, self._options = dump, settings, run.options
        self._workers = _workers_for(dump)
        self._outcomes: dict[object, Outcome | None] = {}
        self._started: dict[object, Task[Outcome | None]] = {}

    def outcome(
        self, request: Request, upcoming: Iterable[Request] | None = None
    ) -> Outcome | None:
        """None if the changes are refused. `upcoming` is what will probably be asked for next.

        Without it, the work that has been started goes on.
        """
        while not self._is_known(request):
            if upcoming is None:
                self._start(request)
            else:
                # More than there are workers, so that none waits while a result is taken.
                others = (each for each in upcoming if each.key != request.key)
                unknown = (each for each in others if not self._is_known(each))
                self.work_on([request, *islice(unknown, min(self._workers.count, MOST_AHEAD))])
            self._outcomes[request.key] = self._started.pop(request.key).result()
            self.count += 1
        return self._outcomes[request.key]

    def run(self, changes: Settings) -> Run:
        """The whole replay, made in this process."""
        self.count += 1
        return replay_dump(self._dump, merge_settings(self._settings, changes))

    def stop(self) -> None:
        self.work_on([])

    def _is_known(self, request: Request) -> bool:
        if request.key not in self._outcomes:
            return False
        outcome = self._outcomes[request.key]
        if outcome is None or count_of(outcome.launches) > request.at_most:
            return True
        return outcome.examined_for == request.allowed

    def work_on(self, requests: Sequence[Request]) -> None:
        """Start these, and drop whatever else is waiting."""
        for key in self._started.keys() - {request.key for request in requests}:
            self._started.pop(key).cancel()
        for request in requests:
            self._start(request)

    def _start(self, request: Request) -> None:
        if request.key not in self._started:
            whole = request._replace(changes=merge_settings(self._settings, request.changes))
            self._started[request.key] = self._workers.start(_replay, self._shared, whole)

    @cached_property
    def _shared(self) -> Shared[Dump]:
        dump = self._dump
        if not self._workers.count:
            return Shared(dump)
        # A worker needs no record, once the rules and the task groups that it shows are known.
        nodes = tuple(dump.editable_nodes)
        return Shared(Dump(dump.model_id, self._options, dump.stream_ids, nodes))


def start_workers(dump: Dump) -> None:
    """They take as long to start as a large model takes to replay, so this is best done before."""
    workers = _workers_for(dump)
    for _ in range(min(workers.count, MOST_AHEAD)):
        workers.start(_import_this_module)


def _workers_for(dump: Dump) -> Workers:
    return Workers(is_worthwhile=len(dump.nodes) >= WORTHWHILE_NODES)


def _import_this_module() -> None:
    """A worker does, to find this function."""


def _replay(dump: Shared[Dump], request: Request) -> Outcome | None:
    try:
        run = replay_dump(dump.value, request.changes)
    except SkvizError:
        return None
    outcome = Outcome.of(run)
    if count_of(run.launches) > request.at_most:
        return outcome
    findings = group(Explanation(run).obstructions())
    return outcome._replace(
        examined_for=request.allowed,
        next_remedies=next_remedies(run, findings, request.allowed),
        side_effects=SideEffects.of(run),
    )

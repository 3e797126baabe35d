"""Replaying a simulated run on our own leaf timelines, and checking it against the record."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from skviz.pypto.cost_model.latency import ARCHITECTURES
from skviz.pypto.cost_model.scheduling import PROGRAM, SORT_TILE, schedule
from skviz.pypto.model.graph import Fault
from skviz.pypto.model.program import Function, Program
from skviz.pypto.model.task_record import HUB, NO_CORE, SimulatorConfig, TaskRecord
from skviz.pypto.tasks.dispatch import DISPATCH, QUEUES, Dispatch, LeafTiming, replay_dispatch
from skviz.text import tr
from skviz.work.progress import stage

MOST_CORES = 4096


class Verdict(str, Enum):
    MATCH = "match"
    MISMATCH = "mismatch"
    PARTLY_CHECKED = "partly_checked"
    """The replay was stopped early, and matched as far as it went."""
    NOT_REPLAYED = "not_replayed"


class Obstacle(Enum):
    """Why a run is not replayed."""

    MEASURED = "measured"
    FILES_MISSING = "files_missing"
    UNKNOWN_SETUP = "unknown_setup"
    NO_ESTIMATE = "no_estimate"


class Placed(NamedTuple):
    core: int
    start: int
    end: int


class Difference(NamedTuple):
    """A task that the replay puts elsewhere. None means that it never ran."""

    task: int
    recorded: Placed
    replayed: Placed | None

    @property
    def is_in_duration(self) -> bool:
        ours, theirs = self.replayed, self.recorded
        return ours is not None and ours.end - ours.start != theirs.end - theirs.start


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    obstacle: Obstacle | None = None
    dispatch: Dispatch | None = None
    compared: int = 0
    differing: int = 0
    """How many tasks differ. A mismatch without any is in the total alone."""
    first_difference: Difference | None = None

    @property
    def agrees(self) -> bool:
        return self.verdict in (Verdict.MATCH, Verdict.PARTLY_CHECKED)


def check_run(program: Program, record: TaskRecord, wanted: Collection[int] = ()) -> Check:
    """It compares the core, start and end of each task that has times, and the total.

    Given some `wanted` tasks, it goes only as far as those.
    """
    config = record.simulator
    if not record.is_simulated:
        return Check(Verdict.NOT_REPLAYED, Obstacle.MEASURED)
    if config is None or not program.functions:
        return Check(Verdict.NOT_REPLAYED, Obstacle.FILES_MISSING)
    if not _is_known(record, config):
        return Check(Verdict.NOT_REPLAYED, Obstacle.UNKNOWN_SETUP)
    with stage(tr("Replaying the dispatch")):
        leaves = {function.hash: function for function in reversed(program.functions)}
        hashes = [None if kind.core_type == HUB else kind.leaf_hash for kind in record.kinds]
        timings = {
            each: _timing(leaves.get(each), config) for each in set(hashes) if each is not None
        }
        if None in timings.values():
            return Check(Verdict.NOT_REPLAYED, Obstacle.NO_ESTIMATE)
        by_kind = [None if each is None else timings[each] for each in hashes]
        return _compare(record, replay_dispatch(record, config, by_kind, wanted))


def _is_known(record: TaskRecord, config: SimulatorConfig) -> bool:
    counts = (config.schedulers, config.cubes_each, config.vectors_each)
    return (
        min(*counts, config.poll_delay, config.resolve_delay, config.dispatch_delay) > 0
        and config.schedulers * (config.cubes_each + config.vectors_each) <= MOST_CORES
        and config.arch in ARCHITECTURES
        and all(kind.core_type in QUEUES for kind in record.kinds)
    )


def _timing(leaf: Function | None, config: SimulatorConfig) -> LeafTiming | None:
    if leaf is None:
        return None
    found = schedule(leaf, arch=config.arch, back_pressure=config.back_pressure)
    if isinstance(found, Fault):
        return None
    estimate = found.preferring(PROGRAM if config.program_order else SORT_TILE)
    if isinstance(estimate, Fault) or estimate.timeline.total_cycles is None:
        return None
    runs = estimate.timeline.runs.values()
    events = {cycle for run in runs for cycle in (run.start, run.end, run.end + 1)}
    return LeafTiming(leaf.hash, estimate.timeline.total_cycles, sorted(events))


def _compare(record: TaskRecord, dispatch: Dispatch) -> Check:
    numbers = [core.number for core in record.cores]
    tasks: Iterable[int] = range(len(record.ids))
    if dispatch.was_stopped:
        tasks = [task or 0 for rule, _, task, _ in dispatch.log if rule == DISPATCH]
    timed = [task for task in tasks if record.core_of[task] != NO_CORE]
    differences = []
    for task in timed:
        theirs = numbers[record.core_of[task]], record.starts[task], record.ends[task]
        ours = dispatch.core_of[task], dispatch.starts[task], dispatch.ends[task]
        if theirs != ours:
            replayed = None if ours[0] == NO_CORE else Placed(*ours)
            differences.append(Difference(task, Placed(*theirs), replayed))
    is_same_total = dispatch.total is not None and record.total in (None, dispatch.total)
    if not differences and dispatch.was_stopped:
        return Check(Verdict.PARTLY_CHECKED, None, dispatch, len(timed))
    if not differences and is_same_total:
        return Check(Verdict.MATCH, None, dispatch, len(timed))
    # A wrong duration explains all that follows it, so it is named before an earlier task.
    first = min(
        differences, key=lambda each: (not each.is_in_duration, each.recorded.start), default=None
    )
    return Check(Verdict.MISMATCH, None, dispatch, len(timed), len(differences), first)

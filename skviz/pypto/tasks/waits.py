"""Why each task started when it did, the critical path, and each core's idle time.

All of it follows from the dependencies and the times, so it holds for measured runs too.
A *task* here has times. Hubs, and tasks without times, only pass dependencies on.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from skviz.pypto.model.task_record import NO_CORE, Core, TaskRecord

NO_TASK = -1


class Cause(Enum):
    """What ended last before a task started."""

    INPUT = "input"
    BATCH = "batch"
    CORE = "core"
    START = "start"


class TaskWait(NamedTuple):
    task: int
    cause: Cause
    blocker: int | None
    gap: int
    """From the blocker's end to the task's start. On a device it can be slightly negative."""


class CoreUse(NamedTuple):
    """The four times add up to the span."""

    core: Core
    tasks: int
    busy: int
    idle_not_ready: int
    idle_ready: int
    idle_after: int


@dataclass(frozen=True)
class Waits:
    record: TaskRecord

    @cached_property
    def tasks(self) -> list[int]:
        return [task for task, core in enumerate(self.record.core_of) if core != NO_CORE]

    @cached_property
    def first_start(self) -> int:
        return min(map(self.record.starts.__getitem__, self.tasks))

    @cached_property
    def last_task(self) -> int:
        return self._last(self.tasks)

    @property
    def last_end(self) -> int:
        return self.record.ends[self.last_task]

    @property
    def span(self) -> int:
        return self.last_end - self.first_start

    def duration(self, task: int) -> int:
        return self.record.ends[task] - self.record.starts[task]

    @cached_property
    def by_core(self) -> list[list[int]]:
        """The tasks of each core of the record, by start."""
        lanes: list[list[int]] = [[] for _ in self.record.cores]
        core_of = self.record.core_of
        for task in self.tasks:
            lanes[core_of[task]].append(task)
        return [sorted(lane, key=self.record.starts.__getitem__) for lane in lanes]

    @cached_property
    def last_inputs(self) -> list[int]:
        """For each task or hub, the predecessor that ends last, looking through hubs."""
        ends, successors, core_of = self.record.ends, self.record.successors, self.record.core_of
        last = [NO_TASK] * len(ends)
        # Going from the last end to the first, whoever reaches a task first is its last input.
        senders = [task for task in self.tasks if successors[task]]
        for sender in sorted(senders, key=ends.__getitem__, reverse=True):
            pending = [sender]
            while pending:
                for task in successors[pending.pop()]:
                    if last[task] == NO_TASK:
                        last[task] = sender
                        if core_of[task] == NO_CORE:
                            pending.append(task)
        return last

    @cached_property
    def last_before_batch(self) -> dict[int, int]:
        """For each batch, the last task of all earlier ones."""
        found, last = {}, NO_TASK
        for batch, tasks in groupby(self.tasks, self.record.batches.__getitem__):
            found[batch] = last
            own = self._last(tasks)
            last = own if last == NO_TASK else self._last((last, own))
        return found

    @cached_property
    def previous_on_core(self) -> list[int]:
        previous = [NO_TASK] * len(self.record.ids)
        for lane in self.by_core:
            for before, task in pairwise(lane):
                previous[task] = before
        return previous

    def blockers(self, task: int) -> dict[Cause, int]:
        """Those that the task has, in the order that settles a tie."""
        found = {
            Cause.INPUT: self.last_inputs[task],
            Cause.BATCH: self.last_before_batch[self.record.batches[task]],
            Cause.CORE: self.previous_on_core[task],
        }
        return {cause: blocker for cause, blocker in found.items() if blocker != NO_TASK}

    def of(self, task: int) -> TaskWait:
        starts, ends = self.record.starts, self.record.ends
        blockers = self.blockers(task)
        if not blockers:
            return TaskWait(task, Cause.START, None, starts[task] - self.first_start)
        cause = max(blockers, key=lambda cause: ends[blockers[cause]])
        return TaskWait(task, cause, blockers[cause], starts[task] - ends[blockers[cause]])

    def ready_at(self, task: int) -> int:
        """When all that it depends on had ended, but no later than its start."""
        record = self.record
        needed = (each for cause, each in self.blockers(task).items() if cause is not Cause.CORE)
        ready = max(map(record.ends.__getitem__, needed), default=self.first_start)
        return min(ready, record.starts[task])

    @cached_property
    def critical_path(self) -> list[TaskWait]:
        """From first to last. Its durations and gaps add up to the span."""
        path: dict[int, TaskWait] = {}
        task: int | None = self.last_task
        while task is not None and task not in path:
            path[task] = wait = self.of(task)
            task = wait.blocker
        return list(reversed(path.values()))

    @cached_property
    def critical_gaps(self) -> int:
        return sum(wait.gap for wait in self.critical_path)

    @cached_property
    def critical_running(self) -> int:
        return sum(self.duration(wait.task) for wait in self.critical_path)

    @property
    def cores(self) -> list[CoreUse]:
        """Those that have a task."""
        return self._totals[0]

    @property
    def causes(self) -> dict[Cause, int]:
        """How many tasks have each cause."""
        return self._totals[1]

    @cached_property
    def _totals(self) -> tuple[list[CoreUse], dict[Cause, int]]:
        causes = [0] * len(Cause)
        lanes = zip(self.record.cores, self.by_core, strict=True)
        cores = [self._use(core, lane, causes) for core, lane in lanes if lane]
        return cores, {cause: count for cause, count in zip(Cause, causes, strict=True) if count}

    def _use(self, core: Core, lane: Sequence[int], causes: list[int]) -> CoreUse:
        """One core's times. It also counts `causes` as `of` gives them, at a tenth of its cost."""
        starts, batches, inputs = self.record.starts, self.record.batches, self.last_inputs
        ends, batch_ends, never = self._ends, self._batch_ends, self._ends[NO_TASK]
        busy = not_ready = idle_ready = 0
        core_end, free = never, self.first_start
        for task in lane:
            start, input_end, batch_end = (
                starts[task],
                ends[inputs[task]],
                batch_ends[batches[task]],
            )
            ready, cause = (input_end, 0) if input_end >= batch_end else (batch_end, 1)
            causes[2 if core_end > ready else 3 if ready == never else cause] += 1
            if ready > start:
                ready = start
            if ready > free:
                not_ready += ready - free
                free = ready
            idle_ready += start - free
            core_end = free = ends[task]
            busy += free - start
        return CoreUse(core, len(lane), busy, not_ready, idle_ready, self.last_end - free)

    @cached_property
    def _ends(self) -> tuple[int, ...]:
        """With one more entry, so that `NO_TASK` ends before anything starts."""
        return (*self.record.ends, self.first_start - 1)

    @cached_property
    def _batch_ends(self) -> dict[int, int]:
        return {batch: self._ends[task] for batch, task in self.last_before_batch.items()}

    def _last(self, tasks: Iterable[int]) -> int:
        """The one with the latest end and, among equals, the first given."""
        return max(tasks, key=self.record.ends.__getitem__)

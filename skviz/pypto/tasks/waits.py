"""Why each task started when it did, the critical path, and each core's idle time.

All of it follows from the dependencies and the times, so it holds for measured runs too.
A *task* here has times. Hubs, and tasks without times, only pass dependencies on.
"""

from collections.abc import Iterable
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
        return min(self.record.starts[lane[0]] for lane in self.by_core if lane)

    @cached_property
    def last_task(self) -> int:
        return self._last(self._last_of_batch.values())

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
        for batch, own in self._last_of_batch.items():
            found[batch] = last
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
        """It counts causes as `of` gives them, at a tenth of its cost."""
        record, first_start = self.record, self.first_start
        ends, batch_ends, never = self._ends, self._batch_ends, self._ends[NO_TASK]
        causes = [0] * len(Cause)
        not_ready, idle_ready = [0] * len(record.cores), [0] * len(record.cores)
        # Going through the columns in order, and not core by core, suits the processor's cache.
        columns = (record.starts, record.batches, self.last_inputs, self.previous_on_core)
        for core, start, batch, last_input, previous in zip(record.core_of, *columns, strict=True):
            if core == NO_CORE:
                continue
            input_end, batch_end, core_end = ends[last_input], batch_ends[batch], ends[previous]
            ready, cause = (input_end, 0) if input_end >= batch_end else (batch_end, 1)
            causes[2 if core_end > ready else 3 if ready == never else cause] += 1
            free = first_start if previous == NO_TASK else core_end
            if ready > start:
                ready = start
            if ready > free:
                not_ready[core] += ready - free
                free = ready
            idle_ready[core] += start - free
        each_core = zip(record.cores, self.by_core, not_ready, idle_ready, strict=True)
        cores = [self._use(core, lane, *idle) for core, lane, *idle in each_core if lane]
        return cores, {cause: count for cause, count in zip(Cause, causes, strict=True) if count}

    def _use(self, core: Core, lane: list[int], not_ready: int, idle_ready: int) -> CoreUse:
        after = self.last_end - self.record.ends[lane[-1]]
        busy = self.span - not_ready - idle_ready - after
        return CoreUse(core, len(lane), busy, not_ready, idle_ready, after)

    @cached_property
    def _last_of_batch(self) -> dict[int, int]:
        batches = groupby(self.tasks, self.record.batches.__getitem__)
        return {batch: self._last(tasks) for batch, tasks in batches}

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

"""The replay of the simulator's dispatch: which core takes which task, and when.

Each scheduler owns some cores, and takes turns between *polling* them for tasks that have ended
and *dispatching* tasks from the shared ready queues. It *resolves* each task that it finds ended:
a successor whose last dependency that was becomes *pending*, is *released* after a delay, and then
joins a ready queue. This is not the scheduler of a device.
"""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import chain, groupby
from typing import Any, NamedTuple

from skviz.pypto.model.task_record import CUBE, HUB, NO_CORE, VECTOR, SimulatorConfig, TaskRecord
from skviz.pypto.tasks.visits import NEVER, Visits

FIRST_STEP = 542
QUEUES = (CUBE, VECTOR, HUB)

# The rules of the log, each with its facts.
OPEN = "BATCH_OPENS"  # the batch, and its tasks that have no predecessor
READY = "READY"  # a `Release`
DISPATCH = "DISPATCH"  # the scheduler, and how many tasks stay in the queue
POLL = "POLL_FINDS_ENDED"  # the scheduler, and the successors that become pending
PASS_HUB = "HUB_RESOLVED"  # the same

Entry = tuple[str, int, int | None, Any]
"""A line of the log: the rule, the cycle, the task and the facts."""
Release = tuple[int, int, int]
"""The predecessor that was resolved last, the cycle of that step, and the delay within it."""


class LeafTiming(NamedTuple):
    """What the dispatch needs to know of a leaf."""

    hash: str
    cycles: int
    inner_events: Sequence[int]
    """The cycles after its start that the simulator visits, the first time that it runs it."""


@dataclass(frozen=True)
class Dispatch:
    core_of: list[int] = field(repr=False)
    """By task: the core's number, or `NO_CORE`."""
    starts: list[int] = field(repr=False)
    ends: list[int] = field(repr=False)
    total: int | None
    """None if it was stopped early, or if some tasks wait for one another in a circle."""
    was_stopped: bool
    log: list[Entry] = field(repr=False)


@dataclass(slots=True, eq=False)
class _Scheduler:
    number: int
    cores: list[tuple[int, deque[int]]]
    """Each with the ready queue of its type."""
    poll_end: int = 0
    wakes_at: int = 0
    is_asleep: bool = False
    """It asked for no step, and so acts in the next one that something else causes."""
    pending: deque[tuple[int, int, Release]] = field(default_factory=deque)
    """The cycle at which each is due, less `lag`, and the task."""
    released: deque[tuple[int, int, Release]] = field(default_factory=deque)
    lag: int = 0
    """The cycles that its clock has lost."""


def replay_dispatch(
    record: TaskRecord,
    config: SimulatorConfig,
    timings: Sequence[LeafTiming | None],
    wanted: Collection[int] = (),
) -> Dispatch:
    """`timings` has an entry for each kind of task, which is None for hubs.

    Given some `wanted` tasks, it stops once those are resolved.
    """
    return _Simulator(record, config, timings).run(wanted)


class _Simulator:
    def __init__(
        self, record: TaskRecord, config: SimulatorConfig, timings: Sequence[LeafTiming | None]
    ) -> None:
        count = len(record.ids)
        self.record, self.config, self.timings = record, config, timings
        self.queues: dict[str, deque[int]] = {name: deque() for name in QUEUES}
        self.queue_of_kind = [self.queues[kind.core_type] for kind in record.kinds]
        self.schedulers = [self._scheduler(number) for number in range(config.schedulers)]
        cores = config.schedulers * (config.cubes_each + config.vectors_each)
        self.held: list[int | None] = [None] * cores
        self.unmet = [0] * count
        for task in chain.from_iterable(record.successors):
            self.unmet[task] += 1
        self.batches = groupby(range(count), record.batches.__getitem__)
        self.unopened, self.open = count, 0
        self.under_way = 0
        """The open tasks that wait for no other."""
        self.in_transit = 0
        """Those of them that are pending or released."""
        self.asleep = 0
        self.unresolved: set[int] = set()
        self.core_of, self.starts, self.ends = [NO_CORE] * count, [0] * count, [0] * count
        self.log: list[Entry] = []

        self.now, self.last_step = FIRST_STEP, 0
        self.visits = Visits()
        self.asked_once = NEVER
        """A poll's request for a step, which is forgotten if any step comes before it."""
        self.first_ends: dict[str, int] = {}
        self.maybe_first: list[tuple[int, int]] = []
        """By start, the tasks that may start before any other of their leaf has ended."""

    def _scheduler(self, number: int) -> _Scheduler:
        cubes, vectors = self.config.cubes_each, self.config.vectors_each
        first_vector = self.config.schedulers * cubes + number * vectors
        cores = [(number * cubes + each, self.queues[CUBE]) for each in range(cubes)]
        cores += [(first_vector + each, self.queues[VECTOR]) for each in range(vectors)]
        return _Scheduler(number, cores)

    def run(self, wanted: Collection[int]) -> Dispatch:
        self.unresolved.update(wanted)
        while True:
            asked = self._step()
            if not self.under_way and (self.open or not self.unopened):
                total = None if self.open else self.now
                return Dispatch(self.core_of, self.starts, self.ends, total, False, self.log)
            if wanted and not self.unresolved:
                return Dispatch(self.core_of, self.starts, self.ends, None, True, self.log)
            self.last_step, self.now = self.now, self._next_step(asked)

    def _step(self) -> int:
        """Returns the earliest cycle that a scheduler asks for."""
        now, asked = self.now, NEVER
        for scheduler in self.schedulers if self.in_transit else ():
            if scheduler.released:
                self.in_transit -= 1
                _, task, release = scheduler.released.popleft()
                self.queue_of_kind[self.record.kind_of[task]].append(task)
                self.log.append((READY, now, task, release))
        if not self.open:
            self._open_batch()
        for scheduler in self.schedulers:
            if scheduler.wakes_at <= now:
                self._act(scheduler)
                if scheduler.is_asleep:
                    continue
                if not self.open:
                    return min(asked, scheduler.wakes_at)
            if scheduler.wakes_at < asked:
                asked = scheduler.wakes_at
        return asked

    def _next_step(self, asked: int) -> int:
        """Release what is due, and find the next visit that can change anything."""
        now = self.now
        matters_from = NEVER if self.open else now + 1
        for scheduler in self.schedulers if self.in_transit or self.asleep else ():
            pending = scheduler.pending
            while pending and pending[0][0] + scheduler.lag <= now:
                scheduler.released.append(pending.popleft())
            if scheduler.released or scheduler.is_asleep:
                matters_from = now + 1
            elif pending:
                matters_from = min(matters_from, pending[0][0] + scheduler.lag)
        while self.maybe_first and self.maybe_first[0][0] <= now:
            self._visit_inside(heappop(self.maybe_first)[1])
        if self.maybe_first:
            asked = min(asked, self.maybe_first[0][0])
        if self.asked_once != NEVER:
            self.visits.forget_until(now)
            if self.asked_once < min(asked, self.visits.first_from(now + 1)):
                self.visits.add([self.asked_once])
            self.asked_once = NEVER
        return min(asked, self.visits.first_from(matters_from)) if matters_from < asked else asked

    def _open_batch(self) -> None:
        batch, members = next(self.batches)
        tasks = list(members)
        first = [task for task in tasks if not self.unmet[task]]
        for task in first:
            self.queue_of_kind[self.record.kind_of[task]].append(task)
        self.open, self.under_way = len(tasks), len(first)
        self.unopened -= len(tasks)
        self.log.append((OPEN, self.now, None, (batch, first)))

    def _act(self, scheduler: _Scheduler) -> None:
        if scheduler.is_asleep:
            scheduler.is_asleep = False
            self.asleep -= 1
        if self.now > scheduler.poll_end:
            self._poll(scheduler)
            return
        for core, _ in scheduler.cores:
            if self.held[core] is None:
                self._dispatch(scheduler)
                return
        scheduler.wakes_at = self.now + 1
        if all(self.ends[self.held[core] or 0] >= self.now for core, _ in scheduler.cores):
            scheduler.is_asleep = True
            self.asleep += 1

    def _poll(self, scheduler: _Scheduler) -> None:
        now, held, ends, delay = self.now, self.held, self.ends, self.config.poll_delay
        due: list[tuple[int, Release]] = []
        offset = 0
        for core, _ in scheduler.cores:
            offset += delay
            task = held[core]
            if task is not None and ends[task] < now:
                held[core] = None
                offset = self._resolve(scheduler, POLL, task, offset, due)
                if now + offset < self.asked_once:
                    self.asked_once = now + offset
        scheduler.poll_end = scheduler.wakes_at = now + offset
        if due:
            self._make_pending(scheduler, due)

    def _dispatch(self, scheduler: _Scheduler) -> None:
        hubs = self.queues[HUB]
        if hubs:
            due: list[tuple[int, Release]] = []
            while hubs:
                self._resolve(scheduler, PASS_HUB, hubs.popleft(), 0, due)
            if due:
                self._make_pending(scheduler, due)
        now, held, delay = self.now, self.held, self.config.dispatch_delay
        busy_until = now
        for core, queue in scheduler.cores:
            if queue and held[core] is None:
                busy_until += delay
                held[core] = task = queue.popleft()
                self._start(task, core, busy_until + 1)
                self.log.append((DISPATCH, now, task, (scheduler.number, len(queue))))
        scheduler.wakes_at = max(busy_until, now + 1)

    def _start(self, task: int, core: int, start: int) -> None:
        timing = self.timings[self.record.kind_of[task]]
        assert timing is not None
        end = start + timing.cycles
        self.core_of[task], self.starts[task], self.ends[task] = core, start, end
        self.visits.add((start - 1, start, end, end + 1))
        first_end = self.first_ends.get(timing.hash, NEVER)
        if first_end >= start:
            self.first_ends[timing.hash] = min(first_end, end)
            heappush(self.maybe_first, (start, task))

    def _visit_inside(self, task: int) -> None:
        """Until a leaf has ended once, the simulator follows each of its ops."""
        timing, start = self.timings[self.record.kind_of[task]], self.starts[task]
        if timing and self.first_ends[timing.hash] >= start:
            self.visits.add([start + cycle for cycle in timing.inner_events])

    def _resolve(
        self,
        scheduler: _Scheduler,
        rule: str,
        task: int,
        offset: int,
        due: list[tuple[int, Release]],
    ) -> int:
        """Add the successors that wait for nothing more to `due`, and return the grown offset."""
        freed = []
        for successor in self.record.successors[task]:
            offset += self.config.resolve_delay
            self.unmet[successor] -= 1
            if not self.unmet[successor]:
                freed.append(successor)
                due.append((successor, (task, self.now, offset)))
        self.open -= 1
        self.unresolved.discard(task)
        self.under_way += len(freed) - 1
        self.log.append((rule, self.now, task, (scheduler.number, freed)))
        return offset

    def _make_pending(self, scheduler: _Scheduler, due: list[tuple[int, Release]]) -> None:
        if scheduler.pending:
            # Its clock misses the time since the previous visit, which delays all that is pending.
            scheduler.lag += self.now - max(self.last_step, self.visits.last_before(self.now))
        self.in_transit += len(due)
        for task, release in due:
            scheduler.pending.append((self.now + release[2] - scheduler.lag, task, release))

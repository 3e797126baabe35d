"""A long run in parts. One part is drawn and stepped through; the figures are of the whole."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from skviz.pypto.model.task_record import NO_CORE
from skviz.pypto.tasks.check import Check, check_run
from skviz.pypto.tasks.run import KernelRun
from skviz.pypto.tasks.waits import NO_TASK
from skviz.views.scene import NODE

PART_TASKS = 1000
"""A run of up to twice as many has one part."""


@dataclass(frozen=True)
class Parts:
    run: KernelRun

    @cached_property
    def order(self) -> list[int]:
        """Tasks and hubs by batch, and then by time. A hub follows its last input."""
        record, inputs = self.run.record, self.run.waits.last_inputs
        times = list(record.starts)
        if len(self.run.waits.tasks) < len(times):
            for task, core in enumerate(record.core_of):
                if core == NO_CORE:
                    times[task] = -1 if inputs[task] == NO_TASK else record.ends[inputs[task]]
        by_time = sorted(range(len(times)), key=times.__getitem__)
        return sorted(by_time, key=record.batches.__getitem__)

    @cached_property
    def bounds(self) -> list[int]:
        """Where in `order` each part begins, and then the end. A part prefers whole batches."""
        batches = self.run.record.batches
        bounds = [0]
        while len(batches) - bounds[-1] > (2 * PART_TASKS if len(bounds) == 1 else PART_TASKS):
            limit = bounds[-1] + PART_TASKS
            batch_start = bisect_left(batches, batches[limit])
            bounds.append(batch_start if batch_start > limit - PART_TASKS // 2 else limit)
        return [*bounds, len(batches)]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def tasks(self, part: int) -> Sequence[int]:
        """Parts count from 1."""
        return self.order[self.bounds[part - 1] : self.bounds[part]]

    def part_of(self, task: int) -> int:
        batches, batch = self.run.record.batches, self.run.record.batches[task]
        first = bisect_right(self.bounds, bisect_left(batches, batch))
        if self.bounds[first] >= bisect_right(batches, batch):
            return first
        return bisect_right(self.bounds, self._places[task])

    @cached_property
    def _places(self) -> dict[int, int]:
        return dict(zip(self.order, range(len(self.order)), strict=True))


@dataclass(frozen=True)
class Part:
    """The tasks that are shown. A *node* is a position among them."""

    parts: Parts
    number: int

    @property
    def run(self) -> KernelRun:
        return self.parts.run

    @cached_property
    def tasks(self) -> Sequence[int]:
        return self.parts.tasks(self.number)

    @cached_property
    def timed(self) -> list[int]:
        return [task for task in self.tasks if self.run.record.core_of[task] != NO_CORE]

    @cached_property
    def nodes(self) -> dict[int, int]:
        """By task."""
        return {task: node for node, task in enumerate(self.tasks)}

    @cached_property
    def check(self) -> Check:
        """A long run opens sooner if the replay goes only as far as its first part."""
        if self.number == 1 and len(self.parts) > 1:
            return check_run(self.run.program, self.run.record, self.tasks)
        return self.run.check

    @cached_property
    def critical(self) -> set[int]:
        if not self.run.record.has_dependencies:
            return set()
        return {wait.task for wait in self.run.waits.critical_path}

    def key(self, task: int) -> str:
        record = self.run.record
        return f"task{record.batches[task]}.{record.ids[task]}"

    def link_to(self, task: int) -> dict[str, Any]:
        if task in self.nodes:
            return {"node": self.nodes[task]}
        return {
            "set": {"part": self.parts.part_of(task)},
            "select": NODE + self.key(task),
            "step": -1,
        }

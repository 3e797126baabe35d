"""One run of a whole kernel, with all that follows from its record."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nsmallest

from skviz.common.html_form import HasHtmlForm
from skviz.common.trace import Trace
from skviz.errors import InputError
from skviz.pypto.model.program import Program
from skviz.pypto.model.task_record import HUB, NO_CORE, TaskRecord
from skviz.pypto.tasks.check import Check, Verdict, check_run
from skviz.pypto.tasks.idleness import Idleness, idleness
from skviz.pypto.tasks.leaves import LeafUse, leaf_uses
from skviz.pypto.tasks.steps import trace_of
from skviz.pypto.tasks.waits import Waits
from skviz.text import msg, tr

LONG_RUN_TASKS, FIRST_TASKS = 20_000, 1000

WHICH_FILES = msg(
    "A simulation writes dyn_topo.txt and CostModelSimulationOutput/ beside program.json, and a "
    "device run with runtime_debug_mode=1 writes dyn_topo.txt and tilefwk_L1_prof_data.json."
)


@dataclass(frozen=True, eq=False)
class KernelRun(HasHtmlForm):
    """Each part is worked out when it is first asked for. A task is a position in `record`."""

    program: Program = field(repr=False)
    record: TaskRecord = field(repr=False)

    @cached_property
    def waits(self) -> Waits:
        return Waits(self.record)

    @cached_property
    def leaves(self) -> list[LeafUse]:
        return leaf_uses(self.program, self.waits)

    @cached_property
    def idleness(self) -> Idleness:
        return idleness(self.waits)

    @cached_property
    def check(self) -> Check:
        return check_run(self.program, self.record)

    @cached_property
    def quick_check(self) -> Check:
        """The same, but only of the first tasks of a long run: replaying all takes a second."""
        tasks = self.waits.tasks
        if len(tasks) <= LONG_RUN_TASKS or self.record.simulator is None:
            return self.check
        first = nsmallest(FIRST_TASKS, tasks, key=self.record.starts.__getitem__)
        return check_run(self.program, self.record, first)

    @property
    def verdict(self) -> Verdict:
        return self.check.verdict

    @property
    def total(self) -> int | None:
        return self.record.total

    @property
    def time(self) -> int:
        """The simulator's total or, without one, the span from the first start to the last end."""
        return self.waits.span if self.total is None else self.total

    @property
    def origin(self) -> int:
        """What is shown as time 0. A device's counter has been running since long before."""
        return 0 if self.record.is_simulated else self.waits.first_start

    @cached_property
    def batches(self) -> int:
        return len(self.waits.last_before_batch)

    @cached_property
    def missing(self) -> int:
        """How many tasks have no times, and are not known to be hubs."""
        record = self.record
        if len(self.waits.tasks) == len(record.ids):
            return 0
        pairs = zip(record.kind_of, record.core_of, strict=True)
        untimed = Counter(kind for kind, core in pairs if core == NO_CORE)
        return sum(count for kind, count in untimed.items() if record.kinds[kind].core_type != HUB)

    @cached_property
    def trace(self) -> Trace:
        return trace_of(self.waits, self.check, range(len(self.record.ids)))

    def leaf_of(self, task: int) -> LeafUse | None:
        """None for a task without times."""
        core = self.record.core_of[task]
        if core == NO_CORE:
            return None
        return self._leaf_by_kind[self.record.kind_of[task], self.record.cores[core].type]

    @cached_property
    def _leaf_by_kind(self) -> dict[tuple[int, str], LeafUse]:
        return {(kind, use.core_type): use for use in self.leaves for kind in use.kinds}


def kernel_run(program: Program) -> KernelRun:
    """The run that was read with the program. Having none, or a faulty one, is refused."""
    if program.run is None:
        raise InputError(program.run_fault or tr("it has no times of tasks. {0}", tr(WHICH_FILES)))
    return KernelRun(program, program.run)

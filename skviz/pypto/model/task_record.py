"""The tasks of one run of a kernel, as its files record them. Sessions store it as it is.

A run can have 100,000 tasks, so each fact is a column, indexed by task. Tasks are in the order of
their keys: by batch, and then by id.
"""

from itertools import chain
from typing import Literal

from msgspec import Struct

from skviz.text import tr

NO_CORE = -1
CUBE, VECTOR, HUB = "AIC", "AIV", "HUB"

Unit = Literal["cycles", "ticks", "nanoseconds"]


class Core(Struct, frozen=True):
    number: int
    type: str

    @property
    def name(self) -> str:
        return f"{self.type} {self.number}"


class TaskKind(Struct, frozen=True, omit_defaults=True):
    """What the tasks of one call in a loop body share. Empty text is unknown."""

    leaf_hash: str = ""
    leaf_name: str = ""
    core_type: str = ""
    label: str = ""


class SimulatorConfig(Struct, frozen=True, omit_defaults=True):
    """The simulator's settings. The defaults are PyPTO's, and the delays are in cycles."""

    schedulers: int = 6
    cubes_each: int = 4
    vectors_each: int = 8
    poll_delay: int = 240
    resolve_delay: int = 390
    dispatch_delay: int = 200
    arch: str = "A2A3"
    program_order: bool = True
    back_pressure: bool = False


class TaskRecord(Struct, frozen=True, omit_defaults=True):
    unit: Unit
    """Cycles are simulated, and the others measured."""
    cores: tuple[Core, ...]
    kinds: tuple[TaskKind, ...]
    batches: tuple[int, ...]
    ids: tuple[int, ...]
    kind_of: tuple[int, ...]
    core_of: tuple[int, ...]
    """A position in `cores`. It is `NO_CORE` for a hub, and for a task without times."""
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    successors: tuple[tuple[int, ...], ...]
    """In file order, with repeats."""
    has_dependencies: bool = True
    total: int | None = None
    """The simulator's own, which includes its start and its last poll."""
    simulator: SimulatorConfig | None = None
    """Set if the files say enough to replay the dispatch."""
    splits_mixed_leaves: bool = False

    def __post_init__(self) -> None:
        count = len(self.ids)
        columns = (self.batches, self.kind_of, self.core_of, self.starts, self.ends)
        is_whole = all(len(column) == count for column in (*columns, self.successors)) and (
            _within(self.kind_of, 0, len(self.kinds))
            and _within(self.core_of, NO_CORE, len(self.cores))
            and _within(tuple(chain.from_iterable(self.successors)), 0, count)
            and max(self.core_of, default=NO_CORE) != NO_CORE
        )
        if not is_whole:
            raise ValueError(tr("the columns of its tasks do not agree"))

    @property
    def is_simulated(self) -> bool:
        return self.unit == "cycles"


def _within(values: tuple[int, ...], low: int, high: int) -> bool:
    return not values or (low <= min(values) and max(values) < high)

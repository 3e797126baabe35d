"""The compiler options that change a decision."""

from enum import Enum

from msgspec import Struct

from skviz.superkernel.cores import Cores

PAIRED_VALUE_TASKS = 1
UNPAIRED_VALUE_WAITS = 2
"""The bits of `value_breaker_bypass`."""


class Heap(str, Enum):
    ID = "id"
    CUSTOM = "custom"


class Options(Struct, frozen=True):
    """As a dump records them. Each field is also a setting of that name."""

    rules: str = "2026.07"
    heap: Heap = Heap.ID
    task_breaker_bypass: bool = False
    value_breaker_bypass: int = 0
    per_op: bool = False
    cube_cores: int | None = None
    vector_cores: int | None = None

    @property
    def device(self) -> Cores | None:
        if self.cube_cores is None or self.vector_cores is None:
            return None
        return Cores(self.cube_cores, self.vector_cores)

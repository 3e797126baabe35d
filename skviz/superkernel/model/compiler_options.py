"""The compiler's options: those that change a decision, and the defaults of the others."""

from collections.abc import Mapping
from enum import Enum

from msgspec import Struct

from skviz.superkernel.model.cores import Cores

PAIRED_VALUE_TASKS = 1
UNPAIRED_VALUE_WAITS = 2
"""The bits of `value_breaker_bypass`."""

STRATEGIES = "aggressive_opt_strategies"
INNER = "inner_options"
"""The two groups among a dump's options. The inner ones are set from the chip."""

DECIDING = {
    "auto_op_parallel": "heap",
    f"{STRATEGIES}.taskBreakerBypass": "task_breaker_bypass",
    f"{STRATEGIES}.valueBreakerBypass": "value_breaker_bypass",
    "debug_per_op_max_core_num": "per_op",
}
"""The recorded options that change a decision, each with its field of `CompilerOptions`."""

_DEFAULTS = {"preload_code": "1", "split_mode": "4", "stream_fusion": "1"}
_UNSET = ("0", "false", "null", "[]", "{}", '""')


class Heap(str, Enum):
    ID = "id"
    CUSTOM = "custom"


class CompilerOptions(Struct, frozen=True):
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


def other_options_set(recorded: Mapping[str, str]) -> dict[str, str]:
    """Those that the user moved from their defaults, apart from the fields of `CompilerOptions`.

    >>> other_options_set({"split_mode": "4", "early_start": "1", "auto_op_parallel": "1"})
    {'early_start': '1'}
    """
    return {
        name: value
        for name, value in recorded.items()
        if name not in DECIDING and not name.startswith(INNER) and not _is_default(name, value)
    }


def _is_default(name: str, value: str) -> bool:
    return value == _DEFAULTS[name] if name in _DEFAULTS else value in _UNSET


def debug_options_on(recorded: Mapping[str, str], per_op: bool) -> list[str]:
    """Those that add work on the device. Per-op mode turns the cross-core check on by itself."""
    is_implied = recorded.get("debug_per_op_max_core_num") == "1"
    names = ["debug_sync_all", "debug_op_exec_trace"]
    names += [] if is_implied else ["debug_cross_core_sync_check"]
    are_on = [name for name in names if recorded.get(name) == "1"]
    return [*are_on, "debug_per_op_max_core_num"] if per_op else are_on

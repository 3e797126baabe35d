"""What a user can set for a replay. Whatever is not set is as the dump recorded it."""

from skviz.common.options import Kind, Option
from skviz.superkernel.compiler.rules import RULE_SETS
from skviz.superkernel.model.compiler_options import Heap
from skviz.text import msg

MAX_CORES = 2**16

OPTIONS = (
    Option(
        "cube_cores",
        Kind.NUMBER,
        msg("the device's cube cores"),
        most=MAX_CORES,
        label=msg("Cube cores"),
    ),
    Option(
        "vector_cores",
        Kind.NUMBER,
        msg("the device's vector cores"),
        most=MAX_CORES,
        label=msg("Vector cores"),
    ),
    Option(
        "heap",
        Kind.TEXT,
        msg("pick by lowest id, or overlap cube and vector work (auto_op_parallel)"),
        choices=tuple(heap.value for heap in Heap),
    ),
    Option(
        "task_breaker_bypass", Kind.SWITCH, msg("let a scope reach across copies on side streams")
    ),
    Option(
        "value_breaker_bypass",
        Kind.NUMBER,
        msg("1 fuses paired value tasks, 2 unpaired value waits, 3 both"),
    ),
    Option("per_op", Kind.SWITCH, msg("one scope a kernel (debug_per_op_max_core_num)")),
    Option("rules", Kind.TEXT, msg("the compiler's rule set"), choices=tuple(RULE_SETS)),
    Option(
        "edit",
        Kind.LIST,
        msg(
            "change the graph first; repeatable. fusible:NODES, unfusible:NODES, rebuild:NODES, "
            "task-group:NODES, blocks:NODES=N, schedule-mode:NODES=on|off, "
            "scale-up:NODES=on|off, internal:NODES, reset:NODES, pick:NODES, region:NODES=NAME, "
            "exclude:NODES, move-begin:REGION=ID, move-end:REGION=ID, widen:REGIONS, "
            "rename:REGIONS=NAME, inherit:REGIONS, remove:REGIONS. NODES are ids (3,7-9) or a "
            "kernel name; REGIONS are a name, `unnamed` or the ids of begin markers; * in a name "
            "is any text"
        ),
    ),
)

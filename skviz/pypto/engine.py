"""PyPTO as the rest of skviz sees it."""

from skviz.common.engine import Engine
from skviz.common.options import Kind, Option
from skviz.pypto.compare import compare
from skviz.pypto.cost_model.latency import ARCHITECTURES
from skviz.pypto.cost_model.scheduling import ORDERS
from skviz.pypto.format_1 import as_format_1
from skviz.pypto.model.program import Program
from skviz.pypto.readers.programs import find_programs, kernel_name
from skviz.pypto.symbols.rules import RULE_SETS
from skviz.text import msg

FUNCTION = Option(
    "function",
    Kind.TEXT,
    msg("only this function: its name, its end (leaf1_9) or hash"),
    selects=True,
)
ORDER = Option(
    "order", Kind.TEXT, msg("the order in which tiles get memory (default: program)"), ORDERS
)
ARCH = Option("arch", Kind.TEXT, msg("whose latencies to use (default: A2A3)"), ARCHITECTURES)
BACK_PRESSURE = Option(
    "back_pressure", Kind.SWITCH, msg("make tiles wait while their buffer is full")
)
MAIN_BLOCK = Option("main_block", Kind.SWITCH, msg("name the kernel for full tiles (*_main.cpp)"))
RULES = Option(
    "rules", Kind.TEXT, msg("the code generator's revision (default: detected)"), RULE_SETS
)

ENGINE = Engine(
    name="pypto",
    title="PyPTO",
    command="tiles",
    options=(FUNCTION, ORDER, ARCH, BACK_PRESSURE, MAIN_BLOCK, RULES),
    dump_type=Program,
    file_pattern=r"\.json(\.gz)?$",
    find=find_programs,
    caption=kernel_name,
    compare=compare,
    as_format_1=as_format_1,
)

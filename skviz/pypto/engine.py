"""PyPTO as the rest of skviz sees it."""

from skviz.common.engine import Engine
from skviz.common.on_demand import on_demand
from skviz.common.options import Kind, Option
from skviz.pypto.cost_model.latency import ARCHITECTURES
from skviz.pypto.cost_model.scheduling import ORDERS
from skviz.pypto.model.chips import CHIPS
from skviz.pypto.model.program import Program
from skviz.pypto.readers.outputs import FILE_PATTERN, find_programs
from skviz.pypto.readers.programs import kernel_name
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
CHIP = Option(
    "chip", Kind.TEXT, msg("whose on-chip memories to use (default: inferred)"), tuple(CHIPS)
)
VIEW = Option(
    "view",
    Kind.TEXT,
    msg("the whole kernel (the default, given a run) or its slowest leaf"),
    ("kernel", "leaf"),
    selects=True,
)
PART = Option(
    "part", Kind.NUMBER, msg("which part of a long run to step through"), least=1, selects=True
)
COLOUR = Option(
    "colour",
    Kind.TEXT,
    msg("what gives a task its colour (default: leaf)"),
    ("leaf", "label"),
    selects=True,
)

ENGINE = Engine(
    name="pypto",
    title="PyPTO",
    command="tiles",
    options=(FUNCTION, ORDER, ARCH, BACK_PRESSURE, MAIN_BLOCK, RULES, CHIP, VIEW, PART, COLOUR),
    dump_type=Program,
    file_pattern=FILE_PATTERN,
    find=find_programs,
    caption=kernel_name,
    compare=on_demand("skviz.pypto.comparison.programs:compare"),
    rank=on_demand("skviz.pypto.comparison.ranking:rank"),
    as_format_1=on_demand("skviz.pypto.format_1:as_format_1"),
)

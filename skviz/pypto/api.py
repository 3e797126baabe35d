"""What `skviz.pypto` exports."""

from skviz.discovery import find_entry
from skviz.inputs.sources import StrPath
from skviz.pypto.cost_model.scheduling import Estimate, Schedule, schedule
from skviz.pypto.cost_model.timeline import Timeline, Wait
from skviz.pypto.engine import ENGINE
from skviz.pypto.model.graph import Fault, Graph, Op, Tile
from skviz.pypto.model.hardware import Pipe
from skviz.pypto.model.placement import Placement, placements
from skviz.pypto.model.program import Function, Program
from skviz.pypto.reports.frames import to_dataframe, to_networkx
from skviz.pypto.reports.task_tables import tasks_frame
from skviz.pypto.symbols.generator import kernel_symbols
from skviz.pypto.symbols.kernel import Kernel
from skviz.pypto.tasks.run import KernelRun, kernel_run

__all__ = [
    "Estimate",
    "Fault",
    "Function",
    "Graph",
    "Kernel",
    "KernelRun",
    "Op",
    "Pipe",
    "Placement",
    "Program",
    "Schedule",
    "Tile",
    "Timeline",
    "Wait",
    "kernel_run",
    "kernel_symbols",
    "load",
    "placements",
    "schedule",
    "tasks_frame",
    "to_dataframe",
    "to_networkx",
]


def load(path: StrPath, choose: str | None = None) -> Program:
    """Read a `program.json`, a leaf dump, an output folder, an archive of one, or a session.

    `choose` is a part of the path of one dump, if there are several.
    """
    program: Program = find_entry(path, ENGINE, choose).read()
    return program

"""Replay PyPTO's simulator and cost model, and the naming pass of its code generator.

>>> from skviz.pypto import kernel_symbols, load, schedule
>>> from skviz.samples import sample_path
>>> leaf = load(sample_path("softmax")).leaves[0]
>>> timeline = schedule(leaf).program_order.timeline
>>> timeline.deadlock, next(iter(timeline.utilisation)).hardware
(False, 'MTE2')
>>> kernel_symbols(leaf).tile_tensors[0].name
'ubTensor_0'
"""

from typing import TYPE_CHECKING

from skviz.common.on_demand import exports_of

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

if TYPE_CHECKING:
    from skviz.pypto.api import (
        Estimate,
        Fault,
        Function,
        Graph,
        Kernel,
        KernelRun,
        Op,
        Pipe,
        Placement,
        Program,
        Schedule,
        Tile,
        Timeline,
        Wait,
        kernel_run,
        kernel_symbols,
        load,
        placements,
        schedule,
        tasks_frame,
        to_dataframe,
        to_networkx,
    )
else:
    __getattr__ = exports_of("skviz.pypto.api", __all__)


def __dir__() -> list[str]:
    return __all__

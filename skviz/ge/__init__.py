"""Replay the topological sorts of GE, CANN's Graph Engine, and estimate their memory.

>>> from skviz import ge
>>> from skviz.samples import sample_path
>>> model = ge.load(sample_path("branchy"))
>>> ge.rank(model).best.setting.label
'rdfs'
>>> result = ge.sort(model.root, "dfs")
>>> model.root.names(result.order[:2])
['image', 'head/weight']
"""

from typing import TYPE_CHECKING

from skviz.common.on_demand import exports_of

__all__ = [
    "Answer",
    "Edge",
    "Graph",
    "GraphKind",
    "Lifetime",
    "Memory",
    "Mode",
    "Model",
    "Outcome",
    "Ranking",
    "Setting",
    "Sort",
    "advise",
    "load",
    "rank",
    "sort",
    "to_dataframe",
    "to_networkx",
]

if TYPE_CHECKING:
    from skviz.ge.api import (
        Answer,
        Edge,
        Graph,
        GraphKind,
        Lifetime,
        Memory,
        Mode,
        Model,
        Outcome,
        Ranking,
        Setting,
        Sort,
        advise,
        load,
        rank,
        sort,
        to_dataframe,
        to_networkx,
    )
else:
    __getattr__ = exports_of("skviz.ge.api", __all__)


def __dir__() -> list[str]:
    return __all__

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

from skviz.common.options import parse_settings
from skviz.discovery import find_entry
from skviz.ge.engine import ENGINE
from skviz.ge.memory.estimate import Lifetime, Memory
from skviz.ge.model.graph import Edge, Graph
from skviz.ge.model.nesting import Model, build_model
from skviz.ge.model.options import (
    SORT_OPTIONS,
    GraphKind,
    Mode,
    Setting,
    chosen_setting,
    every_setting,
)
from skviz.ge.ranking import Outcome, Ranking, rank_settings
from skviz.ge.reports.frames import to_dataframe, to_networkx
from skviz.ge.sorting.sorts import Sort, sort_graph
from skviz.inputs.sources import StrPath

__all__ = [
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
    "load",
    "rank",
    "sort",
    "to_dataframe",
    "to_networkx",
]


def load(path: StrPath, choose: str | None = None) -> Model:
    """Read a dump, an ONNX model or a session. In a folder of stages, `choose` names one."""
    return build_model(find_entry(path, ENGINE, choose).read())


def sort(
    graph: Graph,
    mode: Mode | str,
    *,
    memory_priority: bool = False,
    reverse: bool = False,
    graph_kind: GraphKind | str = "compute",
    record: bool = False,
) -> Sort:
    """Replay one sort. A cycle is a result, with `order` None. `record` keeps the `trace`."""
    switches = {"memory_priority": memory_priority, "reverse": reverse}
    settings = parse_settings(SORT_OPTIONS, {"mode": mode, "graph_kind": graph_kind, **switches})
    return sort_graph(graph, chosen_setting(settings), record=record)


def rank(subject: Model | Graph, *, graph_kind: GraphKind | str = "compute") -> Ranking:
    """Replay every setting, lowest estimated peak first. A model's is that of its highest graph."""
    settings = parse_settings(SORT_OPTIONS, {"graph_kind": graph_kind})
    if isinstance(subject, Graph):
        return rank_settings([subject], every_setting(settings))
    return rank_settings(subject.graphs, every_setting(settings, subject.recorded))

"""What `skviz.ge` exports."""

from dataclasses import replace

from skviz.common.options import parse_settings
from skviz.discovery import find_entry
from skviz.ge.answer import Answer, answer_for
from skviz.ge.engine import ENGINE
from skviz.ge.loading import open_model
from skviz.ge.memory.estimate import Lifetime, Memory
from skviz.ge.model.graph import Edge, Graph
from skviz.ge.model.nesting import Model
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


def load(path: StrPath, choose: str | None = None, *, input_shape: str | None = None) -> Model:
    """Read a dump, an `.om` or `.air` file, an ONNX model or a session.

    A folder of stages gives the last, unless `choose` names one. `input_shape` is as for atc.
    """
    entry = find_entry(path, ENGINE, choose)
    dump, shapes = entry.read(), input_shape or entry.settings.get("input_shape")
    settings = {"input_shape": shapes} if shapes else {}
    return replace(open_model(dump, shapes), source=(dump, settings))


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
    setting = chosen_setting(settings)
    return sort_graph(graph, setting, record=record)


def rank(subject: Model | Graph, *, graph_kind: GraphKind | str = "compute") -> Ranking:
    """Replay every setting, lowest estimated peak first. A peak includes the called subgraphs."""
    settings = parse_settings(SORT_OPTIONS, {"graph_kind": graph_kind})
    if isinstance(subject, Model):
        return answer_for(subject, subject.graphs, settings).ranking
    candidates = every_setting(settings)
    return rank_settings([subject], candidates, candidates[0])


def advise(model: Model) -> Answer:
    """The `ranking`, the `advice` for each front end, `lower_bound_bytes`, and GE's `placement`."""
    return answer_for(model, model.graphs, {})

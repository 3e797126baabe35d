"""The remarks under a report, as plain text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import Setting
from skviz.ge.ranking import Ranking
from skviz.ge.reports import explain
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr


def notes_on(model: Model, sorts: Sequence[Sort]) -> list[str]:
    """The caveats of these sorts, of their graphs and of the file, each once."""

    def texts(graph: Graph, caveats: Iterable[explain.Caveat]) -> list[str]:
        where = f"{graph.name}: " if len(model.graphs) > 1 else ""
        return [where + explain.words_for(graph).text(caveat.phrase) for caveat in caveats]

    faults = [
        (sort.setting, text)
        for sort in sorts
        for text in texts(sort.graph, explain.sort_caveats(sort))
    ]
    notes = _by_setting(model, faults, len({sort.setting for sort in sorts}))
    for graph in dict.fromkeys(sort.graph for sort in sorts):
        notes += texts(graph, explain.graph_caveats(graph))
    words = explain.words_for(model.root)
    notes += [words.text(caveat.phrase) for caveat in explain.model_caveats(model)]
    return list(dict.fromkeys(notes))


def peak_graphs(model: Model, ranking: Ranking) -> list[str]:
    """In which graph each setting peaks."""
    found = [
        (each.setting, tr("The peak is in the graph {0}.", model.handles[each.highest.graph]))
        for each in ranking.outcomes
        if not each.failed
    ]
    return _by_setting(model, found, len(ranking.outcomes))


def _by_setting(model: Model, found: Iterable[tuple[Setting, str]], compared: int) -> list[str]:
    """Each remark once, with the settings that it holds for, unless those are all `compared`."""
    labels: dict[str, list[str]] = defaultdict(list)
    for setting, text in dict.fromkeys(found):
        labels[text].append(setting.label)
    return [
        text if len(named) == compared else tr("With {0}: {1}", ", ".join(named), text)
        for text, named in labels.items()
    ]

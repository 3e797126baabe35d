"""The report on one graph, with a line for each of the others."""

from collections.abc import Iterable, Sequence

from skviz.ge.memory.estimate import resident_bytes
from skviz.ge.model.nesting import Model
from skviz.ge.ranking import Ranking
from skviz.ge.reports import explain
from skviz.ge.sorting.sorts import Sort
from skviz.views.base import Section


def report(
    model: Model,
    present: Sort,
    ranking: Ranking,
    every_graph: Sequence[Sort],
    caveats: Iterable[explain.Caveat],
) -> list[Section]:
    graph, label = present.graph, present.setting.label
    say = explain.words_for(graph).text
    verdict = ", ".join(filter(None, map(say, explain.verdict(ranking, model.recorded))))
    result = [
        f"{model.handles[graph]}: {verdict}.",
        say(("rests_on", explain.basis(present.setting))),
        say(("estimate", resident_bytes(graph))),
    ]
    advised = explain.advised(ranking, model.recorded)
    spellings = advised.spellings() if advised else {}
    peaks = [
        f"{each.setting.label}: {say(explain.outcome_phrase(each.highest))}"
        for each in ranking.outcomes
    ]
    graphs = [
        f"{model.handles[sort.graph]}: {say(explain.outcome_phrase(sort))}" for sort in every_graph
    ]
    of_this_sort = list(explain.sort_caveats(present))
    notes = [
        say(("with_settings", label, caveat.phrase) if caveat in of_this_sort else caveat.phrase)
        for caveat in caveats
    ]
    sections = [
        Section("Result", result, "\n".join(map(": ".join, spellings.items()))),
        Section("Estimated peaks", peaks),
        Section(f"Every graph's estimated peak with {label}", graphs if len(graphs) > 1 else ()),
        Section("Caveats", notes),
    ]
    return [section for section in sections if section.points]

"""The report on one graph, with a line for each of the others."""

from collections.abc import Iterable, Sequence

from skviz.ge.memory.estimate import resident_bytes
from skviz.ge.model.nesting import Model
from skviz.ge.ranking import Ranking
from skviz.ge.reports import explain
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr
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
    result = [
        f"{model.handles[graph]}: {explain.verdict_line(ranking, model.recorded)}",
        tr("Basis: {0}.", explain.basis(present.setting)),
        say(("estimate", resident_bytes(graph))),
    ]
    advised = explain.advised(ranking, model.recorded)
    spellings = explain.spelling_lines(advised) if advised else []
    peaks = [
        f"{each.setting.label}: {explain.outcome_text(each.highest)}" for each in ranking.outcomes
    ]
    graphs = [f"{model.handles[sort.graph]}: {explain.outcome_text(sort)}" for sort in every_graph]
    of_this_sort = list(explain.sort_caveats(present))
    notes = [
        tr("With {0}: {1}", label, say(caveat.phrase))
        if caveat in of_this_sort
        else say(caveat.phrase)
        for caveat in caveats
    ]
    sections = [
        Section(tr("Result"), result, "\n".join(map(": ".join, spellings))),
        Section(tr("Estimated peaks"), peaks),
        Section(
            tr("Every graph's estimated peak with {0}", label), graphs if len(graphs) > 1 else ()
        ),
        Section(tr("Caveats"), notes),
    ]
    return [section for section in sections if section.points]

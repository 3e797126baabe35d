"""The report on one graph, with a line for each of the others."""

from collections.abc import Iterable, Iterator, Sequence

from skviz.ge.answer import Answer
from skviz.ge.reports import explain, verdict
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr
from skviz.views.base import Section


def report(
    answer: Answer, present: Sort, every_graph: Sequence[Sort], caveats: Iterable[explain.Caveat]
) -> list[Section]:
    model, graph, label = answer.model, present.graph, present.setting.label
    say = explain.words_for(graph).text
    tips = verdict.tips(answer)
    result = [*_findings(answer), *(f"{tip.front_end}: {tip.effect}" for tip in tips)]
    result.append(tr("Basis: {0}.", explain.basis(present.setting)))
    peaks = []
    if answer.has_peaks:
        result.append(say(("estimate", answer.resident_bytes)))
        rows = [(each.setting.label, each.highest) for each in answer.ranking.outcomes]
        if answer.placement and answer.recorded_order:
            rows.insert(0, (tr("the recorded order"), answer.recorded_order))
        peaks = [f"{name}: {explain.outcome_text(sort)}" for name, sort in rows]
    graphs = [f"{model.handles[sort.graph]}: {explain.outcome_text(sort)}" for sort in every_graph]
    of_this_sort = list(explain.sort_caveats(present))
    notes = [
        tr("With {0}: {1}", label, say(caveat.phrase))
        if caveat in of_this_sort
        else say(caveat.phrase)
        for caveat in caveats
    ]
    sections = [
        Section(
            tr("Result"), result, "\n".join(f"{t.front_end}: {t.write}" for t in tips if t.write)
        ),
        Section(tr("Estimated peaks"), peaks),
        Section(
            tr("Every graph's estimated peak with {0}", label),
            graphs if graphs[1:] and answer.has_peaks else (),
        ),
        Section(tr("Caveats"), notes),
    ]
    return [section for section in sections if section.points]


def _findings(answer: Answer) -> Iterator[str]:
    handle = answer.model.handles[answer.graphs[0]]
    yield f"{handle}: {verdict.verdict(answer).line}"
    if answer.placement:
        estimated = verdict.ranking_verdict(answer).line
        yield estimated if answer.ranking.gap else tr("{0} That is an estimate.", estimated)
    if largest := [text for _, _, text in verdict.largest_at_peak(answer)]:
        yield tr("Look at the largest tensors at the peak: {0}.", ", ".join(largest))
    if answer.lower_bound_bytes:
        yield tr("No order can peak below {0:bytes}.", answer.lower_bound_bytes)

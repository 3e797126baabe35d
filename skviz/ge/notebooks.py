"""GE's results in a notebook. `skviz.common.html_form` says how this module is used."""

from functools import singledispatch

from skviz.common.html_form import Summary
from skviz.common.options import Settings
from skviz.ge.answer import Answer
from skviz.ge.model.dump import Dump
from skviz.ge.model.nesting import Model
from skviz.ge.ranking import Ranking
from skviz.ge.reports.explain import basis, outcome_text
from skviz.ge.reports.verdict import tips, verdict
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr


def source(result: object) -> tuple[Dump, Settings] | None:
    model = result.model if isinstance(result, Answer) else result
    return model.source if isinstance(model, Model) else None


@singledispatch
def summary(result: object) -> Summary:
    return Summary(repr(result))


@summary.register
def _(model: Model) -> Summary:
    rows = [(handle, len(graph)) for graph, handle in model.handles.items()]
    headline = tr("{0}: {1:graph/graphs}", model.format, len(rows))
    return Summary(headline, (), (tr("Graph"), tr("Nodes")), rows)


@summary.register
def _(sort: Sort) -> Summary:
    lines = [
        tr("Estimated peak") + f": {outcome_text(sort)}",
        tr("Basis: {0}.", basis(sort.setting)),
    ]
    rows = list(enumerate(sort.graph.names(list(sort.positions))))
    return Summary(
        f"{sort.graph.name}, {sort.setting.label}", lines, (tr("Position"), tr("Node")), rows
    )


@summary.register
def _(ranking: Ranking) -> Summary:
    best = ranking.best
    headline = (
        tr("The best setting is {0}", best.setting.label)
        if best
        else tr("No setting can be named the best")
    )
    rows = [(each.setting.label, outcome_text(each.highest)) for each in ranking.outcomes]
    return Summary(headline, (), (tr("Setting"), tr("Estimated peak")), rows)


@summary.register
def _(answer: Answer) -> Summary:
    lines = [" · ".join(filter(None, tip)) for tip in tips(answer)]
    return Summary(verdict(answer).line, lines)

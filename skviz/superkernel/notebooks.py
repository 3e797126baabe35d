"""SuperKernel's results in a notebook. `skviz.common.html_form` says how this module is used."""

from functools import singledispatch

from skviz.common.html_form import Summary
from skviz.common.options import Settings
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.builder import Model
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.profiles.times import Times
from skviz.superkernel.reports import summary as wording
from skviz.superkernel.reports import times as time_report
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.runs.experiments import count_overlaps
from skviz.superkernel.sentences import SENTENCES, node_name, words_for
from skviz.superkernel.verification.verdict import Verification
from skviz.text import tr
from skviz.text.phrases import Words


def source(result: object) -> tuple[Dump, Settings] | None:
    match result:
        case Dump():
            return result, {}
        case Model():
            return result.dump(), {}
        case Run():
            return result.source
        case CheckedRun() | Explanation():
            return result.run.source
        case Times():
            return result.checked.run.source
    return None


@singledispatch
def summary(result: object) -> Summary:
    return Summary(repr(result))


@summary.register
def _(dump: Dump) -> Summary:
    kernels = sum(node.is_real_kernel for node in dump.nodes)
    counts = (len(dump.nodes), kernels, len(dump.stream_ids))
    line = tr("{0:node/nodes}, with {1:kernel/kernels}, on {2:stream/streams}.", *counts)
    return Summary(tr("Model {0}", dump.model_id), [line])


@summary.register
def _(model: Model) -> Summary:
    return summary(model.dump())


@summary.register
def _(run: Run) -> Summary:
    say, graph = words_for(run.graph).text, run.graph
    lines = [
        tr(
            "Replayed. Neighbours that are cube and vector work of different streams: {0:count}.",
            count_overlaps(run),
        )
    ]
    if run.is_what_if:
        lines.insert(0, tr("What-if: {0}", say(wording.changes_phrase(run.changes))))
    rows = []
    for place, scope in enumerate(run.scopes):
        trigger = scope.break_info.trigger
        at = None if trigger is None else node_name(graph, trigger)
        rows.append(
            (f"S{place}", len(graph.real_kernels(scope.nodes)), scope.break_reason.value, at)
        )
    headings = (tr("Scope"), tr("Kernels"), tr("Break"), tr("At"))
    return Summary(say(wording.launches_phrase(run.launches)), lines, headings, rows)


@summary.register
def _(checked: CheckedRun) -> Summary:
    first, *others = map(words_for(checked.run.graph).text, wording.heading(checked))
    return Summary(first, others)


@summary.register
def _(verification: Verification) -> Summary:
    rows = [
        (check.name, check.compared, "≠" if check.difference else "✓")
        for check in verification.checks
    ]
    return Summary(verification.verdict.value, (), (tr("Check"), tr("Compared"), ""), rows)


@summary.register
def _(why: Explanation) -> Summary:
    rows = [(len(each.places), why.text(each.title), why.text(each.mend)) for each in why.findings]
    headline = why.text(wording.launches_phrase(why.run.launches))
    return Summary(headline, (), (tr("Places"), tr("Finding"), tr("What helps")), rows)


@summary.register
def _(advisor: Advisor) -> Summary:
    say = Words(SENTENCES, str).text
    rows = [
        (trial.launches.after, say(trial.title), say((f"effort.{trial.effort.value}",)))
        for trial in advisor.advice
    ]
    headline = say(wording.launches_phrase(advisor.baseline.launches))
    headings = (tr("Launches"), tr("Change"), tr("Effort"))
    return Summary(headline, [say(("advice.alone",)), say(("not_speed",))], headings, rows)


@summary.register
def _(times: Times) -> Summary:
    return Summary(time_report.headline(times), list(time_report.joined(times)))

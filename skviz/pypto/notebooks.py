"""PyPTO's results in a notebook. `skviz.common.html_form` says how this module is used."""

from functools import singledispatch

from skviz.common.html_form import Summary
from skviz.common.options import Settings
from skviz.pypto.cost_model.scheduling import ORDERS, Schedule
from skviz.pypto.model.graph import Fault
from skviz.pypto.model.program import Program
from skviz.pypto.model.titles import leaf_titles
from skviz.pypto.reports import kernel_wording, wording
from skviz.pypto.reports.task_tables import LEAF_COLUMNS, leaf_rows
from skviz.pypto.tasks.run import KernelRun
from skviz.text import tr


def source(result: object) -> tuple[Program, Settings] | None:
    match result:
        case Program():
            return result, {}
        case KernelRun():
            return result.program, {}
        case Schedule():
            settings = {"arch": result.arch, "back_pressure": result.back_pressure}
            return Program((result.function,)), {"function": result.function.name, **settings}
    return None


@singledispatch
def summary(result: object) -> Summary:
    return Summary(repr(result))


@summary.register
def _(program: Program) -> Summary:
    titles = leaf_titles(program.leaves)
    headline = tr("{0}: {1:leaf/leaves}", program.kernel_name or "PyPTO", len(titles))
    lines = [tr("It has the times of a run: see `kernel_run`.")] if program.run else []
    rows = [(title, name) for name, title in titles.items()]
    return Summary(headline, lines, (tr("Leaf"), tr("Full name")), rows)


@summary.register
def _(run: KernelRun) -> Summary:
    headline = tr("{0}: {1}.", kernel_wording.headline(run), kernel_wording.busyness(run))
    lines = [kernel_wording.check_sentence(run, run.quick_check)]
    headings = [tr(heading) for heading in LEAF_COLUMNS.values()][:-1]
    return Summary(headline, lines, headings, [row[:-1] for row in leaf_rows(run)])


@summary.register
def _(schedule: Schedule) -> Summary:
    rows = []
    for order in ORDERS:
        estimate = schedule.under(order)
        cycles: object
        if isinstance(estimate, Fault):
            cycles = wording.say(wording.fault_phrase(estimate))
        else:
            cycles = (
                tr("deadlock") if estimate.timeline.deadlock else estimate.timeline.total_cycles
            )
        rows.append((wording.say((order,)), cycles))
    settings = {"arch": schedule.arch, "back_pressure": schedule.back_pressure}
    lines = [tr("Basis: {0}.", wording.basis(settings))]
    return Summary(schedule.function.name, lines, (tr("Order"), tr("Estimated cycles")), rows)

"""`skviz tasks`: a whole PyPTO kernel across its cores."""

import argparse

from skviz.cli import inputs, output
from skviz.errors import naming
from skviz.pypto.engine import ENGINE
from skviz.pypto.reports import kernel_wording as wording
from skviz.pypto.reports.task_tables import LEAF_COLUMNS, TASK_COLUMNS, leaf_rows, task_rows
from skviz.pypto.reports.tasks_json import tasks_json
from skviz.pypto.tasks.run import LONG_RUN_TASKS, KernelRun, kernel_run
from skviz.text import msg, tr

DESCRIPTION = msg(
    "Say how long a whole PyPTO kernel takes, how busy its cores are and why, from a simulated or "
    "measured run. A simulated run is replayed, and checked against the record."
)
LISTED_ROWS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input(parser)
    parser.add_argument(
        "--check-all",
        action="store_true",
        help=tr(
            "replay all of a run of more than {0:count} tasks, not only its start", LONG_RUN_TASKS
        ),
    )
    inputs.add_json(parser)


def run(args: argparse.Namespace) -> int:
    entry = inputs.chosen_entry(args, ENGINE)
    program = entry.read()
    with naming(entry.label):
        kernel = kernel_run(program)
    check = kernel.check if args.check_all else kernel.quick_check
    if args.json:
        output.print_json(tasks_json(kernel, check))
        return 0
    output.print_prose(tr("{0}: {1}.", wording.headline(kernel), wording.busyness(kernel)), "")
    output.print_prose(wording.evidence(kernel), *wording.advice(kernel), hang="  ")
    _print_leaves(kernel)
    if kernel.record.has_dependencies:
        _print_critical_path(kernel)
    output.print_prose(
        "", wording.check_sentence(kernel, check), *wording.caveats(kernel), hang="  "
    )
    return 0


def _print_leaves(kernel: KernelRun) -> None:
    unit = wording.unit_name(kernel.record.unit)
    output.print_lines("", tr("Leaves, by their work in {0}:", unit))
    _print_rows(list(LEAF_COLUMNS.values()), leaf_rows(kernel))


def _print_critical_path(kernel: KernelRun) -> None:
    waits, unit = kernel.waits, kernel.record.unit
    running, gaps = (
        wording.amount(unit, each) for each in (waits.critical_running, waits.critical_gaps)
    )
    output.print_lines(
        "", tr("The critical path runs for {0}, and has gaps of {1}:", running, gaps)
    )
    rows = task_rows(kernel, (wait.task for wait in waits.critical_path))
    _print_rows(list(TASK_COLUMNS.values())[:-1], [row[:-1] for row in rows])


def _print_rows(headings: list[str], rows: list[tuple[object, ...]]) -> None:
    output.print_table(list(map(tr, headings)), rows[:LISTED_ROWS])
    if len(rows) > LISTED_ROWS:
        output.print_lines(tr("… and {0:count} more.", len(rows) - LISTED_ROWS))

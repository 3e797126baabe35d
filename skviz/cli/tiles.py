"""`skviz tiles`: the estimated cycles of PyPTO's leaves, and of one leaf's ops."""

import argparse

from skviz.cli import inputs, output
from skviz.errors import InputError, SkvizError, naming
from skviz.pypto import engine
from skviz.pypto.cost_model.overview import Overview, overviews
from skviz.pypto.cost_model.scheduling import ORDERS, Estimate
from skviz.pypto.model.graph import MISSING_OPERAND, Fault
from skviz.pypto.model.naming import short_name
from skviz.pypto.model.placement import fullest
from skviz.pypto.reports.frames import OP_COLUMNS, op_rows
from skviz.pypto.reports.json_data import fit_json, schedule_json
from skviz.pypto.reports.waits import deadlock_text
from skviz.pypto.reports.wording import (
    ABOUT_ORDERS,
    ONLY_AN_ESTIMATE,
    basis,
    chip_text,
    fault_phrase,
    memory_use,
    overflows,
    say,
)
from skviz.text import msg, tr

DESCRIPTION = msg(
    "Replay PyPTO's cost model: the order in which tiles get memory, and the cycles that follow."
    "\n\nLists every leaf. With --function, or if there is only one, it lists the ops too."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input(parser)
    inputs.add_options(parser, (engine.FUNCTION, engine.ARCH, engine.BACK_PRESSURE, engine.CHIP))
    inputs.add_json(parser)


def run(args: argparse.Namespace) -> int:
    entry = inputs.chosen_entry(args, engine.ENGINE)
    # Both orders are reported, whichever one a session was saved with.
    settings = {**inputs.settings_for(entry, args), "order": ORDERS[0]}
    program = entry.read()
    with naming(entry.label, SkvizError):
        leaves = overviews(program, settings, settings.get("function"))
        for leaf in leaves:
            if isinstance(leaf.outcome, Fault) and leaf.outcome.code == MISSING_OPERAND:
                raise InputError(f"{leaf.function.name}: {say(fault_phrase(leaf.outcome))}")
    if args.json:
        reports = [schedule_json(leaf.function, leaf.outcome) | fit_json(leaf) for leaf in leaves]
        output.print_json(
            {"chip": leaves[0].chip.chip.name, "cost_model": "0.2.0", "functions": reports}
        )
        return 0
    # What stopped the compiler matters more than any estimate.
    for leaf in leaves:
        for text in overflows(leaf):
            output.print_prose(f"{short_name(leaf.function.name)}: {text}", hang="  ")
    output.print_prose(tr("Basis: {0}.", basis(settings)), "")
    headings = (tr("Leaf"), tr("Core"), tr("Ops"), tr("Cycles"), "SortTile")
    output.print_table((*headings, tr("Busiest"), tr("Fullest")), map(_leaf_row, leaves))
    if len(leaves) == 1:
        _print_leaf(leaves[0])
    problems = [line for leaf in leaves for line in _problems(leaf)]
    hint = [tr("For a leaf's ops, add --function with its name.")] if len(leaves) > 1 else []
    if program.run:
        hint.append(tr("For the whole kernel's time, use `skviz tasks`."))
    notes = [tr(ONLY_AN_ESTIMATE), tr(ABOUT_ORDERS), chip_text(leaves[0].chip)]
    output.print_prose("", *problems, *notes, *hint, hang="  ")
    return 0


def _print_leaf(leaf: Overview) -> None:
    output.print_lines("", leaf.function.name)
    if leaf.memories:
        output.print_prose(", ".join(memory_use(each) for each in leaf.memories))
    if leaf.timeline:
        rows = [(*row[:-2], "*" if row[-2] else "", row[-1]) for row in op_rows(leaf.timeline)]
        output.print_lines("")
        headings = {**OP_COLUMNS, "critical": "*"}.values()
        output.print_table(list(map(tr, headings)), rows)
        output.print_prose(tr("* marks the critical path."))


def _leaf_row(leaf: Overview) -> list[object]:
    name, memory = short_name(leaf.function.name), _fullest(leaf)
    if isinstance(leaf.outcome, Fault):
        return [name, None, None, None, None, None, memory]
    graph = leaf.outcome.graph
    cycles = [_cycles(leaf.outcome.under(order)) for order in ORDERS]
    busiest = f"{leaf.busiest[0].hardware} {leaf.busiest[1]:.0%}" if leaf.busiest else None
    return [name, graph.core, len(graph.ops), *cycles, busiest, memory]


def _fullest(leaf: Overview) -> str | None:
    if (over := leaf.oversize) and over.memory.capacity:
        return f"{over.memory.name} {over.bytes / over.memory.capacity:.0%}"
    placement = fullest(leaf.memories)
    if placement is None or not placement.memory.capacity:
        return None
    return f"{placement.memory.name} {placement.reach_share:.0%}"


def _cycles(estimate: Estimate | Fault) -> int | None:
    return None if isinstance(estimate, Fault) else estimate.timeline.total_cycles


def _problems(leaf: Overview) -> list[str]:
    name = short_name(leaf.function.name)
    lines: list[str] = []
    if isinstance(leaf.outcome, Fault):
        return [f"{name}: {say(fault_phrase(leaf.outcome))}"]
    for order in ORDERS:
        estimate = leaf.outcome.under(order)
        if isinstance(estimate, Fault):
            lines.append(f"{name}: {say(fault_phrase(estimate))}")
        elif estimate.timeline.deadlock:
            lines.append(f"{name}: {deadlock_text(estimate)}")
    return lines

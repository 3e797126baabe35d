"""`skviz topo`: one of GE's orders, or every setting ranked by its estimated peak."""

import argparse
import shlex
from collections.abc import Iterator, Sequence

from skviz.cli import inputs
from skviz.cli.output import print_json, print_lines, print_prose, print_table
from skviz.common.options import Settings
from skviz.ge.answer import Answer, answer_for
from skviz.ge.engine import ENGINE
from skviz.ge.gaps import Cause, find_gap
from skviz.ge.loading import open_model
from skviz.ge.memory.blocks import resident_bytes
from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import (
    GRAPH,
    INPUT_SHAPE,
    SORT_OPTIONS,
    chosen_setting,
    recorded_setting,
)
from skviz.ge.ranking import Outcome
from skviz.ge.reports import explain, verdict
from skviz.ge.reports.json_data import ranking_report, sorts_report
from skviz.ge.reports.notes import notes_on, peak_graphs
from skviz.ge.sorting.sorts import Sort, sort_graph
from skviz.text import msg, tr
from skviz.text.phrases import format_bytes
from skviz.text.width import text_width

DESCRIPTION = msg(
    "Replay GE's topological sorts on a GE dump, an .om or .air file, or an ONNX model. With "
    "--mode, print that order. Without it, say what GE allocated if the file records that, "
    "compare the estimated peak memory of every setting, and say which to ask for."
)
ORDER_COLUMNS = (8, 9, 9)
TIP_ROW = "  {:<9} {}"


class _Bytes(int):
    """A table sets it flush right, as any number."""

    def __str__(self) -> str:
        return format_bytes(int(self))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input(parser)
    inputs.add_options(parser, (*SORT_OPTIONS, GRAPH, INPUT_SHAPE))
    inputs.add_json(parser)


def run(args: argparse.Namespace) -> int:
    entry = inputs.chosen_entry(args, ENGINE)
    settings = inputs.settings_for(entry, args)
    model = open_model(entry.read(), settings.get("input_shape"))
    shown = model.select(settings.get("graph"))
    report = _report_order if "mode" in settings else _report_ranking
    report(model, shown, settings, entry.label if args.json else None)
    if not args.json and not entry.session and entry.label != entry.source_name:
        print_prose(tr("Read from {0}.", entry.label))
    return 0


def _report_order(
    model: Model, shown: Sequence[Graph], settings: Settings, file: str | None
) -> None:
    """With the name of the `file`, as JSON."""
    setting = chosen_setting(settings, model.recorded)
    sorts = {graph: sort_graph(graph, setting) for graph in model.graphs}
    notes = notes_on(model, [sorts[graph] for graph in shown])
    gap = find_gap([sorts[graph] for graph in shown], settings_differ=False)
    notes += [verdict.gap_verdict(model, gap).line] if gap else []
    if file is not None:
        print_json({**sorts_report(model, sorts, shown), "file": file, "notes": notes})
        return
    for graph in shown:
        print_lines(*_order_lines(sorts[graph], has_peak=gap is None), "")
    _print_notes(shown[0], sum(map(resident_bytes, shown)), notes)


def _report_ranking(
    model: Model, shown: Sequence[Graph], settings: Settings, file: str | None
) -> None:
    answer = answer_for(model, shown, settings)
    ranking = answer.ranking
    words = explain.words_for(model.root)
    notes = [words.text(caveat.phrase) for caveat in explain.ranking_caveats(ranking)]
    notes += notes_on(model, [sort for each in ranking.outcomes for sort in each.sorts])
    estimated = verdict.ranking_verdict(answer).line
    if file is not None:
        notes += [estimated] if ranking.gap else []
        headline = verdict.verdict(answer).line
        print_json({**ranking_report(answer), "file": file, "headline": headline, "notes": notes})
        return
    if recorded := verdict.placement_verdict(answer):
        print_prose(recorded.line)
    print_prose(
        estimated if ranking.gap or not recorded else tr("{0} That is an estimate.", estimated)
    )
    if largest := [text for _, _, text in verdict.largest_at_peak(answer)]:
        print_prose(tr("Look at the largest tensors at the peak: {0}.", ", ".join(largest)))
    if ranking.gap and ranking.gap.cause is Cause.DYNAMIC_INPUTS and model.open_inputs:
        print_lines(f"  --input-shape {shlex.quote(verdict.input_shape_example(model))}")
    print_lines("")
    if not answer.has_peaks:
        print_prose(*notes, hang="  ")
        return
    _print_ranking(answer)
    _print_tips(verdict.tips(answer))
    notes[:0] = peak_graphs(model, ranking) if len(shown) > 1 else ()
    _print_notes(shown[0], answer.resident_bytes, notes)


def _print_ranking(answer: Answer) -> None:
    rows = [_ranking_row(answer.model, each) for each in answer.ranking.outcomes]
    if answer.placement and answer.recorded_order and (memory := answer.recorded_order.memory):
        peak = _Bytes(memory.peak_bytes)
        rows.insert(0, [tr("the recorded order"), peak, memory.peak_position, tr("as GE runs it")])
    if bound := answer.lower_bound_bytes:
        rows.append([tr("lower bound"), _Bytes(bound), None, tr("no order peaks below this")])
    print_table((tr("Setting"), tr("Estimated peak"), tr("At position"), tr("Remark")), rows)
    print_lines("")


def _print_tips(tips: Sequence[verdict.Tip]) -> None:
    if not tips:
        return
    print_lines(tr("What to ask for:"))
    for front_end, write, effect in tips:
        print_lines(TIP_ROW.format(front_end, write or effect))
        if write:
            print_lines(TIP_ROW.format("", effect))
    print_lines("")


def _ranking_row(model: Model, outcome: Outcome) -> list[object]:
    remarks = {
        tr("fails"): outcome.failed,
        tr("invalid order"): outcome.violations and not outcome.failed,
        tr("recorded"): outcome.setting == recorded_setting(model.recorded),
        tr("GE's own use only"): not outcome.setting.is_offered,
    }
    remark = ", ".join(text for text, applies in remarks.items() if applies)
    memory = outcome.highest.memory
    if outcome.failed or memory is None:
        return [outcome.setting.label, None, None, remark]
    return [outcome.setting.label, _Bytes(memory.peak_bytes), memory.peak_position, remark]


def _order_lines(sort: Sort, has_peak: bool) -> Iterator[str]:
    """Plain lines, as a graph has too many nodes for a laid-out table."""
    graph, memory = sort.graph, sort.memory
    outcome = tr("estimated peak {0:bytes}", memory.peak_bytes) if memory else tr("fails")
    if memory and not has_peak:
        outcome = tr("its peak is not known")
    yield f"{graph.name}, {sort.setting.label}: {outcome}"
    yield _order_row(tr("Position"), tr("Output"), tr("Live"), tr("Node"))
    unsorted, unknown = tr("unsorted"), tr("unknown")
    for node in (*sort.positions, *sort.unsorted):
        op, size = graph.ops[node], graph.output_bytes[node]
        yield _order_row(
            str(sort.positions.get(node, unsorted)),
            format_bytes(size) if size >= 0 else unknown,
            format_bytes(memory.live_bytes[sort.positions[node]]) if memory else "",
            f"{op.name} ({op.type})",
        )


def _order_row(*cells: str) -> str:
    *figures, name = cells
    columns = zip(figures, ORDER_COLUMNS, strict=True)
    return "  ".join([*(" " * (width - text_width(text)) + text for text, width in columns), name])


def _print_notes(graph: Graph, resident: int, notes: Sequence[str]) -> None:
    print_prose(explain.words_for(graph).text(("estimate", resident)), *notes, hang="  ")

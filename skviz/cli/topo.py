"""`skviz topo`: one of GE's orders, or every setting ranked by its estimated peak."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from skviz.cli import inputs
from skviz.cli.output import print_json, print_lines, print_prose, print_table
from skviz.common.options import Settings
from skviz.ge.engine import ENGINE
from skviz.ge.memory.estimate import resident_bytes
from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import Model, build_model
from skviz.ge.model.options import (
    GRAPH,
    SORT_OPTIONS,
    Setting,
    chosen_setting,
    every_setting,
    recorded_setting,
)
from skviz.ge.ranking import Outcome, Ranking, rank_settings
from skviz.ge.reports import explain
from skviz.ge.reports.json_data import ranking_report, sorts_report
from skviz.ge.sorting.sorts import Sort, sort_graph
from skviz.text import msg, tr
from skviz.text.phrases import format_bytes

DESCRIPTION = msg(
    "Replay GE's topological sorts on a ge_proto, ge_onnx or ONNX file. With --mode, print that\n"
    "order. Without it, compare the estimated peak memory of every setting and name the best."
)
ORDER_ROW = "{:>8}  {:>9}  {:>9}  {}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input(parser)
    inputs.add_options(parser, (*SORT_OPTIONS, GRAPH))
    inputs.add_json(parser)


def run(args: argparse.Namespace) -> int:
    dump, settings = inputs.read_input(args, ENGINE)
    model = build_model(dump)
    shown = model.select(settings.get("graph"))
    report = _report_order if "mode" in settings else _report_ranking
    report(model, shown, settings, args.json)
    return 0


def _report_order(model: Model, shown: Sequence[Graph], settings: Settings, as_json: bool) -> None:
    setting = chosen_setting(settings)
    sorts = {graph: sort_graph(graph, setting) for graph in model.graphs}
    notes = _notes(model, [sorts[graph] for graph in shown])
    if as_json:
        print_json({**sorts_report(model, sorts, shown), "notes": notes})
        return
    for graph in shown:
        print_lines(*_order_lines(sorts[graph]), "")
    _print_notes(shown, notes)


def _report_ranking(
    model: Model, shown: Sequence[Graph], settings: Settings, as_json: bool
) -> None:
    ranking = rank_settings(shown, every_setting(settings, model.recorded))
    words = explain.words_for(model.root)
    notes = [words.text(caveat.phrase) for caveat in explain.ranking_caveats(ranking)]
    notes += _notes(model, [sort for each in ranking.outcomes for sort in each.sorts])
    if as_json:
        print_json({**ranking_report(model, ranking, shown), "notes": notes})
        return
    print_prose(explain.verdict_line(ranking, model.recorded), "")
    headings = (tr("Setting"), tr("Estimated peak"), tr("At position"), tr("Remark"))
    print_table(headings, [_ranking_row(model, each) for each in ranking.outcomes])
    print_lines("")
    if advised := explain.advised(ranking, model.recorded):
        lines = [f"  {front_end:<9} {text}" for front_end, text in explain.spelling_lines(advised)]
        print_lines(tr("To get {0}:", advised.label), *lines, "")
    _print_notes(shown, [*(_peak_graphs(model, ranking) if len(shown) > 1 else ()), *notes])


def _peak_graphs(model: Model, ranking: Ranking) -> list[str]:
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
    peak = f"{format_bytes(memory.peak_bytes):>14}"
    return [outcome.setting.label, peak, memory.peak_position, remark]


def _order_lines(sort: Sort) -> Iterator[str]:
    """Plain lines, as a graph has too many nodes for a laid-out table."""
    graph, memory = sort.graph, sort.memory
    outcome = tr("estimated peak {0:bytes}", memory.peak_bytes) if memory else tr("fails")
    yield f"{graph.name}, {sort.setting.label}: {outcome}"
    yield ORDER_ROW.format(tr("Position"), tr("Output"), tr("Live"), tr("Node"))
    unsorted, unknown = tr("unsorted"), tr("unknown")
    for node in (*sort.positions, *sort.unsorted):
        op, size = graph.ops[node], graph.output_bytes[node]
        yield ORDER_ROW.format(
            sort.positions.get(node, unsorted),
            format_bytes(size) if size >= 0 else unknown,
            format_bytes(memory.live_bytes[sort.positions[node]]) if memory else "",
            f"{op.name} ({op.type})",
        )


def _notes(model: Model, sorts: Sequence[Sort]) -> list[str]:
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


def _print_notes(shown: Sequence[Graph], notes: Sequence[str]) -> None:
    residents = sum(map(resident_bytes, shown))
    print_prose(explain.words_for(shown[0]).text(("estimate", residents)), *notes, hang="  ")

"""The answer and its caveats, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from skviz.ge.model.dump import Recorded
from skviz.ge.model.graph import Edge, Graph
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import ALSO, GraphKind, Mode, Setting, recorded_setting
from skviz.ge.ranking import Ranking
from skviz.ge.sentences import SENTENCES
from skviz.ge.sorting.faults import blocking_cycle, released_early, size_faults
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr
from skviz.text.phrases import Phrase, Words, format_bytes

NOTABLE_RISE = 1.1


class Caveat(NamedTuple):
    """Something that the reader of a result should know, with where it occurs."""

    phrase: Phrase
    nodes: Sequence[int] = ()
    edges: Sequence[Edge] = ()

    @property
    def code(self) -> str:
        return str(self.phrase[0])


def words_for(graph: Graph) -> Words:
    return Words(SENTENCES, lambda node: graph.ops[node].name)


def size_phrase(graph: Graph, node: int) -> Phrase:
    """A node's output bytes, as the sorts see them."""
    size = graph.output_bytes[node]
    return ("size" if size >= 0 else "unknown_size", size)


def verdict(ranking: Ranking, recorded: Recorded | None) -> tuple[str, str]:
    """Which setting is best, and how that compares with what the user has now."""
    best = ranking.best
    if best is None:
        return tr("No setting gives a valid order"), ""
    peak = best.peak_bytes or 0
    if ranking.all_equal and not peak:
        return tr("The dump has no sizes to compare"), ""
    if ranking.all_equal:
        return tr("Every setting peaks at {0:bytes}", peak), ""

    headline = tr("{0} peaks lowest: {1:bytes}", best.setting.label, peak)
    setting, role = baseline(recorded)
    present = ranking.of(replace(setting, graph_kind=best.setting.graph_kind))
    if present is None:
        return headline, ""
    if present is best:
        return headline, tr("and it is {0}", role)
    if present.peak_bytes is None or present.violations:
        return headline, tr("{0}, {1}, gives no valid order", setting.label, role)
    saving = 100 * (present.peak_bytes - peak) / present.peak_bytes
    percent = min(round(saving), 99) if saving >= 1 else round(saving, 2)
    remark = tr("{0}% below {1} ({2:bytes}), {3}", percent, setting.label, present.peak_bytes, role)
    return headline, remark


def verdict_line(ranking: Ranking, recorded: Recorded | None) -> str:
    """The verdict as one sentence."""
    headline, remark = verdict(ranking, recorded)
    return tr("{0}, {1}.", headline, remark) if remark else tr("{0}.", headline)


def advised(ranking: Ranking, recorded: Recorded | None) -> Setting | None:
    """The setting to ask the compiler for, unless asking would gain nothing."""
    if ranking.best is None or ranking.all_equal:
        return None
    best = ranking.best.setting
    in_force = recorded_setting(recorded)
    return None if in_force and best == replace(in_force, graph_kind=best.graph_kind) else best


def spelling_lines(setting: Setting) -> list[tuple[str, str]]:
    """Each front end, and what to write there to get this setting."""
    return [
        (tr("and also") if front_end == ALSO else front_end, text)
        for front_end, text in setting.spellings().items()
    ]


def basis(setting: Setting) -> str:
    if setting.graph_kind is GraphKind.COMPUTE:
        return tr("replayed {0}; memory is an estimate", setting.label)
    return tr("replayed {0} by the rules of execute graphs; memory is an estimate", setting.label)


def outcome_text(sort: Sort) -> str:
    if sort.memory is None:
        return tr("fails")
    peak = sort.memory.peak_bytes
    return tr("{0:bytes}, invalid order", peak) if sort.violations else format_bytes(peak)


def baseline(recorded: Recorded | None) -> tuple[Setting, str]:
    """The setting that the user has now, and how we know."""
    setting = recorded_setting(recorded)
    if recorded is None or setting is None:
        return Setting(Mode.DFS), tr("the default for inference")
    if recorded.sorting_mode is not None:
        return setting, tr("the setting that the dump recorded")
    if recorded.training:
        return setting, tr("the default for training, which the dump left in force")
    return setting, tr("the default for inference, which the dump left in force")


def sort_caveats(sort: Sort) -> Iterator[Caveat]:
    """Why a sort failed, or why its order is invalid."""
    if cycle := blocking_cycle(sort):
        nodes = [edge.producer for edge in cycle]
        yield Caveat(("cycle", len(sort.unsorted), nodes), nodes, cycle)
    if edges := sort.violations:
        code = "released_early" if released_early(sort, edges[0]) else "accepts_cycle"
        yield _about_edges(code, edges)


def graph_caveats(graph: Graph) -> Iterator[Caveat]:
    """What is missing from a graph, whichever way it is sorted."""
    if graph.dropped:
        yield _about_edges("dropped", graph.dropped)
    sizes = size_faults(graph)
    for code, producers in (("unknown_sizes", sizes.unknown), ("weightless", sizes.weightless)):
        if producers:
            nodes = list(dict.fromkeys(producers))
            yield Caveat((code, len(producers), nodes), nodes)
    if sizes.undescribed:
        yield Caveat(("undescribed", len(sizes.undescribed), "DUMP_GE_GRAPH=2"))
    if sizes.new_data_types:
        yield Caveat(("new_data_types", ", ".join(sizes.new_data_types)))


def model_caveats(model: Model) -> Iterator[Caveat]:
    """How far a replay of this kind of file can be trusted."""
    if model.format == "onnx":
        yield Caveat(("approximation",))
        return
    has_ranks = any(op.ranks for graph in model.graphs for op in graph.ops)
    has_forks = any(len(edges) > 1 for graph in model.graphs for edges in graph.outgoing)
    if has_forks and not has_ranks:
        yield Caveat(("no_consumer_order",))


def ranking_caveats(ranking: Ranking) -> Iterator[Caveat]:
    """Where memory priority does the opposite of what its name promises."""
    for outcome in ranking.outcomes:
        plain = ranking.of(replace(outcome.setting, memory_priority=False))
        if not (outcome.setting.by_priority and outcome.peak_bytes and plain and plain.peak_bytes):
            continue
        if outcome.peak_bytes > NOTABLE_RISE * plain.peak_bytes:
            label = plain.setting.label
            yield Caveat(("priority_backfires", label, plain.peak_bytes, outcome.peak_bytes))


def _about_edges(code: str, edges: Sequence[Edge]) -> Caveat:
    nodes = dict.fromkeys(node for edge in edges for node in (edge.producer, edge.consumer))
    return Caveat((code, len(edges), edges[0].producer, edges[0].consumer), list(nodes), edges)

"""The caveats of a result, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from skviz.ge.memory.blocks import plan_of
from skviz.ge.memory.estimate import estimate
from skviz.ge.model.graph import Edge, Graph
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import GraphKind, Mode, Setting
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


def basis(setting: Setting) -> str:
    if setting.graph_kind is GraphKind.COMPUTE:
        return tr("replayed {0}; memory is an estimate", setting.label)
    return tr("replayed {0} by the rules of execute graphs; memory is an estimate", setting.label)


def outcome_text(sort: Sort) -> str:
    if sort.memory is None:
        return tr("fails")
    peak = sort.memory.peak_bytes
    return tr("{0:bytes}, invalid order", peak) if sort.violations else format_bytes(peak)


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
        if model.sparse_weights:
            yield Caveat(("sparse_weights", model.sparse_weights))
        return
    if model.format == "ge_onnx" and len(model.graphs) > 1:
        yield Caveat(("callers_unknown",))
    has_ranks = any(op.ranks for graph in model.graphs for op in graph.ops)
    has_forks = any(len(edges) > 1 for graph in model.graphs for edges in graph.outgoing)
    if has_forks and not has_ranks:
        yield Caveat(("no_consumer_order",))


def ranking_caveats(ranking: Ranking) -> Iterator[Caveat]:
    """Where memory priority does the opposite of what its name promises."""
    for outcome in () if ranking.gap else ranking.outcomes:
        plain = ranking.of(replace(outcome.setting, memory_priority=False))
        if not (outcome.setting.by_priority and outcome.peak_bytes and plain and plain.peak_bytes):
            continue
        if outcome.peak_bytes > NOTABLE_RISE * plain.peak_bytes:
            label = plain.setting.label
            yield Caveat(("priority_backfires", label, plain.peak_bytes, outcome.peak_bytes))
    if not ranking.gap:
        yield from _unfolded(ranking)


def _unfolded(ranking: Ranking) -> Iterator[Caveat]:
    """The estimate folds all that it can, but under memory priority GE may leave some."""
    setting = Setting(Mode.DFS, memory_priority=True)
    outcome = ranking.of(setting)
    if not (outcome and outcome.is_valid and outcome.peak_bytes):
        return
    graph, order = outcome.highest.graph, outcome.highest.order or ()
    left = plan_of(graph).folded - plan_of(graph, folds_shared=False).folded
    peak = estimate(graph, order, folds_shared=False).peak_bytes if left else 0
    if peak > NOTABLE_RISE * outcome.peak_bytes:
        yield Caveat(("priority_unfolds", len(left), setting.label, peak))


def _about_edges(code: str, edges: Sequence[Edge]) -> Caveat:
    nodes = dict.fromkeys(node for edge in edges for node in (edge.producer, edge.consumer))
    return Caveat((code, len(edges), edges[0].producer, edges[0].consumer), list(nodes), edges)

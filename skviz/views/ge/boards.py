"""The tables that change with each step: the frontier and the live tensors."""

from collections.abc import Iterator

from skviz.common.trace import Span, Trace
from skviz.ge.model.options import Mode, Setting
from skviz.ge.reports.explain import size_phrase
from skviz.ge.sorting import steps
from skviz.ge.sorting.forward import EARLY_TYPES, priority_key
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr
from skviz.text.phrases import Phrase
from skviz.views.ge.layout import Layout
from skviz.views.scene import Board, Criterion, Look, Row

LIVE_BOARD = 1
"""Its place among the boards, after the frontier."""


def frontier_board(sort: Sort, trace: Trace, layout: Layout) -> Board:
    setting = sort.setting
    if not setting.mode.is_forward:
        title, hint, middle = tr("Open visits"), tr("innermost first"), tr("Since")
    elif setting.by_priority:
        title, hint, middle = tr("Ready"), tr("a priority set, smallest first"), tr("Fan-out")
    elif setting.mode is Mode.BFS:
        title, hint, middle = tr("Ready"), tr("a queue, front first"), tr("Since")
    else:
        title, hint, middle = tr("Ready"), tr("a stack, top first"), tr("Since")
    rows = list(_frontier_rows(sort, trace, layout))
    criteria = [Criterion(code) for code in _criteria(setting)]
    return Board(title, (tr("Node"), middle, tr("Output")), rows, criteria, hint)


def live_board(sort: Sort) -> Board:
    rows = []
    for each in sort.memory.lifetimes if sort.memory else ():
        if each.size:
            first, last = sort.step_at(each.first), sort.step_at(each.last)
            phrase = ("live_row", each.producer, last, each.size)
            rows.append(Row(first, last + 1, each.producer, phrase, (-each.size, first)))
    return Board(
        tr("Live now"), (tr("Producer"), tr("Until"), tr("Size")), rows, hint=tr("largest first")
    )


def _frontier_rows(sort: Sort, trace: Trace, layout: Layout) -> Iterator[Row]:
    graph, setting = sort.graph, sort.setting
    name_ranks = {graph.node(name): rank for rank, name in enumerate(sorted(graph.places))}
    look: Look = "candidate" if setting.mode.is_forward else "waiting"
    for span in trace.track(steps.FRONTIER).spans():
        node = span.key
        order = _order(sort, span, name_ranks[node])
        drawn = node in layout.centres
        yield Row(span.start, span.stop, node, _cells(sort, span), order, look if drawn else "")


def _cells(sort: Sort, span: Span) -> Phrase:
    node, size = span.key, size_phrase(sort.graph, span.key)
    if sort.setting.by_priority:
        fan_out = priority_key(sort.graph, node, sort.setting.graph_kind).fan_out
        return ("priority_row", node, fan_out, size)
    since = span.value.since
    return ("ready_row", node, ("since_start",) if since is None else ("since_step", since), size)


def _criteria(setting: Setting) -> tuple[str, ...]:
    """The parts of the frontier's sort key, each as the code of the sentence that explains it."""
    if not setting.mode.is_forward:
        return ("still_open",)
    by_priority = ("wider_fan_out", "larger_output", "later_name")
    if setting.mode is Mode.BFS:
        by_arrival = ("released_later", "later_name")
        rest = by_priority if setting.by_priority else by_arrival
        return ("held_back", "not_early", "later_in_file", *rest)
    if setting.by_priority:
        return by_priority
    return ("under_released", "not_early", "later_in_file", "released_earlier", "pushed_earlier")


def _order(sort: Sort, span: Span, name_rank: int) -> tuple[int, ...]:
    """A value for each of the criteria."""
    graph, setting, node = sort.graph, sort.setting, span.key
    key, since = span.value
    if not setting.mode.is_forward:
        return (key,)
    if setting.by_priority:
        fan_out, size, _ = priority_key(graph, node, setting.graph_kind)
        rest: tuple[int, ...] = (fan_out, size, name_rank)
        if setting.mode is Mode.DFS:
            return rest
    elif setting.mode is Mode.BFS:
        rest = (since or 0, name_rank)
    else:
        rest = (-(since or 0), key)
    if since is not None:
        return (0, 0, 0, *rest)
    is_early = graph.ops[node].type in EARLY_TYPES[setting.graph_kind]
    return (1, int(not is_early), node, *rest)

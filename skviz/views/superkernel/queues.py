"""A super kernel's recorded task queues: a lane for the cube cores and one for the vector cores."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.record import QueueEntry, QueueOp, Queues
from skviz.superkernel.runs.super_kernels import task_list
from skviz.views.superkernel.context import Context
from skviz.views.superkernel.glyphs import ROOMY, glyph_of

GAP = 6
SYNC_WIDTH = 10
EVENT_WIDTH = 46
DRAWN_ENTRIES = 3000
EVENTS = (QueueOp.NOTIFY, QueueOp.WAIT, QueueOp.RESET)


class Item(NamedTuple):
    lane: int
    x: int
    width: int
    entry: QueueOp
    node: int | None
    """None for synchronisation, and for a task that post-processing added."""


class Drawing(NamedTuple):
    items: list[Item]
    arrows: list[tuple[Item, Item]]
    """From each signal to the wait for it."""


class Stand(NamedTuple):
    """Where some cores stood when the super kernel failed."""

    lane: int
    kernel: int | None
    """None before the first."""
    is_inside: bool
    """Otherwise somewhere after it."""
    label: str


def queues_panel(context: Context, place: int | None, stands: Sequence[Stand] = ()) -> Markup:
    """Of the scope at `place`, or of the first super kernel."""
    scopes, graph = context.checked.scopes, context.graph
    recorded = {queues.scope_id: queues for queues in context.checked.record.queues}
    places = [at for at, scope in enumerate(scopes) if scope.scope_id in recorded]
    if place is None and places:
        place = places[0]
    queues = drawing = None
    if place in places:
        queues = recorded[scopes[place].scope_id or 0]
        drawing = draw(graph, queues, task_list(context.checked, scopes[place]))
    return context.render(
        "queues.html",
        place=place,
        has_any=bool(places),
        previous=max((at for at in places if place and at < place), default=None),
        following=min((at for at in places if at > (place or 0)), default=None),
        queues=queues,
        drawing=drawing,
        stands=[(each, _x_of(each, drawing)) for each in stands] if drawing else (),
        glyph=lambda index: glyph_of(graph.nodes[index], ROOMY),
    )


def _x_of(stand: Stand, drawing: Drawing) -> int:
    for item in drawing.items:
        if stand.kernel is not None and (item.lane, item.node) == (stand.lane, stand.kernel):
            return item.x + (item.width // 2 if stand.is_inside else item.width + GAP)
    return 0


def draw(graph: Graph, queues: Queues, tasks: Sequence[int]) -> Drawing:
    """Each entry is as far left as its lane allows, and a wait is right of its signal."""
    drawing = Drawing([], [])
    ends = [0, 0]
    signals: tuple[deque[Item], ...] = (deque(), deque())
    for lanes, (entry, position) in _in_order(queues):
        is_task = entry is QueueOp.KERNEL or entry in EVENTS
        node = (
            tasks[position] if is_task and position is not None and position < len(tasks) else None
        )
        width = EVENT_WIDTH if is_task else SYNC_WIDTH
        if node is not None and graph.is_real[node]:
            width = glyph_of(graph.nodes[node], ROOMY).width
        sources = signals[1 - lanes[0]]
        signal = sources.popleft() if entry is QueueOp.AWAIT and sources else None
        x = max(*(ends[lane] for lane in lanes), signal.x + SYNC_WIDTH if signal else 0)
        for lane in lanes:
            drawing.items.append(Item(lane, x, width, entry, node))
            ends[lane] = x + width + GAP
        if entry is QueueOp.SIGNAL:
            signals[lanes[0]].append(drawing.items[-1])
        elif signal:
            drawing.arrows.append((signal, drawing.items[-1]))
    return drawing


def _in_order(queues: Queues) -> Iterator[tuple[tuple[int, ...], QueueEntry]]:
    """The entries of both queues as they could run, each with the lanes that share it."""
    cube, vector = pending = (
        deque(queues.cube[:DRAWN_ENTRIES]),
        deque(queues.vector[:DRAWN_ENTRIES]),
    )
    unanswered = [0, 0]

    def delay(lane: int) -> tuple[bool, bool, float]:
        entry, position = pending[lane][0]
        is_blocked = entry is QueueOp.AWAIT and not unanswered[1 - lane]
        rank = float("inf") if position is None else position
        return is_blocked or entry is QueueOp.BARRIER_ALL, entry is QueueOp.KERNEL, rank

    while cube or vector:
        if (
            cube
            and vector
            and cube[0] == vector[0]
            and cube[0][0] in (QueueOp.KERNEL, QueueOp.BARRIER_ALL)
        ):
            vector.popleft()
            yield (0, 1), cube.popleft()
            continue
        lane = min((lane for lane in (0, 1) if pending[lane]), key=delay)
        entry = pending[lane][0][0]
        unanswered[lane] += entry is QueueOp.SIGNAL
        unanswered[1 - lane] -= entry is QueueOp.AWAIT and unanswered[1 - lane] > 0
        yield (lane,), pending[lane].popleft()

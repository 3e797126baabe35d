"""The scene: the graph of the tasks, and how each looks as the run goes on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from skviz.common.trace import Trace
from skviz.pypto.model.task_record import HUB, NO_CORE
from skviz.pypto.reports.kernel_wording import task_name
from skviz.pypto.sentences import SENTENCES
from skviz.pypto.tasks import dispatch, steps
from skviz.pypto.tasks.waits import Cause
from skviz.text import tr
from skviz.text.language import translate_all
from skviz.views.dataflow import elide, packed
from skviz.views.pypto.kernel.colours import Colours
from skviz.views.pypto.kernel.narration import boards, narrate
from skviz.views.pypto.parts import Part
from skviz.views.scene import Box, Edge, Findable, LegendItem, Look, Mark, Phase, Scene

WIDTH, HEIGHT, HUB_SIZE = 148, 50, 18
COLUMN_PITCH, ROW_PITCH = 188, 60
LINE_CHARACTERS = 22
LEAST_ROWS = 4

_CODES = (
    *(dispatch.OPEN, dispatch.READY, dispatch.DISPATCH, dispatch.POLL, dispatch.PASS_HUB),
    *(steps.START, steps.END, steps.RESULT),
    *(f"WAITED_FOR_{cause.name}" for cause in Cause),
)
_LOOKS: dict[str, Look] = {steps.PENDING: "waiting", steps.RUNNING: "live", steps.DONE: "done"}


def scene(part: Part, trace: Trace, colours: Colours, leaves: list[Findable]) -> Scene:
    is_replay = trace.phases[0].name == steps.DISPATCH_PHASE
    links = _links(part)
    grid = packed(len(part.tasks), links, LEAST_ROWS)
    cells = zip(part.tasks, grid.columns, grid.rows, strict=True)
    end = len(trace.steps)
    return Scene(
        words=translate_all(SENTENCES),
        boxes=[_box(part, colours, *cell) for cell in cells],
        edges=[Edge(*link) for link in links],
        steps=narrate(part, trace),
        phases=[Phase(0, tr("Dispatch, replayed") if is_replay else tr("Run, as recorded"))],
        marks=list(_marks(part, trace, is_replay)),
        edge_marks=[Mark(end - 1, end, index, "live") for index in _critical_edges(part, links)],
        boards=boards(part, trace, is_replay),
        legend=list(_legend(part, is_replay)),
        findable=leaves,
        codes=_CODES,
        break_name=tr("critical task"),
        phase_name=tr("phase"),
    )


def _links(part: Part) -> list[tuple[int, int]]:
    nodes, successors = part.nodes, part.run.record.successors
    pairs = ((task, other) for task in part.tasks for other in successors[task] if other in nodes)
    return [(nodes[task], nodes[other]) for task, other in dict.fromkeys(pairs) if task != other]


def _box(part: Part, colours: Colours, task: int, column: int, row: int) -> Box:
    record, leaf = part.run.record, part.run.leaf_of(task)
    name, kind = task_name(record, task), record.kinds[record.kind_of[task]]
    place = (part.key(task), name, column * COLUMN_PITCH, row * ROW_PITCH)
    if leaf is None:
        caption = tr("hub") if kind.core_type == HUB else tr("no times")
        return Box(*place, HUB_SIZE, HUB_SIZE, "diamond", caption=caption, search=caption)
    core = record.cores[record.core_of[task]].name
    return Box(
        *place,
        WIDTH,
        HEIGHT,
        tone=colours.tone(task),
        label=f"{elide(leaf.title, LINE_CHARACTERS)}\n{name}",
        foot=f"{core} · {part.run.waits.duration(task):,}",
        search=" ".join([leaf.title, leaf.name, leaf.hash, kind.label, core]),
        far=True,
    )


def _marks(part: Part, trace: Trace, is_replay: bool) -> Iterator[Mark]:
    for track, look in _LOOKS.items():
        for start, stop, task, _ in trace.track(track).spans():
            yield Mark(start, stop, part.nodes[task], look)
    if not is_replay:
        for task, node in part.nodes.items():
            if part.run.record.core_of[task] == NO_CORE:
                yield Mark(0, len(trace.steps), node, "loose")


def _critical_edges(part: Part, links: Sequence[tuple[int, int]]) -> Iterator[int]:
    """Those that lead to a critical task from its last input, also through hubs."""
    record, inputs = part.run.record, part.run.waits.last_inputs
    incoming = defaultdict(list)
    for index, (source, target) in enumerate(links):
        incoming[part.tasks[target]].append((part.tasks[source], index))
    for task, _, blocker, _ in part.run.waits.critical_path:
        seen = set()
        while blocker is not None and inputs[task] == blocker and task not in seen:
            seen.add(task)
            ways = (
                (source, index)
                for source, index in incoming[task]
                if source == blocker
                or (record.core_of[source] == NO_CORE and inputs[source] == blocker)
            )
            if way := next(ways, None):
                task = way[0]
                yield way[1]


def _legend(part: Part, is_replay: bool) -> Iterator[LegendItem]:
    yield LegendItem(tr("now"), "now")
    if is_replay:
        yield LegendItem(tr("pending"), "waiting")
    yield LegendItem(tr("ready"), "candidate")
    yield LegendItem(tr("on a core"), "live")
    yield LegendItem(tr("done"), "done", tone="cube")
    yield LegendItem(tr("ahead"), "ahead")
    if len(part.timed) < len(part.tasks):
        yield LegendItem(tr("hub"), "done", "diamond")
    yield LegendItem(tr("critical"), "live", "edge")

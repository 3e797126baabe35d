"""A SuperKernel run as a scene.

If the compiler's record contradicts the replay, one more step follows the replay's last, and shows
the recorded scopes. That step is then the result, and the layout is made for it.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from msgspec.structs import replace

from skviz.common.trace import Span
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.reasons import BreakReason, DeadlockDetail, PostStatus, Reason
from skviz.superkernel.reports.summary import launches_phrase
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.steps import CONSUMED, SCOPES, STREAMS, UNFUSIBLE
from skviz.text import msg, tr
from skviz.text.language import translate_all
from skviz.views.scene import (
    NO_NODE,
    Findable,
    LegendItem,
    Look,
    Mark,
    Phase,
    Scene,
    Step,
    marks_of,
)
from skviz.views.superkernel.bands import Bands
from skviz.views.superkernel.boards import boards
from skviz.views.superkernel.layout import Layout
from skviz.views.superkernel.narration import Narrator, phases, result_step
from skviz.views.superkernel.sentences import SENTENCES

LEGEND = (
    LegendItem(msg("consumed"), tone="cube"),
    LegendItem(msg("picked"), "now"),
    LegendItem(msg("candidate"), "candidate"),
    LegendItem(msg("waiting"), "waiting", "circle"),
    LegendItem(msg("ahead"), "ahead"),
    LegendItem(msg("unfusible"), "problem"),
    LegendItem(msg("left out"), "loose", "circle"),
    LegendItem(msg("notify"), shape="diamond"),
    LegendItem(msg("wait"), shape="circle"),
    LegendItem(msg("reset"), shape="square"),
    LegendItem(msg("markers"), shape="tick"),
)
FAR_LEGEND = (
    LegendItem(msg("scope"), shape="band"),
    LegendItem(msg("scope that failed post-processing"), "problem", "band"),
    LegendItem(msg("unfusible kernel or task"), "problem"),
    LegendItem(msg("task left out"), "loose"),
)
CODES = tuple(
    dict.fromkeys(
        code.value for kind in (Reason, BreakReason, DeadlockDetail, PostStatus) for code in kind
    )
)
"""All that a breakpoint may name."""
_LOOKS: dict[str, Look] = {CONSUMED: "done", UNFUSIBLE: "problem"}


def whole_scene(checked: CheckedRun, layout: Layout, traced: Run) -> Scene:
    """`traced` is the same replay, with its trace."""
    assert traced.trace is not None
    tracks = traced.trace.tracks
    marks = [
        Mark(start, stop, node, look)
        for track, look in _LOOKS.items()
        for start, stop, node, _ in tracks[track].spans()
    ]
    steps = Narrator(traced).steps(traced.trace.steps)
    return _scene(checked, layout, steps, marks, tracks[SCOPES].spans(), tracks[STREAMS].spans())


def ending_scene(checked: CheckedRun, layout: Layout) -> Scene:
    """The same from the replay's last step on, which needs no trace."""
    run = checked.run
    last = run.last_step
    consumed = run.rounds[-1].order or [
        node for scope in run.passes[0].scopes for node in scope.nodes
    ]
    unfusible = [node for node, standing in enumerate(run.final_standings) if not standing.fusible]
    marks = [
        *marks_of(last, last + 1, consumed, "done"),
        *marks_of(last, last + 1, unfusible, "problem"),
    ]
    scopes = (Span(last, last + 1, scope.serial, scope) for scope in run.scopes)
    earlier = scopes if checked.counts_record else ()
    return _scene(checked, layout, [result_step(run)], marks, earlier, ())


def _scene(
    checked: CheckedRun,
    layout: Layout,
    steps: list[Step],
    marks: list[Mark],
    scopes: Iterable[Span],
    streams: Iterable[Span],
) -> Scene:
    """`steps` end with the replay's last."""
    run = checked.run
    last = run.last_step
    first = last + 1 - len(steps)
    segments = phases(run)
    marks += _left_out(run)
    if checked.counts_record:
        last += 1
        marks += _recorded(checked, last)
        segments.append(Phase(last, tr("Record"), tr("The compiler's own log")))
        phrase = ("step.record", len(checked.scopes), launches_phrase(checked.launches))
        steps.append(Step(NO_NODE, phrase))
    bands = Bands(checked, scopes, last)
    return Scene(
        words=translate_all(SENTENCES),
        boxes=layout.boxes,
        edges=layout.edges(),
        steps=steps,
        phases=segments,
        marks=marks,
        legend=_translated(LEGEND),
        boards=boards(run, list(streams)),
        lanes=layout.lanes(),
        members=bands.members,
        bands=bands.bands,
        landmarks=layout.landmarks(),
        findable=list(_regions(checked)),
        codes=CODES,
        id_labels=("scopeId", "streamId"),
        far_legend=_translated(FAR_LEGEND),
        legend_note=tr("c cube, v vector cores"),
        break_name=tr("break"),
        phase_name=tr("pass"),
        band_name=tr("Final scopes"),
        landmark_name=tr("Regions"),
        first_step=first,
    )


def _regions(checked: CheckedRun) -> Iterator[Findable]:
    """The first region of each name."""
    firsts = {span.name: span.begin for span in reversed(checked.run.regions.spans) if span.name}
    for name, begin in reversed(firsts.items()):
        yield Findable(
            tr("Region {0}", name), f"scopeName {name}", {"node": begin}
        )  # not a message


def _translated(legend: Sequence[LegendItem]) -> list[LegendItem]:
    return [replace(item, label=tr(item.label)) for item in legend]


def _left_out(run: Run) -> Iterator[Mark]:
    """Fusible nodes that are in no scope, from the step that took them out."""
    end = run.last_step + 1
    starts = [phase.start for phase in run.phases if phase.name == "initial"]
    taken_out: dict[int, int] = {}
    for each, stop in zip(run.rounds, [*starts[1:], end], strict=True):
        taken_out = {cut.removed: cut.step for cut in each.cuts if cut.removed is not None}
        taken_out |= {node: left.step for left in each.runs_left_out for node in left.run}
        yield from (Mark(step, stop, node, "loose") for node, step in taken_out.items())
    for node in filterfalse(run.scope_of.__contains__, range(len(run.standings))):
        if run.standings[node].fusible and node not in taken_out:
            yield Mark(end - 1, end, node, "loose")


def _recorded(checked: CheckedRun, step: int) -> Iterator[Mark]:
    """The record says which nodes are in scopes, and why kernels are out, but not other nodes."""
    scoped = checked.place_of_node
    yield from marks_of(step, step + 1, scoped, "done")
    for node in filterfalse(scoped.__contains__, range(len(checked.run.graph.nodes))):
        yield Mark(step, step + 1, node, "problem" if checked.recorded_reason(node) else "loose")

"""A SuperKernel run as a scene.

If the compiler's record contradicts the replay, one more step follows the replay's last, and shows
the recorded scopes. That step is then the result, and the layout is made for it.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from skviz.common.trace import Trace
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.reasons import BreakReason, DeadlockDetail, PostStatus, Reason
from skviz.superkernel.reports.summary import launches_phrase
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.steps import CONSUMED, SCOPES, STREAMS, UNFUSIBLE
from skviz.text import msg, tr
from skviz.text.language import translate_all
from skviz.views.scene import NO_NODE, Findable, LegendItem, Look, Mark, Phase, Scene, Step
from skviz.views.superkernel.bands import Bands
from skviz.views.superkernel.boards import boards
from skviz.views.superkernel.layout import Layout
from skviz.views.superkernel.narration import Narrator, phases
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


def build_scene(checked: CheckedRun, layout: Layout, since: int) -> Scene:
    """From step `since` on."""
    run, trace = checked.run, checked.run.trace
    assert trace is not None
    steps = Narrator(run, trace, since).steps()
    segments = phases(run, trace)
    marks = [*_tracked(trace, since), *_left_out(run, trace)]
    if checked.counts_record:
        extra = len(trace.steps)
        marks += _recorded(checked, extra)
        segments.append(Phase(extra, tr("Record"), tr("The compiler's own log")))
        phrase = ("step.record", len(checked.scopes), launches_phrase(checked.launches))
        steps.append(Step(NO_NODE, phrase))
    last = since + len(steps) - 1
    bands = Bands(checked, trace.tracks[SCOPES].spans(since) if since < last else (), last)
    return Scene(
        words=translate_all(SENTENCES),
        boxes=layout.boxes,
        edges=layout.edges(),
        steps=steps,
        phases=segments,
        marks=marks,
        legend=_translated(LEGEND),
        boards=boards(run, list(trace.tracks[STREAMS].spans(since))),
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
        first_step=since,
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


def _tracked(trace: Trace, since: int) -> Iterator[Mark]:
    looks: dict[str, Look] = {CONSUMED: "done", UNFUSIBLE: "problem"}
    for track, look in looks.items():
        for start, stop, node, _ in trace.tracks[track].spans(since):
            yield Mark(start, stop, node, look)


def _left_out(run: Run, trace: Trace) -> Iterator[Mark]:
    """Fusible nodes that are in no scope, from the step that took them out."""
    end = len(trace.steps)
    starts = [phase.start for phase in trace.phases if phase.name == "initial"]
    taken_out: dict[int, int | None] = {}
    for each, stop in zip(run.rounds, [*starts[1:], end], strict=True):
        taken_out = {cut.removed: cut.step for cut in each.cuts if cut.removed is not None}
        taken_out |= {node: left.step for left in each.runs_left_out for node in left.run}
        yield from (Mark(step or 0, stop, node, "loose") for node, step in taken_out.items())
    for node, standing in enumerate(run.standings):
        if standing.fusible and node not in run.scope_of and node not in taken_out:
            yield Mark(end - 1, end, node, "loose")


def _recorded(checked: CheckedRun, step: int) -> Iterator[Mark]:
    """The record says which nodes are in scopes, and why kernels are out, but not other nodes."""
    scoped = checked.place_of_node
    for node in range(len(checked.run.graph.nodes)):
        outside: Look = "problem" if checked.recorded_reason(node) else "loose"
        yield Mark(step, step + 1, node, "done" if node in scoped else outside)

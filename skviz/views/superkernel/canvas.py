"""A SuperKernel run as a scene.

If the compiler's record contradicts the replay, one more step follows the replay's last, and shows
the recorded scopes. That step is then the result, and the layout is made for it.
"""

from collections.abc import Iterator

from skviz.common.trace import Trace
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.reports.summary import launches_phrase
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.steps import CONSUMED, SCOPES, STREAMS, UNFUSIBLE
from skviz.views.scene import NO_NODE, LegendItem, Look, Mark, Phase, Scene, Step
from skviz.views.superkernel.bands import Bands
from skviz.views.superkernel.boards import boards
from skviz.views.superkernel.layout import Layout
from skviz.views.superkernel.narration import Narrator, phases
from skviz.views.superkernel.sentences import SENTENCES

LEGEND = (
    LegendItem("consumed", tone="cube"),
    LegendItem("picked", "now"),
    LegendItem("candidate", "candidate"),
    LegendItem("waiting", "waiting", "circle"),
    LegendItem("ahead", "ahead"),
    LegendItem("unfusible", "problem"),
    LegendItem("left out", "loose", "circle"),
    LegendItem("notify", shape="diamond"),
    LegendItem("wait", shape="circle"),
    LegendItem("reset", shape="square"),
    LegendItem("markers", shape="tick"),
)
FAR_LEGEND = (
    LegendItem("scope", shape="band"),
    LegendItem("scope that failed post-processing", "problem", "band"),
    LegendItem("unfusible kernel or task", "problem"),
    LegendItem("task left out", "loose"),
)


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
        segments.append(Phase(extra, SENTENCES["phase.record"], SENTENCES["phase.record_context"]))
        phrase = ("step.record", len(checked.scopes), launches_phrase(checked.launches))
        steps.append(Step(NO_NODE, phrase))
    last = since + len(steps) - 1
    bands = Bands(checked, trace.tracks[SCOPES].spans(since) if since < last else (), last)
    return Scene(
        words=SENTENCES,
        boxes=layout.boxes,
        edges=layout.edges(),
        steps=steps,
        phases=segments,
        marks=marks,
        legend=LEGEND,
        boards=boards(run, list(trace.tracks[STREAMS].spans(since))),
        lanes=layout.lanes(),
        members=bands.members,
        bands=bands.bands,
        landmarks=layout.landmarks(),
        far_legend=FAR_LEGEND,
        legend_note="c cube, v vector cores",
        band_name="Final scopes",
        landmark_name="Regions",
        first_step=since,
    )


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

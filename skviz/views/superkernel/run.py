"""One SuperKernel replay, as the app and the exports show it."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from markupsafe import Markup
from msgspec.structs import replace

from skviz.common.engine import Comparison
from skviz.common.options import Settings
from skviz.superkernel.advice.remedy import Allowance
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.reports import summary
from skviz.text import tr
from skviz.views.base import (
    STEPS_TAB,
    Control,
    Details,
    Menu,
    Opening,
    RunView,
    Section,
    Tab,
    Timeline,
)
from skviz.views.scene import NODE, Scene
from skviz.views.sides.pairing import Pairing
from skviz.views.superkernel import tables
from skviz.views.superkernel.bands import SCOPE
from skviz.views.superkernel.canvas import ending_scene, whole_scene
from skviz.views.superkernel.context import VERDICT, Context, Prepared
from skviz.views.superkernel.controls import controls
from skviz.views.superkernel.details import Inspector
from skviz.views.superkernel.device.faults import FaultsView
from skviz.views.superkernel.device.replay import measured_timeline
from skviz.views.superkernel.device.times import TimesView
from skviz.views.superkernel.findings import TOP, Findings
from skviz.views.superkernel.layers import LayersView
from skviz.views.superkernel.queues import queues_panel
from skviz.views.superkernel.ranges import RANGE, range_details
from skviz.views.superkernel.timeline import timeline

DOCK_SHARE = 0.56
"""Room for the findings; the canvas takes back what it needs to show nodes."""
FAULT_DOCK_SHARE = 0.42
"""Room for the queues, so that the suspects' streams stay in view."""
LONG_RUN_STEPS = 5_000


def prepare(dump: Dump) -> Prepared:
    """Build the graph once, for all runs to share. A bad graph is refused here."""
    _ = dump.graph
    return Prepared(dump)


def _after(html: Markup, details: Details) -> Details:
    return replace(details, html=html + details.html) if html else details


class SuperKernelView(RunView):
    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        self.context = Context(prepared, settings)
        self.checked = self.context.checked
        self.run = self.context.run
        self._findings = Findings(self.context)
        self._inspector = Inspector(self.context, self._findings)
        self._layers = LayersView(self.context)
        self._times = TimesView(self.context)
        self._faults = FaultsView(self.context)

    def scene(self) -> Scene:
        return self._with_overlays(
            whole_scene(self.checked, self.context.layout, self.context.traced)
        )

    @property
    def is_long(self) -> bool:
        return self.run.last_step >= LONG_RUN_STEPS

    def ending(self) -> Scene:
        return self._with_overlays(ending_scene(self.checked, self.context.layout))

    def compared_with(self, other: "SuperKernelView") -> Comparison:
        # Imported on first use, which spares the first picture.
        from skviz.superkernel.comparison.report import compare_runs

        return compare_runs(self.context.checked_with_trace, other.context.checked_with_trace)

    def beside(self, other: "SuperKernelView") -> Pairing:
        from skviz.views.superkernel.sides import pair_runs

        return pair_runs(self.context.checked_with_trace, other.context.checked_with_trace)

    def size(self) -> str:
        graph = self.run.graph
        return tr("{0:node/nodes}, {1:stream/streams}", len(graph.nodes), len(graph.streams))

    def basis(self) -> str:
        return self.context.words.text(summary.basis_phrase(self.checked))

    def answer(self) -> Markup:
        return self.context.render("answer.html")

    def controls(self) -> Sequence[Control | Menu]:
        return controls(self.checked)

    def tabs(self) -> Sequence[Tab]:
        return self._tabs(self._findings.count + len(self._times.losses), self._layers.tabs())

    def first_tabs(self) -> Sequence[Tab]:
        return self._tabs(None, [])

    def _tabs(self, findings: int | None, layers: Sequence[Tab]) -> Sequence[Tab]:
        context = self.context
        scopes, nodes = len(self.checked.scopes), len(self.run.graph.nodes)
        regions = len(self.run.regions.spans)
        hint = context.words.text(("advice.alone",))
        queues_hint = tr("As the compiler recorded them. Select a scope to see its queues.")
        return [
            *self._faults.tabs(),
            Tab("findings", tr("Findings"), findings, hint, self._all_findings),
            *self._times.tabs(),
            *layers,
            Tab("scopes", tr("Scopes"), scopes, table=partial(tables.scopes_table, context)),
            STEPS_TAB,
            Tab("nodes", tr("Nodes"), nodes, table=partial(tables.nodes_table, context)),
            Tab("regions", tr("Regions"), regions, table=partial(tables.regions_table, context)),
            Tab("queues", tr("Task queues"), None, queues_hint, self._queues, True),
        ]

    def opening(self) -> Opening:
        selection = TOP if self.is_long or self._findings.count else ""
        if self.run.is_what_if or self.checked.is_in_doubt:
            selection = VERDICT
        selection = self._faults.opening() or self._times.opening() or selection
        if self.context.faults:
            return Opening(selection=selection, dock_share=FAULT_DOCK_SHARE, reveals_selection=True)
        return Opening(selection=selection, dock_share=DOCK_SHARE)

    def details(self, selection: str) -> Details | None:
        if selection == VERDICT:
            return self._inspector.verdict()
        if selection in self._nodes:
            node = self._nodes[selection]
            return _after(self._times.of_node(node), self._inspector.node(node))
        if selection in self._scopes:
            place = self._scopes[selection]
            return _after(self._times.of_scope(place), self._inspector.scope(place))
        for view in (self._faults, self._times):
            if selection in view.selections():
                return view.details(selection)
        if selection.startswith(RANGE):
            return range_details(self.context, selection)
        return self._findings.details(selection)

    def selections(self) -> Iterable[str]:
        device = [*self._faults.selections(), *self._times.selections()]
        return [VERDICT, *device, *self._nodes, *self._scopes, *self._findings.selections()]

    def timeline(self) -> Timeline:
        if self.context.times.attached.has_times:
            return measured_timeline(self.context.times)
        return timeline(self.checked, self.context.layout)

    def report(self) -> Sequence[Section]:
        points = [self.context.words.text(phrase) for phrase in summary.heading(self.checked)]
        device = [*self._faults.sections(), *self._times.sections()]
        return [
            *device,
            Section(tr("Result"), points),
            *self._findings.sections(),
            *self._layers.sections(),
        ]

    def result(self) -> object:
        graph = self.run.graph
        scopes = [
            (graph.ids(scope.nodes), scope.reason, graph.id_of(scope.trigger), scope.is_fused)
            for scope in self.checked.replayed_scopes
        ]
        return self.run.status, scopes

    def act(self, action: str) -> None:
        if action in ("cancel", "resume"):
            self.context.advice_job.is_cancelled = action == "cancel"
        for allowance in Allowance:
            if action == f"allow-{allowance.value}":
                self.context.switch(allowance)

    @property
    def has_background_work(self) -> bool:
        return True

    def keep_working(self) -> None:
        self.context.advice_job.look()

    def settle(self) -> None:
        self.context.advice_job.finish()

    def _with_overlays(self, scene: Scene) -> Scene:
        return replace(scene, overlays=self._times.overlays())

    def _all_findings(self, selection: str) -> Markup:
        return self._times.findings() + self._findings.panel(selection)

    def _queues(self, selection: str) -> Markup:
        place = self._scopes.get(selection)
        if selection in self._nodes:
            node = self._nodes[selection]
            place = self.context.place_of_node.get(node)
            if place is None and self.checked.record.queues:
                return self.context.render("no_queues.html", index=node)
        return queues_panel(self.context, place)

    @cached_property
    def _nodes(self) -> dict[str, int]:
        return {f"{NODE}{node_id}": index for node_id, index in self.run.graph.index_of.items()}

    @cached_property
    def _scopes(self) -> dict[str, int]:
        return {f"{SCOPE}{place}": place for place in range(len(self.checked.scopes))}

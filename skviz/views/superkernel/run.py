"""One SuperKernel replay, as the app and the exports show it."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from markupsafe import Markup

from skviz.options import Settings
from skviz.scene import Scene, Spotlight
from skviz.superkernel import summary
from skviz.superkernel.assessment import assess
from skviz.superkernel.dump import Dump
from skviz.superkernel.frames import nodes_frame, scopes_frame
from skviz.superkernel.words import node_name
from skviz.views.base import STEPS_TAB, Control, Details, Menu, Opening, Run, Section, Tab, Timeline
from skviz.views.panels import Panels
from skviz.views.superkernel.bands import SCOPE, launch_label
from skviz.views.superkernel.canvas import build_scene
from skviz.views.superkernel.controls import controls
from skviz.views.superkernel.glyphs import cores_label
from skviz.views.superkernel.layout import Layout
from skviz.views.superkernel.timeline import timeline
from skviz.views.superkernel.words import TABLE
from skviz.words import Words

NODE = "node:"
VERDICT = "verdict"


def prepare(dump: Dump) -> Dump:
    """Link the graph, which refuses a bad one, and which all runs then share."""
    _ = dump.graph
    return dump


class SuperKernelRun(Run):
    def __init__(self, dump: Dump, settings: Settings) -> None:
        self.assessment = assess(dump, settings, record=True)
        self.run = self.assessment.run
        assert self.run.trace is not None
        self.trace = self.run.trace
        self.words = Words(TABLE, partial(node_name, self.run.graph))
        self.panels = Panels("superkernel/templates", self.words)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.assessment)

    def scene(self) -> Scene:
        return build_scene(self.assessment, self.trace, self.layout)

    def size(self) -> str:
        graph = self.run.graph
        return self.words.text(("size", len(graph.nodes), len(graph.streams)))

    def answer(self) -> Markup:
        return self._render("answer.html", replay_step=len(self.trace.steps) - 1)

    def controls(self) -> Sequence[Control | Menu]:
        return controls(self.assessment)

    def tabs(self) -> Sequence[Tab]:
        run = self.run
        return [
            STEPS_TAB,
            Tab("scopes", "Scopes", len(run.scopes), table=partial(scopes_frame, run)),
            Tab("nodes", "Nodes", len(run.graph.nodes), table=partial(nodes_frame, run)),
        ]

    def opening(self) -> Opening:
        return Opening(selection=VERDICT if self.assessment.counts_record else "")

    def details(self, selection: str) -> Details | None:
        if selection == VERDICT:
            return self._verdict()
        if selection in self._nodes:
            return self._node(self._nodes[selection])
        if selection in self._scopes:
            return self._scope(self._scopes[selection])
        return None

    def selections(self) -> Iterable[str]:
        return [VERDICT, *self._nodes, *self._scopes]

    def timeline(self) -> Timeline:
        return timeline(self.assessment, self.layout)

    def report(self) -> Sequence[Section]:
        assessment = self.assessment
        phrases = [
            summary.launches_phrase(assessment.launches),
            summary.verdict_phrase(assessment),
            *summary.caveats(assessment),
        ]
        return [Section("Result", [self.words.text(phrase) for phrase in phrases])]

    def result(self) -> object:
        graph = self.run.graph
        scopes = [
            (graph.ids(scope.nodes), scope.reason, graph.id_of(scope.trigger), scope.is_fused)
            for scope in self.assessment.replayed_scopes
        ]
        return self.run.status, scopes

    @cached_property
    def _nodes(self) -> dict[str, int]:
        return {f"{NODE}{node_id}": index for node_id, index in self.run.graph.index_of.items()}

    @cached_property
    def _scopes(self) -> dict[str, int]:
        return {f"{SCOPE}{place}": place for place in range(len(self.assessment.scopes))}

    @cached_property
    def _scope_of(self) -> dict[int, int]:
        scopes = self.assessment.scopes
        return {node: place for place, scope in enumerate(scopes) for node in scope.nodes}

    def _render(self, template: str, **context: object) -> Markup:
        return self.panels.render(template, assessment=self.assessment, run=self.run, **context)

    def _verdict(self) -> Details:
        html = self._render(
            "verdict.html",
            verdict=summary.verdict_phrase(self.assessment),
            caveats=summary.caveats(self.assessment),
            replay_step=len(self.trace.steps) - 1,
        )
        difference = self.assessment.verification.first_difference
        node = difference.node if difference else None
        return Details(html, None if node is None else Spotlight([node]))

    def _node(self, index: int) -> Details:
        need = cores_label(self.run.graph.needs[index])
        place = self._scope_of.get(index)
        return Details(self._render("node.html", index=index, need=need, place=place))

    def _scope(self, place: int) -> Details:
        scope = self.assessment.scopes[place]
        launch = launch_label(self.run, scope)
        return Details(self._render("scope.html", place=place, scope=scope, launch=launch))

"""One graph of a dump under one setting, beside all the other settings."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from markupsafe import Markup

from skviz.common.options import Settings
from skviz.ge.answer import Answer, answer_for
from skviz.ge.gaps import Cause
from skviz.ge.loading import open_model
from skviz.ge.model.dump import Dump
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import (
    ATC,
    GE_API,
    TORCHAIR,
    GraphKind,
    chosen_setting,
    recorded_setting,
)
from skviz.ge.reports import explain, verdict
from skviz.ge.sorting.faults import size_faults
from skviz.ge.sorting.sorts import sort_graph
from skviz.text import tr
from skviz.views import base
from skviz.views.ge import curves, tables
from skviz.views.ge.canvas import OUTSIDE_KEY, build_scene
from skviz.views.ge.controls import controls
from skviz.views.ge.details import LISTED_ROWS, node_page, open_graph
from skviz.views.ge.layout import lay_out
from skviz.views.ge.narration import spotlight
from skviz.views.ge.placement import placement_plot
from skviz.views.ge.report import report
from skviz.views.ge.shapes import shape_form
from skviz.views.ge.sides import pair_sorts
from skviz.views.panels import Panels
from skviz.views.plots import Plot
from skviz.views.scene import NODE, Findable, Scene
from skviz.views.sides.pairing import Pairing

CACHED = 4
GRAPHS = "graphs"


class Prepared:
    """A dump, with the work that a change of setting need not repeat."""

    def __init__(self, dump: Dump) -> None:
        self.model = lru_cache(CACHED)(partial(open_model, dump))
        self.model(None)
        self.layout = lru_cache(CACHED)(lay_out)
        self.answer = lru_cache(CACHED)(partial(_answer, self.model))


def _answer(
    model_for: Callable[[str | None], Model], shapes: str | None, graph: str | None, kind: GraphKind
) -> Answer:
    model = model_for(shapes)
    return answer_for(model, model.select(graph)[:1], {"graph_kind": kind.value})


def check(prepared: Prepared, settings: Settings) -> None:
    """Refuse bad settings without sorting anything."""
    model = prepared.model(settings.get("input_shape"))
    chosen_setting(settings, model.recorded)
    graph = model.select(settings.get("graph"))[0]
    if "focus" in settings:
        graph.node(settings["focus"])


class SortView(base.RunView):
    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        shapes = settings.get("input_shape")
        setting = chosen_setting(settings, prepared.model(shapes).recorded)
        self.found = prepared.answer(shapes, settings.get("graph"), setting.graph_kind)
        self.model = model = self.found.model
        self.settings = settings
        self.graph = graph = self.found.graphs[0]
        self.focus = graph.node(settings["focus"]) if "focus" in settings else None
        self.layout = prepared.layout(graph, self.focus)
        self.sort = sort_graph(graph, setting, record=True)
        self.ranking = self.found.ranking
        self.every_graph = [
            self.sort if each is graph else sort_graph(each, self.sort.setting)
            for each in model.graphs
        ]
        self.panels = Panels("ge/templates", explain.words_for(graph))
        caveats = (
            *explain.sort_caveats(self.sort),
            *explain.ranking_caveats(self.ranking),
            *explain.graph_caveats(graph),
            *explain.model_caveats(model),
        )
        self.caveats = {f"caveat:{index}": caveat for index, caveat in enumerate(caveats)}
        self._nodes = {NODE + op.name: node for node, op in enumerate(graph.ops)}

    def scene(self) -> Scene:
        assert self.sort.trace
        others = [
            Findable(handle, graph.name, open_graph(self.model, graph))
            for graph, handle in self.model.handles.items()
            if graph is not self.graph
        ]
        return build_scene(self.sort, self.sort.trace, self.layout, others, self.found.has_peaks)

    def beside(self, other: "SortView") -> Pairing:
        return pair_sorts(self.sort, other.sort)

    def size(self) -> str:
        return tr("{0:node/nodes}", len(self.graph))

    def basis(self) -> str:
        return explain.basis(self.sort.setting)

    def answer(self) -> Markup:
        headline, remark = verdict.verdict(self.found)
        caller = self.model.callers.get(self.graph)
        return self.panels.render(
            "answer.html",
            headline=headline,
            remark=remark,
            has_peak=bool(self.ranking.best and self.ranking.best.peak_bytes),
            is_recorded=self.found.placement is not None,
            gap=self.ranking.gap,
            is_whole=not self.graph.is_subgraph and self.model.format != "ge_onnx",
            setting=self.sort.setting,
            is_what_if=self.sort.setting != chosen_setting({}, self.model.recorded),
            handle=self.model.handles[self.graph],
            caveats=self.caveats,
            other_graphs=[sort for sort in self.every_graph if sort is not self.sort],
            focus=None if self.focus is None else self.graph.ops[self.focus].name,
            caller=caller and caller.graph.ops[caller.node].name,
            to_caller=caller and open_graph(self.model, caller.graph),
        )

    def controls(self) -> Sequence[base.Control | base.Menu]:
        return list(controls(self.model, self.graph, self.settings))

    def tabs(self) -> Sequence[base.Tab]:
        tabs = [
            base.Tab("memory", tr("Memory"), panel=self._ranking_panel, plots=self._plots),
            base.Tab("order", tr("Order"), table=partial(tables.order_table, self.sort)),
        ]
        if self.found.placement:
            panel, plots = self._placement_panel, self._placement_plots
            tabs.insert(0, base.Tab("placement", tr("Placement"), panel=panel, plots=plots))
        if self.caveats:
            tabs.append(
                base.Tab("caveats", tr("Caveats"), len(self.caveats), panel=self._caveats_panel)
            )
        if len(self.model.graphs) > 1:
            table = partial(tables.graphs_table, self.model, self.every_graph)
            tabs.append(base.Tab("graphs", tr("Graphs"), len(self.model.graphs), table=table))
        return [*tabs, base.STEPS_TAB]

    def opening(self) -> base.Opening:
        step = curves.opening_step(self.sort) if self.found.has_peaks else 0
        return base.Opening(step, dock_on_top=True, dock_share=0.48, details_follow_step=True)

    def details(self, selection: str) -> base.Details | None:
        if selection in self.caveats:
            caveat = self.caveats[selection]
            html = self.panels.render("caveat.html", caveat=caveat, listed=LISTED_ROWS)
            return base.Details(html, spotlight(caveat))
        if selection in self._nodes:
            node = self._nodes[selection]
            in_focus = node == self.focus
            page = node_page(
                self.panels, self.model, self.sort, self.ranking, node, in_focus=in_focus
            )
            return base.Details(page)
        if selection == GRAPHS:
            return base.Details(self._graphs_page())
        if selection == NODE + OUTSIDE_KEY and self.layout.outside:
            return base.Details(self.panels.render("outside.html", focus=self.focus))
        return None

    def selections(self) -> Iterator[str]:
        yield GRAPHS
        yield from self.caveats
        yield from self._nodes
        if self.layout.outside:
            yield NODE + OUTSIDE_KEY

    def timeline(self) -> base.Timeline:
        return tables.timeline(self.sort)

    def report(self) -> Sequence[base.Section]:
        return report(self.found, self.sort, self.every_graph, self.caveats.values())

    def result(self) -> object:
        return {"pop_order": self.sort.pop_order, "order": self.sort.order}

    def _plots(self) -> list[Plot]:
        unknown = len(size_faults(self.graph).unknown)
        hint = tr("an estimate, without GE's packing")
        if unknown:
            hint = tr("an estimate, without {0:unknown size/unknown sizes}", unknown)
        if (stride := curves.positions_per_point(len(self.graph))) > 1:
            hint = tr("{0}; the highest of every {1:count}", hint, stride)
        if not self.found.has_peaks:
            gap = self.ranking.gap
            asks = gap and gap.cause is Cause.DYNAMIC_INPUTS and self.model.open_inputs
            hint = tr("Fill in the input shapes on the right to see the curves.")
            return [curves.empty_plot(hint if asks else verdict.ranking_verdict(self.found).line)]
        return [curves.memory_plot(self.ranking, self.sort, hint)]

    def _placement_plots(self) -> list[Plot]:
        found = self.found
        assert found.placement is not None
        live = None if found.packing_bytes is None else found.recorded_bytes
        return [placement_plot(found.placement, live, self.sort)]

    def _placement_panel(self, _selection: str) -> Markup:
        return self.panels.render(
            "placement.html",
            answer=self.found,
            placement=self.found.placement,
            estimate=verdict.ranking_verdict(self.found),
            largest=list(verdict.largest_at_peak(self.found)),
        )

    def _ranking_panel(self, _selection: str) -> Markup:
        tips = verdict.tips(self.found)
        writing = [tip.front_end for tip in tips if tip.write]
        # GE's own dumps may come from any front end, and atc is the commonest.
        own = self.found.front_end
        order = [ATC, GE_API, TORCHAIR] if own == GE_API else [own]
        leading = next((front_end for front_end in order if front_end in writing), own)
        return self.panels.render(
            "ranking.html",
            answer=self.found,
            has_peaks=self.found.has_peaks,
            present=self.sort.setting,
            tips=tips,
            leading=leading,
            largest=list(verdict.largest_at_peak(self.found)),
            form=shape_form(self.model),
            recorded=recorded_setting(self.model.recorded),
            highest=max(each.peak_bytes or 0 for each in self.ranking.outcomes),
            shared=curves.shared_curves(self.ranking, self.sort),
            stroke=curves.stroke,
            switch_to=curves.switch_to,
            opening_step=curves.opening_step,
        )

    def _graphs_page(self) -> Markup:
        return self.panels.render(
            "graphs.html",
            model=self.model,
            present=self.sort,
            sorts=sorted(self.every_graph, key=lambda sort: sort.is_valid),
            open_graph=open_graph,
            outcome_text=explain.outcome_text,
        )

    def _caveats_panel(self, _selection: str) -> Markup:
        return self.panels.render("caveats.html", caveats=self.caveats)

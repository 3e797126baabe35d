"""One graph of a dump under one setting, beside all the other settings."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from markupsafe import Markup

from skviz.common.options import Settings
from skviz.ge.memory.estimate import resident_bytes
from skviz.ge.model.dump import Dump, Recorded
from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import build_model
from skviz.ge.model.options import ALSO, GraphKind, chosen_setting, every_setting, recorded_setting
from skviz.ge.ranking import Ranking, rank_settings
from skviz.ge.reports import explain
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
from skviz.views.ge.report import report
from skviz.views.panels import Panels
from skviz.views.plots import Plot
from skviz.views.scene import NODE, Scene

CACHED = 4
GRAPHS = "graphs"


class Prepared:
    """A model, with the work that a change of setting need not repeat."""

    def __init__(self, dump: Dump) -> None:
        self.model = build_model(dump)
        self.layout = lru_cache(CACHED)(lay_out)
        self.ranking = lru_cache(CACHED)(partial(_rank, self.model.recorded))


def _rank(recorded: Recorded | None, graph: Graph, kind: GraphKind) -> Ranking:
    return rank_settings([graph], every_setting({"graph_kind": kind.value}, recorded))


class SortView(base.RunView):
    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        self.model = model = prepared.model
        self.settings = settings
        self.graph = graph = model.select(settings.get("graph"))[0]
        self.focus = graph.node(settings["focus"]) if "focus" in settings else None
        self.layout = prepared.layout(graph, self.focus)
        self.sort = sort_graph(graph, chosen_setting(settings, model.recorded), record=True)
        self.ranking = prepared.ranking(graph, self.sort.setting.graph_kind)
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
        return build_scene(self.sort, self.sort.trace, self.layout)

    def size(self) -> str:
        return tr("{0:node/nodes}", len(self.graph))

    def basis(self) -> str:
        return explain.basis(self.sort.setting)

    def answer(self) -> Markup:
        headline, remark = explain.verdict(self.ranking, self.model.recorded)
        caller = self.model.callers.get(self.graph)
        return self.panels.render(
            "answer.html",
            headline=headline,
            remark=remark,
            has_peak=bool(self.ranking.best and self.ranking.best.peak_bytes),
            setting=self.sort.setting,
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
        if self.caveats:
            tabs.append(
                base.Tab("caveats", tr("Caveats"), len(self.caveats), panel=self._caveats_panel)
            )
        if len(self.model.graphs) > 1:
            table = partial(tables.graphs_table, self.model, self.every_graph)
            tabs.append(base.Tab("graphs", tr("Graphs"), len(self.model.graphs), table=table))
        return [*tabs, base.STEPS_TAB]

    def opening(self) -> base.Opening:
        step = curves.opening_step(self.sort)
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
        return report(self.model, self.sort, self.ranking, self.every_graph, self.caveats.values())

    def result(self) -> object:
        return {"pop_order": self.sort.pop_order, "order": self.sort.order}

    def _plots(self) -> list[Plot]:
        unknown = len(size_faults(self.graph).unknown)
        hint = tr("an estimate, not what GE allocates; {0:size/sizes} unknown", unknown)
        if (stride := curves.positions_per_point(len(self.graph))) > 1:
            hint = tr("{0}; the highest of every {1:count}", hint, stride)
        return [curves.memory_plot(self.ranking, self.sort, hint)]

    def _ranking_panel(self, _selection: str) -> Markup:
        return self.panels.render(
            "ranking.html",
            ranking=self.ranking,
            also=ALSO,
            present=self.sort.setting,
            all_equal=self.ranking.all_equal,
            advised=explain.advised(self.ranking, self.model.recorded),
            recorded=recorded_setting(self.model.recorded),
            highest=max(each.peak_bytes or 0 for each in self.ranking.outcomes),
            resident=resident_bytes(self.graph),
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

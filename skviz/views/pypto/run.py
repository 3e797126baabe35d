"""One leaf of a program, as the app and the exports ask for it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from markupsafe import Markup

from skviz.common.options import Settings
from skviz.pypto.cost_model.latency import ARCHITECTURES
from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.cost_model.scheduling import DEFAULT_ARCH, PROGRAM, SORT_TILE
from skviz.pypto.model.chips import CHIPS, choose_chip
from skviz.pypto.model.graph import Fault
from skviz.pypto.reports.json_data import kernel_json, schedule_json
from skviz.pypto.reports.wording import basis, problems, say, what_ifs
from skviz.pypto.symbols.rules import RULE_SETS
from skviz.text import msg, tr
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
from skviz.views.plots import Plot
from skviz.views.pypto import canvas, findings, kinds, tables
from skviz.views.pypto.catalogue import Catalogue
from skviz.views.pypto.details import LEAF, Inspector
from skviz.views.pypto.lanes import sequence_plot, timeline_plot
from skviz.views.pypto.leaf import Leaf
from skviz.views.pypto.memory_map import memory_plot
from skviz.views.pypto.picker import findable_leaves, leaf_picker
from skviz.views.scene import Scene

LEAVES = "leaves"


class LeafView(RunView):
    title = msg("PyPTO tiles")

    def __init__(self, catalogue: Catalogue, settings: Settings) -> None:
        self._catalogue = catalogue
        self._leaf = Leaf(
            catalogue.chosen(settings),
            settings,
            choose_chip(catalogue.program, settings.get("chip")),
        )
        self._inspector = Inspector(self._leaf, catalogue)

    @property
    def _ranked(self) -> list[Overview]:
        return self._catalogue.ranked(self._leaf.settings, self._leaf.overview)

    def scene(self) -> Scene:
        return canvas.scene(self._leaf, findable_leaves(self._catalogue))

    def size(self) -> str:
        graph = self._leaf.graph
        is_refused = isinstance(self._leaf.outcome, Fault)
        size = tr("no estimate") if is_refused else say((graph.core, len(graph.ops)))
        is_one_of_several = self._leaf.function.is_leaf and len(self._ranked) > 1
        return (
            tr("1 of {0:leaf/leaves}: {1}", len(self._ranked), size) if is_one_of_several else size
        )

    def basis(self) -> str:
        return basis(self._leaf.settings, self._leaf.order_shown)

    def answer(self) -> Markup:
        title, backing = findings.headline(self._leaf)
        others = [leaf for leaf in self._ranked if leaf.function is not self._leaf.function]
        return self._inspector.render(
            "answer.html",
            title=title,
            backing=backing,
            fit=findings.fit(self._leaf),
            troubles=findings.troubles(others),
            changes=what_ifs(self._leaf.settings, self._leaf.order_shown),
            name=self._catalogue.titles.get(self._leaf.function.name, self._leaf.function.name),
            setting=self._setting(),
            others=len(others),
        )

    def _setting(self) -> str:
        leaf = self._leaf
        return tr(
            "{0}, {1} latencies", say((leaf.order_shown,)), leaf.settings.get("arch", DEFAULT_ARCH)
        )

    def controls(self) -> Sequence[Control | Menu]:
        leaf, settings = self._leaf, self._leaf.settings
        orders = {PROGRAM: tr("program"), SORT_TILE: "SortTile"}
        chips = {arch: arch for arch in ARCHITECTURES}
        rule_sets = {rules: rules for rules in RULE_SETS}
        model = [
            Control(
                "arch", tr("Latencies"), settings.get("arch", DEFAULT_ARCH), DEFAULT_ARCH, chips
            ),
            Control(
                "back_pressure", tr("Back pressure"), settings.get("back_pressure", False), False
            ),
            Control(
                "chip",
                tr("Memories of"),
                leaf.chip.chip.name,
                choose_chip(self._catalogue.program).chip.name,
                {name: name for name in CHIPS},
            ),
        ]
        names = [
            Control("main_block", tr("Main block"), settings.get("main_block", False), False),
            Control(
                "rules", tr("Generator"), leaf.names.kernel.rules, leaf.function.rules, rule_sets
            ),
        ]
        order = Control("order", tr("Order"), leaf.order, PROGRAM, orders)
        if not kinds.is_leaf(
            self._catalogue, {key: settings[key] for key in ("function", "view") if key in settings}
        ):
            # Only such a setting keeps this leaf open, so its default is set rather than removed.
            order = replace(order, unset=None)
            model, names = ([replace(each, unset=None) for each in menu] for menu in (model, names))
        return [
            leaf_picker(self._catalogue, settings, leaf.function),
            order,
            Menu(tr("What if"), model),
            Menu(tr("Names"), names),
        ]

    def tabs(self) -> Sequence[Tab]:
        leaf = self._leaf
        leaves = partial(tables.leaves_table, self._catalogue, self._ranked)
        tabs = [
            Tab(
                "leaves",
                tr("Leaves"),
                len(self._ranked),
                tr("most work first, or else the slowest"),
                table=leaves,
            )
        ]
        if leaf.estimate and leaf.graph.ops:
            ops = partial(tables.ops_table, leaf.estimate.timeline)
            tabs = [
                Tab("timeline", tr("Timeline"), plots=self._timeline_and_memory),
                Tab("sequence", tr("Sequence"), plots=lambda: [sequence_plot(leaf)]),
                *tabs,
                Tab("ops", tr("Ops"), len(leaf.graph.ops), tr("cycles are estimates"), table=ops),
            ]
        if leaf.memories:
            tabs.append(
                Tab("memory", tr("Memory"), plots=lambda: [memory_plot(leaf, close_up=True)])
            )
        return [*tabs, self._symbols_tab(), STEPS_TAB]

    def _timeline_and_memory(self) -> list[Plot]:
        leaf = self._leaf
        return [timeline_plot(leaf), memory_plot(leaf)] if leaf.memories else [timeline_plot(leaf)]

    def _symbols_tab(self) -> Tab:
        names = self._leaf.names
        return Tab(
            "symbols",
            tr("Symbols"),
            len(names.by_name),
            panel=lambda _: self._inspector.render("caveats.html"),
            table=partial(tables.names_table, names) if names.by_name else None,
        )

    def opening(self) -> Opening:
        return Opening(selection=LEAF, dock_share=0.5, details_follow_step=True)

    def details(self, selection: str) -> Details | None:
        if selection == LEAVES:
            return Details(self._leaves_page())
        return self._inspector.details(selection)

    def _leaves_page(self) -> Markup:
        return self._inspector.render(
            "leaves.html",
            leaves=sorted(self._ranked, key=lambda leaf: not problems(leaf)),
            problems=problems,
            link_to=tables.link_to,
        )

    def selections(self) -> Iterable[str]:
        return chain([LEAVES], self._inspector.selections())

    def timeline(self) -> Timeline:
        return findings.trace_timeline(self._leaf)

    def report(self) -> Sequence[Section]:
        return findings.report(self._leaf, self._ranked, self.basis())

    def settings_for_notes(self, settings: Settings) -> Settings:
        return kinds.settings_for_notes(self._catalogue, settings)

    def result(self) -> object:
        leaf = self._leaf
        return [schedule_json(leaf.function, leaf.outcome), kernel_json(leaf.names.kernel)]

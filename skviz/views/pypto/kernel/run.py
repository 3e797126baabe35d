"""A whole kernel, as the app and the exports ask for it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from markupsafe import Markup

from skviz.common.options import Settings
from skviz.common.trace import Trace
from skviz.errors import UsageError
from skviz.pypto.reports import kernel_wording as wording
from skviz.pypto.reports import task_tables
from skviz.pypto.reports.tasks_json import tasks_json
from skviz.pypto.tasks.steps import trace_of
from skviz.text import msg, tr
from skviz.views import base
from skviz.views.base import Control, Details, Opening, RunView, Section, Tab, Timeline
from skviz.views.pypto import kinds
from skviz.views.pypto.catalogue import Catalogue
from skviz.views.pypto.kernel import canvas, exports
from skviz.views.pypto.kernel.colours import Colours
from skviz.views.pypto.kernel.details import KERNEL, Inspector, open_leaf
from skviz.views.pypto.kernel.lanes import timeline_plot
from skviz.views.pypto.parts import Part
from skviz.views.pypto.picker import findable_leaves, leaf_picker
from skviz.views.scene import Scene
from skviz.views.tables import Table, linked_table

_DECISIONS = ("total", "span", "verdict", "cores", "causes", "critical_path")


class KernelView(RunView):
    title = msg("PyPTO kernel")

    def __init__(self, catalogue: Catalogue, settings: Settings) -> None:
        self._catalogue, self._settings = catalogue, settings
        parts = catalogue.parts
        self._run, self._part = parts.run, Part(parts, settings.get("part", 1))
        if self._part.number > len(parts):
            raise UsageError(
                tr("--part is {0}, but the run has {1:part/parts}", self._part.number, len(parts))
            )
        self._colours = Colours(self._run, settings.get("colour") == "label")

    @cached_property
    def _trace(self) -> Trace:
        """Made on first use, so that the browser can start meanwhile."""
        return trace_of(self._run.waits, self._part.check, self._part.nodes)

    @cached_property
    def _inspector(self) -> Inspector:
        return Inspector(self._part, self._trace, self._colours)

    def scene(self) -> Scene:
        return canvas.scene(
            self._part, self._trace, self._colours, findable_leaves(self._catalogue)
        )

    def size(self) -> str:
        counts = (len(self._run.waits.tasks), len(self._run.waits.cores))
        return tr("{0:task/tasks} on {1:core/cores}", *counts)

    def basis(self) -> str:
        return wording.basis(self._run)

    def answer(self) -> Markup:
        return self._inspector.render("answer.html")

    def controls(self) -> Sequence[Control]:
        return list(self._controls())

    def _controls(self) -> Iterator[Control]:
        if self._run.program.leaves:
            yield leaf_picker(self._catalogue, {}, None)
        parts = self._part.parts
        if len(parts) > 1:
            names = {
                each: tr("Part {0} of {1}", each, len(parts)) for each in range(1, len(parts) + 1)
            }
            yield Control("part", tr("Part"), self._part.number, 1, names, changes_graph=True)
        if any(kind.label for kind in self._run.record.kinds):
            chosen = self._settings.get("colour", "leaf")
            yield Control(
                "colour",
                tr("Colour by"),
                chosen,
                "leaf",
                {"leaf": tr("leaf"), "label": tr("label")},
            )

    def tabs(self) -> Sequence[Tab]:
        run, unit = self._run, wording.unit_name(self._run.record.unit)
        return [
            Tab(
                "timeline",
                tr("Timeline"),
                plots=lambda: [timeline_plot(self._part, self._trace, self._colours)],
                panel=self._legend if run.leaves[1:] or self._colours.by_label else None,
            ),
            Tab("leaves", tr("Leaves"), len(run.leaves), unit, table=self._leaves_table),
            Tab("cores", tr("Cores"), len(run.waits.cores), unit, table=self._cores_table),
            Tab("tasks", tr("Tasks"), len(run.waits.tasks), unit, table=self._tasks_table),
            base.STEPS_TAB,
        ]

    def _legend(self, _selection: str) -> Markup:
        return self._inspector.render("leaves.html")

    def _leaves_table(self) -> Table:
        rows = zip(task_tables.leaf_rows(self._run), self._run.leaves, strict=True)
        return linked_table(task_tables.LEAF_COLUMNS, ([*row, open_leaf(use)] for row, use in rows))

    def _cores_table(self) -> Table:
        firsts = (lane[0] for lane in self._run.waits.by_core if lane)
        rows = zip(task_tables.core_rows(self._run), firsts, strict=True)
        return linked_table(
            task_tables.CORE_COLUMNS, ([*row, self._part.link_to(task)] for row, task in rows)
        )

    def _tasks_table(self) -> Table:
        tasks = self._run.waits.tasks
        rows = zip(task_tables.task_rows(self._run, tasks), tasks, strict=True)
        return linked_table(
            task_tables.TASK_COLUMNS, ([*row, self._part.link_to(task)] for row, task in rows)
        )

    def opening(self) -> Opening:
        return Opening(
            selection=KERNEL, dock_on_top=True, dock_share=0.58, details_follow_step=True
        )

    def details(self, selection: str) -> Details | None:
        return self._inspector.details(selection)

    def selections(self) -> Iterable[str]:
        return self._inspector.selections()

    def timeline(self) -> Timeline:
        return exports.trace_timeline(self._run)

    def report(self) -> Sequence[Section]:
        return exports.report(self._run)

    def result(self) -> object:
        data = tasks_json(self._run, self._run.quick_check)
        return {key: data[key] for key in _DECISIONS}

    def settings_for_notes(self, settings: Settings) -> Settings:
        return kinds.settings_for_notes(self._catalogue, settings)

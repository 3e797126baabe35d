"""The inspector's pages: for the whole kernel, and for a task."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from markupsafe import Markup

from skviz.common.trace import Trace
from skviz.pypto.model.task_record import HUB
from skviz.pypto.reports import kernel_wording as wording
from skviz.pypto.sentences import SENTENCES
from skviz.pypto.tasks import dispatch
from skviz.pypto.tasks.leaves import LeafUse
from skviz.pypto.tasks.steps import Moment
from skviz.pypto.tasks.waits import Cause
from skviz.text import msg, tr
from skviz.text.phrases import Words
from skviz.views.base import Details
from skviz.views.panels import Panels
from skviz.views.pypto.kernel.colours import Colours, colour_name
from skviz.views.pypto.parts import Part
from skviz.views.scene import NODE, Spotlight

KERNEL = "kernel"
LISTED_ROWS = 12

_HEADLINES = {
    Cause.INPUT: msg("It waited for an input"),
    Cause.BATCH: msg("It waited for the batch before"),
    Cause.CORE: msg("It waited for its core"),
    Cause.START: msg("It waited for no other task"),
}


def open_leaf(leaf: LeafUse) -> dict[str, Any]:
    """A link, which is empty if the program is not at hand."""
    return {"set": {"function": leaf.name}, "select": "leaf", "step": -1} if leaf.function else {}


class Inspector:
    def __init__(self, part: Part, trace: Trace, colours: Colours) -> None:
        self.part, self.run, self.trace, self.colours = part, part.run, trace, colours
        words = Words(SENTENCES, lambda node: wording.task_name(part.run.record, part.tasks[node]))
        self._panels = Panels("pypto/kernel/templates", words)
        self._tasks = {NODE + part.key(task): task for task in part.tasks}

    def selections(self) -> list[str]:
        return [KERNEL, *self._tasks]

    def details(self, selection: str) -> Details | None:
        if selection == KERNEL:
            return Details(self.render("kernel.html"))
        task = self._tasks.get(selection)
        return None if task is None else self._task(task)

    def render(self, template: str, **context: Any) -> Markup:
        return self._panels.render(
            template,
            run=self.run,
            part=self.part,
            colours=self.colours,
            colour_name=colour_name,
            wording=wording,
            open_leaf=open_leaf,
            listed=LISTED_ROWS,
            **context,
        )

    def _task(self, task: int) -> Details:
        record, leaf = self.run.record, self.run.leaf_of(task)
        kind = record.kinds[record.kind_of[task]]
        common = {
            "task": task,
            "kind": kind,
            "successors": list(dict.fromkeys(record.successors[task])),
        }
        if leaf is None:
            return Details(self.render("hub.html", is_hub=kind.core_type == HUB, **common))
        wait = self.run.waits.of(task)
        html = self.render(
            "task.html",
            leaf=leaf,
            wait=wait,
            headline=tr(_HEADLINES[wait.cause]),
            stages=self._stages(task),
            **common,
        )
        if wait.blocker not in self.part.nodes:
            return Details(html)
        return Details(
            html, Spotlight(path=[(self.part.nodes[wait.blocker], self.part.nodes[task])])
        )

    @cached_property
    def _moments(self) -> dict[int, dict[str, Moment]]:
        """By task and rule."""
        moments: dict[int, dict[str, Moment]] = defaultdict(dict)
        opened = None
        for step in self.trace.steps:
            if step.rule == dispatch.OPEN:
                opened = step.facts
            elif step.node is not None:
                moments[step.node][step.rule] = step.facts
                if opened:
                    moments[step.node].setdefault(dispatch.OPEN, opened)
        return moments

    def _stages(self, task: int) -> list[tuple[str, int]]:
        """In a replay: where the cycles go between the end of its inputs and its start."""
        moments, waits = self._moments[task], self.run.waits
        if dispatch.DISPATCH not in moments:
            return []
        has_inputs = waits.blockers(task).keys() - {Cause.CORE}
        ready = waits.ready_at(task) if has_inputs else dispatch.FIRST_STEP
        if queued := moments.get(dispatch.READY):
            _, seen, resolving = queued.facts
            ends = {
                tr("Until a scheduler notices"): seen,
                tr("Resolving dependencies"): seen + resolving,
                tr("Pending"): queued.time,
            }
        else:
            ends = {tr("Until its batch opens"): moments[dispatch.OPEN].time}
        ends[tr("In the ready queue")] = moments[dispatch.DISPATCH].time
        ends[tr("Dispatching")] = self.run.record.starts[task]
        starts = [ready, *ends.values()]
        return [
            (name, end - start)
            for (name, end), start in zip(ends.items(), starts, strict=False)
            if end > start
        ]

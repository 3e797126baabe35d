"""What each step of a run says, and the queues that change with the steps."""

from collections.abc import Iterator, Sequence

from skviz.common import trace as tracing
from skviz.common.trace import Trace
from skviz.pypto.model.task_record import CUBE, HUB, VECTOR
from skviz.pypto.reports import kernel_wording as wording
from skviz.pypto.tasks import dispatch, steps
from skviz.pypto.tasks.steps import Moment
from skviz.text import tr
from skviz.text.phrases import Phrase, Text
from skviz.views.pypto.parts import Part
from skviz.views.scene import NO_NODE, Board, Criterion, Row, Step, Stop


def narrate(part: Part, trace: Trace) -> list[Step]:
    narrator = _Narrator(part)
    return [narrator.step(step) for step in trace.steps]


class _Narrator:
    def __init__(self, part: Part) -> None:
        self.part, self.run, self.record = part, part.run, part.run.record

    def step(self, step: tracing.Step) -> Step:
        moment: Moment = step.facts
        time = (f"at_{self.record.unit}", moment.time - self.run.origin)
        if step.rule == steps.RESULT:
            return Step(NO_NODE, self._result(), step.rule)
        if step.node is None:
            batch, first = moment.facts
            phrase: Phrase = ("batch_opens", time, batch, len(first))
            return Step(NO_NODE, phrase, step.rule, also=self._nodes(first))
        task, node = step.node, self.part.nodes[step.node]
        if step.rule in (dispatch.DISPATCH, steps.START):
            return self._start(step.rule, time, task, moment)
        if step.rule == dispatch.READY:
            releaser, cycle, _ = moment.facts
            phrase = ("task_ready", time, node, self._name(releaser), cycle)
            return Step(node, phrase, step.rule)
        if step.rule == steps.END:
            ran = wording.amount(self.record.unit, self.run.waits.duration(task))
            return Step(node, ("task_ends", time, node, ran), step.rule)
        scheduler, freed = moment.facts
        shown = self._nodes(freed)
        effect: Phrase = ("frees", shown) if shown else ("frees_none",)
        if len(shown) < len(freed):
            effect = ("frees_many", len(freed))
        if step.rule == dispatch.PASS_HUB:
            return Step(node, ("hub_passed", time, scheduler, node, effect), step.rule, also=shown)
        late = moment.time - self._replay.ends[task]
        return Step(
            node, ("task_found", time, scheduler, node, late, effect), step.rule, also=shown
        )

    @property
    def _replay(self) -> dispatch.Dispatch:
        assert self.part.check.dispatch is not None
        return self.part.check.dispatch

    def _start(self, rule: str, time: Phrase, task: int, moment: Moment) -> Step:
        node = self.part.nodes[task]
        stops = Stop.BREAK if task in self.part.critical else Stop.NONE
        if rule == steps.START:
            wait = self.run.waits.of(task)
            core = self.record.cores[self.record.core_of[task]].name
            blocker = "" if wait.blocker is None else self._name(wait.blocker)
            why = (f"after_{wait.cause.value}", blocker, wording.amount(self.record.unit, wait.gap))
            tag = f"{rule} WAITED_FOR_{wait.cause.name}"
            return Step(node, ("task_starts", time, core, node, why), tag, stops)
        scheduler, left = moment.facts
        replay, core_type = self._replay, self.record.kinds[self.record.kind_of[task]].core_type
        reasons: list[Phrase] = [("dispatched", scheduler, replay.starts[task], replay.ends[task])]
        if left and moment.ends_turn:
            reasons.append(("left_waiting", left, scheduler, core_type))
        phrase = ("task_taken", time, f"{core_type} {replay.core_of[task]}", node, reasons)
        tag = f"{rule} WAITED_FOR_{self.run.waits.of(task).cause.name}"
        return Step(node, phrase, tag, stops | (Stop.CHOICE if left else Stop.NONE))

    def _result(self) -> Phrase:
        parts = self.part.parts
        if self.part.number < len(parts):
            return "part_ends", self.part.number, len(parts)
        return (
            "kernel_ends",
            wording.headline(self.run),
            wording.check_sentence(self.run, self.part.check),
        )

    def _nodes(self, tasks: Sequence[int]) -> list[int]:
        return [self.part.nodes[task] for task in tasks if task in self.part.nodes]

    def _name(self, task: int) -> Text:
        """A link, unless the task is in another part."""
        if task in self.part.nodes:
            return "a_node", self.part.nodes[task]
        return wording.task_name(self.record, task)


def boards(part: Part, trace: Trace, is_replay: bool) -> list[Board]:
    columns = (tr("Task"), tr("Leaf"))
    on_cores = Board(tr("On the cores"), (tr("Core"), tr("Task")), list(_running(part, trace)))
    if not is_replay:
        rows = list(_ready(part, trace, None))
        return [Board(tr("Ready"), columns, rows, hint=tr("longest waiting first")), on_cores]
    titles = {CUBE: tr("Cube queue"), VECTOR: tr("Vector queue"), HUB: tr("Hub queue")}
    hint, criteria = tr("first in, first out"), [Criterion("queued_later")]
    queues = [
        Board(title, columns, list(_ready(part, trace, core_type)), criteria, hint)
        for core_type, title in titles.items()
    ]
    return [*queues, on_cores]


def _ready(part: Part, trace: Trace, core_type: str | None) -> Iterator[Row]:
    record = part.run.record
    for start, stop, task, arrival in trace.track(steps.READY).spans():
        if core_type in (None, record.kinds[record.kind_of[task]].core_type):
            node, leaf = part.nodes[task], part.run.leaf_of(task)
            phrase = ("ready_task", node, leaf.title if leaf else "")
            yield Row(start, stop, node, phrase, [arrival], "candidate")


def _running(part: Part, trace: Trace) -> Iterator[Row]:
    names = {core.number: core.name for core in part.run.record.cores}
    for start, stop, task, core in trace.track(steps.RUNNING).spans():
        node = part.nodes[task]
        yield Row(start, stop, node, ("running_task", names.get(core, core), node), [core])

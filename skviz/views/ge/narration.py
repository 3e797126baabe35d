"""What each step of a sort says."""

from collections.abc import Iterator

from skviz.common import trace as recorded
from skviz.common.trace import Action, Trace
from skviz.ge.memory.blocks import plan_of
from skviz.ge.memory.estimate import Lifetime
from skviz.ge.model.options import Mode
from skviz.ge.reports.explain import Caveat, size_phrase, sort_caveats
from skviz.ge.sorting import steps
from skviz.ge.sorting.forward import priority_key
from skviz.ge.sorting.sorts import Sort
from skviz.text.phrases import Phrase, Text
from skviz.views.scene import NO_NODE, Spotlight, Step, Stop

LONG_WAIT = 10
"""A node whose output is first read this many positions later is called early."""
SPOTLIT_EDGES = 40


def narrate(sort: Sort, trace: Trace, has_peak: bool) -> list[Step]:
    narrator = _Narrator(sort, has_peak)
    return [narrator.tell(number, step) for number, step in enumerate(trace.steps)]


def spotlight(caveat: Caveat) -> Spotlight | None:
    if not caveat.edges:
        return None
    path = [(edge.producer, edge.consumer) for edge in caveat.edges[:SPOTLIT_EDGES]]
    return Spotlight(list(dict.fromkeys(node for pair in path for node in pair)), path)


class _Narrator:
    def __init__(self, sort: Sort, has_peak: bool) -> None:
        self.sort = sort
        self.graph = sort.graph
        self.emitted_at = {node: step for step, node in enumerate(sort.pop_order)}
        self.moved_at = {
            decision.node: step
            for step, decision in enumerate(sort.delays, len(sort.pop_order))
            if decision.action is Action.MOVE
        }
        self.has_peak = has_peak
        self.plan = plan_of(sort.graph)
        self.lifetimes: dict[int, list[Lifetime]] = {}
        for each in sort.memory.lifetimes if sort.memory else ():
            if each.size and each.slot >= 0:
                self.lifetimes.setdefault(each.producer, []).append(each)
        self.too_soon = {edge.consumer: edge.producer for edge in sort.violations}

    @property
    def _has_true_peak(self) -> bool:
        memory = self.sort.memory
        return bool(self.has_peak and memory and memory.peak_bytes and not self.too_soon)

    def tell(self, number: int, step: recorded.Step) -> Step:
        if step.node is None:
            return self._result(step.rule)
        if step.action is Action.MOVE:
            return self._move(step.node, step.facts)
        if step.action is Action.VERDICT:
            return Step(step.node, ("stays", step.node, step.facts, (step.rule,)), step.rule)
        return self._pick(number, step.node, step)

    def _pick(self, number: int, node: int, step: recorded.Step) -> Step:
        headline: Phrase = ("picked", node)
        stops = Stop.NONE
        released: tuple[int, ...] = ()
        if isinstance(step.facts, steps.Pick):
            sentences = list(self._why_forward(node, step.rule, step.facts))
            released = tuple(step.facts.released)
        elif isinstance(step.facts, steps.Visit):
            sentences = list(self._why_backward(node, step.rule, step.facts))
        else:
            headline, sentences = ("runs", node), [self._how_it_came_here(node)]
        # Weights wait in most frontiers, so a choice that involves one is not worth a stop.
        rival = step.facts.rival if step.facts else None
        if rival is not None and not any(map(self.graph.is_resident, (node, rival))):
            stops |= Stop.CHOICE

        memory, position = self.sort.memory, self.sort.positions[node]
        if memory and number == self.sort.step_at(position):
            sentences += self._consequences(node)
            if node in self.too_soon:
                headline, stops = ("runs_too_soon", node, self.too_soon[node]), stops | Stop.BREAK
            elif position == memory.peak_position and self._has_true_peak:
                headline, stops = ("runs_at_peak", node, memory.peak_bytes), stops | Stop.BREAK
            elif (wait := self._wait(node)) >= LONG_WAIT:
                headline = ("runs_early", node, wait)
        kind: Text = self.graph.ops[node].type
        if step.rule == steps.RUNS:
            kind = ("at_position", kind, position)
        return Step(node, ("step", kind, headline, sentences), step.rule, int(stops), also=released)

    def _why_forward(self, node: int, rule: str, pick: steps.Pick) -> Iterator[Phrase]:
        if rule == steps.LOWEST_PRIORITY_KEY:
            fan_out = priority_key(self.graph, node, self.sort.setting.graph_kind).fan_out
            yield (rule, fan_out, size_phrase(self.graph, node))
        elif pick.released_by is not None:
            yield (rule, self.emitted_at[pick.released_by])
        else:
            yield (rule if rule == steps.NEXT_START else "start_on_top",)
        if pick.released:
            yield ("released", pick.released)

    def _why_backward(self, node: int, rule: str, visit: steps.Visit) -> Iterator[Phrase]:
        stable = self.sort.setting.mode is Mode.STABLE_RDFS
        if visit.consumer is None:
            yield ("next_in_file" if stable else "sink_done",)
            return
        yield (rule, visit.consumer)
        if visit.rival is None or rule == steps.MET_WHILE_OPEN:
            return
        size, rival_size = size_phrase(self.graph, node), size_phrase(self.graph, visit.rival)
        if stable:
            yield ("before_in_file", visit.rival)
        elif self.graph.output_bytes[node] == self.graph.output_bytes[visit.rival]:
            yield ("before_by_name", visit.rival, size)
        else:
            yield ("before_larger", visit.rival, size, rival_size)

    def _how_it_came_here(self, node: int) -> Phrase:
        if node in self.moved_at:
            return ("was_delayed", self.emitted_at[node], self.moved_at[node])
        return ("kept_place", self.emitted_at[node])

    def _consequences(self, node: int) -> Iterator[Phrase]:
        if node in self.plan.folded:
            yield ("folded",)
        if node not in self.lifetimes or self.sort.order is None:
            return
        size = sum(each.size for each in self.lifetimes[node])
        last = max(each.last for each in self.lifetimes[node])
        if last == len(self.graph) - 1:
            yield ("lives_to_end", size)
        elif last > self.sort.positions[node]:
            yield ("lives_until", size, self.sort.order[last], self.sort.step_at(last))

    def _wait(self, node: int) -> int:
        """How many positions its output lies unread."""
        positions = self.sort.positions
        reads = [positions[edge.consumer] for edge in self.graph.outgoing[node] if edge.is_data]
        return min(reads) - positions[node] if reads and node in self.lifetimes else 0

    def _move(self, node: int, move: steps.Move) -> Step:
        sentences: list[Phrase] = [
            ("carries_guests", move.target, move.guests)
            if move.guests
            else ("reads_residents", move.target)
        ]
        if move.pins:
            sentences.append(("pins", move.target))
        phrase = (steps.MOVED, node, move.target, sentences)
        arrow = Spotlight(path=[(node, move.target)])
        return Step(node, phrase, steps.MOVED, also=(move.target,), spotlight=arrow)

    def _result(self, rule: str) -> Step:
        sort, label = self.sort, self.sort.setting.label
        for caveat in sort_caveats(sort):
            phrase = (rule if sort.order is None else "invalid", label, [caveat.phrase])
            return Step(NO_NODE, phrase, rule, Stop.BREAK.value, spotlight=spotlight(caveat))
        if not sort.order or sort.memory is None:
            return Step(NO_NODE, ("empty",), rule)
        if not self.has_peak:
            return Step(NO_NODE, ("unmeasured", label), rule)
        peak = sort.memory.peak_position or 0
        sentences = [("peak_at", peak, sort.order[peak]), ("estimate", self.plan.resident_bytes)]
        return Step(NO_NODE, (rule, label, sort.memory.peak_bytes, sentences), rule)

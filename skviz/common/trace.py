"""The record of a run, in the vocabulary that all engines share.

A run is a list of *steps*, one for each decision, divided into *phases*. Whatever changes along
the way (the frontier, each node's state) is a *track*: a mapping of which only the changes are
stored. A change is seen from the next step that is added, so an engine first updates its tracks
to what a decision shows, then adds the step.

>>> trace = Trace()
>>> ready = trace.track("ready")
>>> ready.set(7, "released")
>>> trace.add(Action.PICK, "LOWEST_ID", 7)
>>> ready.drop(7)
>>> trace.add(Action.RESULT, "DONE")
>>> trace.state_at(0), trace.state_at(1)
({'ready': {7: 'released'}}, {'ready': {}})
"""

from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

from msgspec import Struct

State = dict[str, dict[int, Any]]
"""Every track's mapping at one step."""


class Action(Enum):
    BEGIN = "begin"
    """A pass, a walk or a group starts."""
    PICK = "pick"
    """One node is taken from the frontier."""
    SKIP = "skip"
    """Nodes are passed over."""
    CUT = "cut"
    """A group ends or is divided."""
    MOVE = "move"
    """Nodes that already had a place get another."""
    VERDICT = "verdict"
    """Something is judged."""
    RESULT = "result"
    """The run is over."""


class Step(Struct, frozen=True):
    """One decision. It carries codes and numbers, never sentences."""

    action: Action
    rule: str
    node: int | None
    facts: Any
    """The evidence, of a type that the engine documents for each rule."""


class Phase(NamedTuple):
    name: str
    round: int
    start: int
    """Its first step."""


class Span(NamedTuple):
    """`key` has `value` from step `start` until just before step `stop`."""

    start: int
    stop: int
    key: int
    value: Any


class Track:
    """A mapping from integers (nodes, streams, groups) to values, as it changes over the steps."""

    def __init__(self, steps: list[Step]) -> None:
        self._steps = steps
        self.changes: list[tuple[int, int, Any]] = []
        """(step, key, value) in order; the value None drops the key."""

    def set(self, key: int, value: Any = True) -> None:
        self.changes.append((len(self._steps), key, value))

    def drop(self, key: int) -> None:
        self.changes.append((len(self._steps), key, None))

    def spans(self) -> Iterator[Span]:
        """Each value that is seen at some step, with its steps, in no certain order."""
        current: dict[int, tuple[int, Any]] = {}
        for step, key, value in self.changes:
            if key in current:
                start, earlier = current.pop(key)
                if start < step:
                    yield Span(start, step, key, earlier)
            if value is not None:
                current[key] = (step, value)
        end = len(self._steps)
        for key, (start, value) in current.items():
            if start < end:
                yield Span(start, end, key, value)


class Trace:
    """Steps, phases and tracks. An engine that is not recording holds None in its place."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.phases: list[Phase] = []
        self.tracks: dict[str, Track] = {}

    def add(self, action: Action, rule: str, node: int | None = None, facts: Any = None) -> None:
        self.steps.append(Step(action, rule, node, facts))

    def begin(self, name: str, round: int = 1) -> None:
        """Start a phase with the next step."""
        self.phases.append(Phase(name, round, len(self.steps)))

    def track(self, name: str) -> Track:
        return self.tracks.setdefault(name, Track(self.steps))

    def state_at(self, step: int) -> State:
        """Jump to a step."""
        return {
            name: {span.key: span.value for span in track.spans() if span.start <= step < span.stop}
            for name, track in self.tracks.items()
        }

    def walk(self) -> Iterator[tuple[Step, State]]:
        """Each step with its state. The state is one object, updated in place."""
        state: State = {name: {} for name in self.tracks}
        pending = {name: track.changes[::-1] for name, track in self.tracks.items()}
        for index, step in enumerate(self.steps):
            for name, changes in pending.items():
                while changes and changes[-1][0] <= index:
                    _, key, value = changes.pop()
                    if value is None:
                        state[name].pop(key, None)
                    else:
                        state[name][key] = value
            yield step, state

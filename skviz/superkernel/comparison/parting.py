"""The first decision at which two replays part."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skviz.common.trace import Action, Step, Trace
from skviz.superkernel.comparison.alignment import Alignment
from skviz.superkernel.model.evidence import Admission

ADMITTED = "ADMITTED"
_ADMISSIONS = {admission.value for admission in Admission}


class Decision(NamedTuple):
    number: int
    step: Step
    nodes: Sequence[int]
    """What it is about. Where both runs skip, those that the other does not."""


def find_parting(a: Trace, b: Trace, alignment: Alignment) -> tuple[Decision, Decision] | None:
    """Both traces end with their result, so neither just runs out."""
    both = zip(_decisions(a, lambda node: node), _decisions(b, alignment.as_a), strict=False)
    for (first, ours), (second, theirs) in both:
        if ours != theirs:
            return _without_shared_skips(first, second, alignment)
    return None


def outcome_of(step: Step) -> str:
    """What was decided. The rule by which a node was picked or admitted is only the reason."""
    if step.action is Action.PICK:
        return "PICK"
    return ADMITTED if step.rule in _ADMISSIONS else step.rule


def _decisions(trace: Trace, as_a: Callable[[int], int]) -> Iterator[tuple[Decision, object]]:
    """Without the steps that an extra pass adds even if it changes nothing."""
    admitted: set[int | None] = set()
    for number, step in enumerate(trace.steps):
        outcome = outcome_of(step)
        if outcome == "PASS" or (outcome == ADMITTED and step.node in admitted):
            continue
        if outcome == ADMITTED:
            admitted.add(step.node)
        elif outcome == "ROUND_ABANDONED":
            admitted.clear()
        subject = () if step.node is None else (step.node,)
        nodes = step.facts if step.action is Action.SKIP else subject
        yield Decision(number, step, nodes), (outcome, set(map(as_a, nodes)))


def _without_shared_skips(
    a: Decision, b: Decision, alignment: Alignment
) -> tuple[Decision, Decision]:
    shared: set[int] = set()
    if a.step.action is b.step.action is Action.SKIP:
        shared = set(a.nodes).intersection(map(alignment.as_a, b.nodes))
    return (
        a._replace(nodes=[node for node in a.nodes if node not in shared]),
        b._replace(nodes=[node for node in b.nodes if alignment.as_a(node) not in shared]),
    )

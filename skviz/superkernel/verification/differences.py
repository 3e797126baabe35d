"""How one recorded scope differs from a replayed one."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.evidence import CoreConflict, ShapeConflict
from skviz.superkernel.model.reasons import BreakReason
from skviz.superkernel.model.record import (
    RecordedBreak,
    RecordedScope,
    StreamRun,
)
from skviz.superkernel.model.scopes import Scope, runs_of
from skviz.text.phrases import Phrase

_SCHEDULE_MODE_BREAKS = (BreakReason.SCHEMODE_CORE_DROP, BreakReason.SCHEMODE_CORE_RISE)


class Difference(NamedTuple):
    phrase: Phrase
    node: int | None = None
    step: int | None = None
    """Where to look, if the replay has a trace."""


class Check(NamedTuple):
    name: str
    compared: int
    difference: Difference | None = None
    """The first difference that this check found."""


def scope_difference(run: Run, theirs: RecordedScope, ours: Scope) -> Difference | None:
    nodes = ours.nodes
    if run.graph.ids(nodes) != list(theirs.nodes):
        return node_difference(run, theirs.nodes, nodes, ours)
    if phrase := break_difference(run, theirs.reported, ours):
        return Difference(phrase, nodes[-1], ours.end_step)
    if theirs.runs and theirs.runs != tuple(_recorded_runs(run, nodes)):
        return Difference(("differs.runs",), nodes[0], ours.birth_step)
    return None


def recorded_reason(run: Run, reported: RecordedBreak) -> str:
    """A recorded break's reason, by the name that the run's rules have for it."""
    return reported.reason if run.rules.has_launch_shapes else reported.drop_or_rise


def break_difference(run: Run, theirs: RecordedBreak, scope: Scope) -> Phrase | None:
    graph, ours = run.graph, scope.break_info
    reason, trigger = recorded_reason(run, theirs), graph.id_of(ours.trigger)
    # What tells a drop from a rise is lost if the logger cuts the message.
    is_vague = reason == "SYNCALL_OP_DROP" and ours.reason in _SCHEDULE_MODE_BREAKS
    if not (reason == ours.reason or is_vague) or theirs.trigger != trigger:
        recorded = _break_phrase(run, reason, theirs.trigger)
        return ("differs.break", recorded, _break_phrase(run, ours.reason.value, trigger))
    if ours.trigger is None:
        return None
    if theirs.trigger_stream not in (None, graph.nodes[ours.trigger].stream):
        return ("differs.trigger_stream", ours.trigger, theirs.trigger_stream)
    evidence = ours.cut.evidence if ours.cut else None
    blamed = evidence.sync_nodes if isinstance(evidence, CoreConflict | ShapeConflict) else ()
    if theirs.sync_nodes is not None and list(theirs.sync_nodes) != graph.ids(blamed):
        return ("differs.sync_nodes", ours.trigger)
    return None


def _recorded_runs(run: Run, nodes: Sequence[int]) -> Iterator[StreamRun]:
    every = run.graph.nodes
    for stream, members in runs_of(run.graph, nodes).items():
        yield StreamRun(stream, every[members[0]].id, every[members[-1]].id, len(members))


def node_difference(
    run: Run, recorded: Sequence[int], nodes: Sequence[int], scope: Scope
) -> Difference:
    pairs = enumerate(zip_longest(recorded, run.graph.ids(nodes)))
    place, (theirs, ours) = next(pair for pair in pairs if pair[1][0] != pair[1][1])
    if ours is None:
        phrase = ("differs.goes_on", named(run, theirs))
        return Difference(phrase, run.graph.index_of.get(theirs), scope.end_step)
    step = scope.birth_step
    if step is not None and scope.parent is None and not run.options.per_op:
        step += 1 + place
    if theirs is None:
        return Difference(("differs.ends_before", nodes[place]), nodes[place], step)
    return Difference(("differs.node", named(run, theirs), nodes[place]), nodes[place], step)


def named(run: Run, node_id: int) -> Phrase:
    index = run.graph.index_of.get(node_id)
    return ("unknown_node", node_id) if index is None else ("node", index)


def _break_phrase(run: Run, reason: str, trigger: int | None) -> Phrase:
    return ("code", reason) if trigger is None else ("break_at", reason, named(run, trigger))

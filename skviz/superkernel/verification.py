"""Checking a replay against the compiler's own record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import zip_longest
from typing import NamedTuple

from skviz.superkernel.reasons import BreakReason, Reason
from skviz.superkernel.record import Listing, Record, RecordedRun, RecordedScope, SplitRecord
from skviz.superkernel.run import Run
from skviz.superkernel.scopes import Scope, runs_of
from skviz.words import Phrase

_SCHEDULE_MODE_BREAKS = (BreakReason.SCHEMODE_CORE_DROP, BreakReason.SCHEMODE_CORE_RISE)
_COMPARABLE_REASONS = {"CAN_FUSE", *(reason.value for reason in Reason)}
_DECISIVE_CHECKS = ("scopes", "status", "fused_nodes")
"""Agreement in the others alone does not make a match."""


class Verdict(str, Enum):
    MATCH = "match"
    MISMATCH = "mismatch"
    NO_RECORD = "no_record"


class Difference(NamedTuple):
    phrase: Phrase
    node: int | None = None
    step: int | None = None
    """Where to look, if the replay has a trace."""


class Check(NamedTuple):
    name: str
    compared: int
    difference: Difference | None = None
    """The first."""


@dataclass(frozen=True)
class Verification:
    verdict: Verdict
    checks: Sequence[Check] = ()
    """In the order of the compiler's work, so the first difference is the earliest."""
    notes: Sequence[Phrase] = ()
    """What could not be compared, and signs of another compiler revision."""

    @property
    def first_difference(self) -> Difference | None:
        return next((check.difference for check in self.checks if check.difference), None)


def verify_run(run: Run, record: Record) -> Verification:
    """Compare all that the record holds. A what-if has no record."""
    if run.is_what_if:
        return Verification(Verdict.NO_RECORD)
    notes: list[Phrase] = [("note.cut_short", name) for name in record.cut_short]
    if set(record.log_rules) - {run.rules.name}:
        notes.append(("note.between_revisions", run.rules.name))
    checks = list(_split_checks(run, record, notes))
    # A compilation that fails leaves the later files of an earlier run as they were.
    if run.compiles or not checks or any(check.difference for check in checks):
        checks += _result_checks(run, record, notes)
    if any(check.difference for check in checks):
        return Verification(Verdict.MISMATCH, checks, notes)
    is_decided = any(check.name in _DECISIVE_CHECKS for check in checks)
    return Verification(Verdict.MATCH if is_decided else Verdict.NO_RECORD, checks, notes)


def _split_checks(run: Run, record: Record, notes: list[Phrase]) -> Iterator[Check]:
    split = record.split or SplitRecord()
    if listings := [listing for listing in split.listings if listing.round]:
        yield Check("passes", len(listings), next(_listing_differences(run, listings), None))

    failure = run.rules.failures.get(split.stopped_in or "")
    went_on = record.super_kernels is not None or record.kernel_reasons is not None
    has_failed = failure is not None and (failure is run.status or not went_on)
    if split.stopped_in and not has_failed:
        notes.append(("note.cut_short", "sk_scope_split.log"))
    if split.rounds and (has_failed or split.final is not None):
        phrase = ("differs.rounds", split.rounds, len(run.rounds))
        yield Check("rounds", 1, None if split.rounds == len(run.rounds) else Difference(phrase))

    if failure and has_failed:
        difference = Difference(("differs.compiler_failed", failure.value))
        yield Check("status", 1, None if failure is run.status else difference)
    elif split.final is not None and run.failure:
        _, _, culprit, step = run.failure
        yield Check("status", 1, Difference(("differs.replay_fails", culprit), culprit, step))
    elif split.final is not None:
        difference_or_none = _first_difference(run, ("where.final",), split.final, run.scopes)
        yield Check("scopes", len(split.final), difference_or_none)


def _listing_differences(run: Run, listings: list[Listing]) -> Iterator[Difference]:
    replayed: dict[tuple[int | None, str], list[Sequence[Scope]]] = {}
    for result in run.passes:
        if result.outcome == "ok":
            replayed.setdefault((result.round, result.name), []).append(result.scopes)
    passes_known = {"initial", "sche_mode", "deadlock", "default_nodes"}
    taken: Counter[tuple[int | None, str]] = Counter()
    for listing in listings:
        key = (listing.round, listing.name)
        where = ("where.pass", listing.round, listing.name)
        counterparts = replayed.get(key, [])[taken[key] :]
        taken[key] += 1
        if not counterparts and listing.name in passes_known:
            yield Difference(("differs.pass_missing", where))
        for scopes in counterparts[:1]:
            if found := _first_difference(run, where, listing.scopes, scopes):
                yield found


def _first_difference(
    run: Run, where: Phrase, recorded: Sequence[RecordedScope], replayed: Sequence[Scope]
) -> Difference | None:
    for place, (theirs, ours) in enumerate(zip_longest(recorded, replayed)):
        if theirs is None or ours is None:
            phrase = ("differs.scope_count", where, len(recorded), len(replayed))
            place_to_look = (ours.nodes[0], ours.birth_step) if ours else ()
            return Difference(phrase, *place_to_look)
        if found := scope_difference(run, theirs, ours):
            return found._replace(phrase=("differs.scope", where, place, found.phrase))
    return None


def scope_difference(run: Run, theirs: RecordedScope, ours: Scope) -> Difference | None:
    graph, info = run.graph, ours.break_info
    nodes = ours.nodes
    if graph.ids(nodes) != list(theirs.nodes):
        return _node_difference(run, theirs.nodes, nodes, ours)
    # The detail that tells a drop from a rise is lost if the logger cuts the message.
    is_vague = theirs.reason == "SYNCALL_OP_DROP" and info.reason in _SCHEDULE_MODE_BREAKS
    is_same_reason = theirs.reason == info.reason.value or is_vague
    if not is_same_reason or theirs.trigger != graph.id_of(info.trigger):
        recorded = _break_phrase(run, theirs.reason, theirs.trigger)
        replayed = _break_phrase(run, info.reason.value, graph.id_of(info.trigger))
        return Difference(("differs.break", recorded, replayed), nodes[-1], ours.end_step)
    if theirs.runs and theirs.runs != tuple(_recorded_runs(run, nodes)):
        return Difference(("differs.runs",), nodes[0], ours.birth_step)
    return None


def _recorded_runs(run: Run, nodes: Sequence[int]) -> Iterator[RecordedRun]:
    every = run.graph.nodes
    for stream, members in runs_of(run.graph, nodes).items():
        yield RecordedRun(stream, every[members[0]].id, every[members[-1]].id, len(members))


def _node_difference(
    run: Run, recorded: Sequence[int], nodes: Sequence[int], scope: Scope
) -> Difference:
    pairs = enumerate(zip_longest(recorded, run.graph.ids(nodes)))
    place, (theirs, ours) = next(pair for pair in pairs if pair[1][0] != pair[1][1])
    if ours is None:
        phrase = ("differs.goes_on", _named(run, theirs))
        return Difference(phrase, run.graph.index_of.get(theirs), scope.end_step)
    step = scope.birth_step
    if step is not None and scope.parent is None and not run.options.per_op:
        step += 1 + place
    if theirs is None:
        return Difference(("differs.ends_before", nodes[place]), nodes[place], step)
    return Difference(("differs.node", _named(run, theirs), nodes[place]), nodes[place], step)


def _named(run: Run, node_id: int) -> Phrase:
    index = run.graph.index_of.get(node_id)
    return ("unknown_node", node_id) if index is None else ("node", index)


def _break_phrase(run: Run, reason: str, trigger: int | None) -> Phrase:
    return ("code", reason) if trigger is None else ("break_at", reason, _named(run, trigger))


def _result_checks(run: Run, record: Record, notes: list[Phrase]) -> Iterator[Check]:
    fused = [scope for scope in run.scopes if scope.is_fused]
    if (kernels := record.super_kernels) is not None:
        difference = next(_fused_differences(run, record, fused), None)
        if difference is None and len(kernels) < len(fused) and not record.has_all_super_kernels:
            notes.append(("note.may_be_cut_short", len(kernels), len(fused)))
        elif difference is None and len(kernels) != len(fused):
            phrase = ("differs.fused_count", len(kernels), len(fused))
            yield Check("fused_nodes", len(kernels), Difference(phrase))
        else:
            yield Check("fused_nodes", len(kernels), difference)
    if record.kernel_reasons is not None:
        difference = next(_reason_differences(run, record), None)
        yield Check("kernel_reasons", len(record.kernel_reasons), difference)


def _fused_differences(run: Run, record: Record, fused: list[Scope]) -> Iterator[Difference]:
    for place, (theirs, scope) in enumerate(zip(record.super_kernels or (), fused, strict=False)):
        assert scope.post is not None
        kept, step = scope.post.kept, scope.post.step
        if list(theirs.kept) != run.graph.ids(kept):
            found = _node_difference(run, theirs.kept, kept, scope)
            yield Difference(("differs.kept", place, found.phrase), found.node, step)
        elif theirs.launch and scope.launch and theirs.launch != scope.launch:
            ours = ("shape", scope.launch.type.value, scope.launch.blocks)
            phrase = ("differs.launch", place, ("shape", *theirs.launch), ours)
            yield Difference(phrase, kept[0], step)


def _reason_differences(run: Run, record: Record) -> Iterator[Difference]:
    graph = run.graph
    recorded = {entry.node: entry.reason for entry in record.kernel_reasons or ()}
    replayed = {
        graph.nodes[index].id: standing.reason.value if standing.reason else "CAN_FUSE"
        for index, standing in enumerate(run.final_standings)
        if graph.is_real[index] and not standing.fusible
    }
    for node_id in sorted(recorded.keys() | replayed.keys()):
        theirs, ours = recorded.get(node_id), replayed.get(node_id)
        # A dump hides a task group behind any other cause, and older logs have no names.
        is_vague = theirs == Reason.DYNAMIC_TASK_UNSUPPORT or theirs not in _COMPARABLE_REASONS
        if theirs != ours and not (theirs and ours and is_vague):
            sides = (("unfusible_with", side) if side else ("fusible",) for side in (theirs, ours))
            phrase = ("differs.reason", _named(run, node_id), *sides)
            yield Difference(phrase, graph.index_of.get(node_id))

"""Checking a replay against the compiler's own record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import zip_longest

from skviz.common.html_form import HasHtmlForm
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.record import (
    SPLIT_LOG,
    PassListing,
    Record,
    RecordedScope,
    SplitRecord,
)
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.verification.contradictions import contradictions
from skviz.superkernel.verification.differences import (
    Check,
    Difference,
    scope_difference,
)
from skviz.superkernel.verification.result_checks import result_checks
from skviz.text.phrases import Phrase

_DECISIVE_CHECKS = ("scopes", "status", "fused_nodes")
"""A match needs at least one of these checks to have been made."""
Agreed = dict[Scope, RecordedScope]
"""The pairs found equal. Most scopes go through a pass unchanged, and are listed again."""


class Verdict(str, Enum):
    MATCH = "match"
    MISMATCH = "mismatch"
    NO_RECORD = "no_record"
    UNKNOWN_REVISION = "unknown_revision"
    """skviz has no rules for this compiler, so a replay is only an approximation."""


@dataclass(frozen=True)
class Verification(HasHtmlForm):
    verdict: Verdict
    checks: Sequence[Check] = ()
    """In the order of the compiler's work, so the first difference is the earliest."""
    notes: Sequence[Phrase] = ()
    """What could not be compared, and signs of another compiler revision."""

    @property
    def first_difference(self) -> Difference | None:
        return next((check.difference for check in self.checks if check.difference), None)

    @property
    def contradiction(self) -> Difference | None:
        """Where the logs disagree with one another."""
        return next((check.difference for check in self.checks if check.name == "logs"), None)


def verify_run(run: Run, dump: Dump) -> Verification:
    """Compare all that the record holds. A what-if has no record."""
    if run.is_what_if:
        return Verification(Verdict.NO_RECORD)
    record = dump.record
    notes = list(_file_notes(run, dump))
    checks = list(_split_checks(run, record, notes))
    # A compilation that fails leaves the later files of an earlier run as they were.
    if run.compiles or not checks or any(check.difference for check in checks):
        checks += result_checks(run, record, notes)
        contradiction = next(contradictions(record), None)
    else:
        contradiction = next(contradictions(Record(miscounted=record.miscounted)), None)
    if contradiction:
        checks.insert(0, Check("logs", 1, Difference(contradiction)))
    if not dump.revision.is_known:
        return Verification(Verdict.UNKNOWN_REVISION, checks, notes)
    if any(check.difference for check in checks):
        return Verification(Verdict.MISMATCH, checks, notes)
    is_decided = any(check.name in _DECISIVE_CHECKS for check in checks)
    return Verification(Verdict.MATCH if is_decided else Verdict.NO_RECORD, checks, notes)


def _file_notes(run: Run, dump: Dump) -> Iterator[Phrase]:
    record, revision = dump.record, dump.revision
    for name in record.in_utf_16:
        yield ("note.utf_16", name)
    for name in record.cut_short:
        if name not in record.in_utf_16:
            yield ("note.cut_short", name)
    if run.rules.name != revision.rules:
        yield ("note.second_try", revision.rules, run.rules.name)
    elif revision.is_between and revision.is_known:
        yield ("note.between_revisions", run.rules.name)


def _split_checks(run: Run, record: Record, notes: list[Phrase]) -> Iterator[Check]:
    split = record.split or SplitRecord()
    unknown = split.unknown_passes
    agreed: Agreed = {}
    if listings := [each for each in split.listings if each.round and each.name not in unknown]:
        yield Check(
            "passes", len(listings), next(_listing_differences(run, listings, agreed), None)
        )

    failure = run.rules.failures.get(split.stopped_in or "")
    went_on = record.super_kernels is not None or record.kernel_reasons is not None
    has_failed = failure is not None and (failure is run.status or not went_on)
    if split.stopped_in in unknown and not went_on:
        notes.append(("note.stopped_in", split.stopped_in))
    elif split.stopped_in and not has_failed:
        notes.append(("note.cut_short", SPLIT_LOG))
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
        difference_or_none = _first_difference(
            run, ("where.final",), split.final, run.scopes, agreed
        )
        yield Check("scopes", len(split.final), difference_or_none)


def _listing_differences(
    run: Run, listings: list[PassListing], agreed: Agreed
) -> Iterator[Difference]:
    replayed: dict[tuple[int | None, str], list[Sequence[Scope]]] = {}
    for result in run.passes:
        if result.outcome == "ok":
            replayed.setdefault((result.round, result.name), []).append(result.scopes)
    taken: Counter[tuple[int | None, str]] = Counter()
    for listing in listings:
        key = (listing.round, listing.name)
        where = ("where.pass", listing.round, listing.name)
        counterparts = replayed.get(key, [])[taken[key] :]
        taken[key] += 1
        if not counterparts:
            yield Difference(("differs.pass_missing", where))
        for scopes in counterparts[:1]:
            if found := _first_difference(run, where, listing.scopes, scopes, agreed):
                yield found


def _first_difference(
    run: Run,
    where: Phrase,
    recorded: Sequence[RecordedScope],
    replayed: Sequence[Scope],
    agreed: Agreed,
) -> Difference | None:
    for place, (theirs, ours) in enumerate(zip_longest(recorded, replayed)):
        if theirs is None or ours is None:
            phrase = ("differs.scope_count", where, len(recorded), len(replayed))
            place_to_look = (ours.nodes[0], ours.birth_step) if ours else ()
            return Difference(phrase, *place_to_look)
        if agreed.get(ours) != theirs and (found := scope_difference(run, theirs, ours)):
            return found._replace(phrase=("differs.scope", where, place, found.phrase))
        agreed[ours] = theirs
    return None

"""Causes, grouped across repeated layers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.text.phrases import Phrase, Text


class Severity(str, Enum):
    """In the order in which findings are listed."""

    FAILURE = "failure"
    HAZARD = "hazard"
    CAUTION = "caution"
    """It is like a case that hung, but only the kernel's code can tell."""
    COST = "cost"
    """It costs launches or time."""
    NOTE = "note"
    """It may cost time, which only a profile can tell."""
    HARMLESS = "harmless"


_SEVERITIES = {
    Severity.FAILURE: (Kind.KERNEL_TOO_WIDE, Kind.KERNEL_WITHOUT_CORES, Kind.UNRECOVERABLE_FAIL),
    Severity.HAZARD: (
        *(Kind.REGION_NEVER_CLOSED, Kind.STRAY_END, Kind.NEVER_REACHED, Kind.ROUND_CAP),
        *(Kind.DROPPED_RESET, Kind.WAIT_PAST_NOTIFY, Kind.WAITER_ORDER, Kind.EMPTY_STREAM),
        *(Kind.PER_OP_TOO_NARROW, Kind.OUTSIDE_WAIT_FUSED, Kind.DEBUG_OPTIONS),
    ),
    Severity.CAUTION: (Kind.MAY_SYNC_ALL_CORES, Kind.MIXED_RATIO),
    Severity.NOTE: (Kind.CROWDS_OUT,),
    Severity.HARMLESS: (Kind.REGION_END, Kind.FIRST_WAIT, Kind.NO_KERNEL),
}
_SEVERITY_OF = {kind: severity for severity, kinds in _SEVERITIES.items() for kind in kinds}
_NO_FINDING = (Kind.MODEL_END, Kind.COMPILATION_FAILED)


class Place(NamedTuple):
    cause: Cause
    scope: int | None = None
    """The position of the final scope that it ends or fails."""


@dataclass(eq=False)
class Finding:
    kind: Kind
    subject: Text
    places: list[Place] = field(default_factory=list)
    """One for each site, in the order of the model."""

    @property
    def severity(self) -> Severity:
        return _SEVERITY_OF.get(self.kind, Severity.COST)

    @property
    def causes(self) -> list[Cause]:
        return [place.cause for place in self.places]

    @property
    def roots(self) -> list[int]:
        return [cause.root for cause in self.causes if cause.root is not None]

    @property
    def title(self) -> Phrase:
        return self.places[0].cause.title

    @property
    def example(self) -> Phrase:
        return self.places[0].cause.gist

    @property
    def mend(self) -> Phrase:
        """What helps, in general terms."""
        return self.places[0].cause.mend or (f"mend.{self.kind.value}",)


def group(places: Iterable[Place]) -> Sequence[Finding]:
    """The gravest first, and then those with the most places."""
    groups: dict[tuple[Kind, Text], dict[object, Place]] = {}
    for place in places:
        cause = place.cause
        if cause.kind not in _NO_FINDING:
            identity = cause.phrase if cause.site is None else cause.site
            groups.setdefault((cause.kind, cause.subject), {}).setdefault(identity, place)
    findings = [
        Finding(kind, subject, sorted(found.values(), key=lambda place: place.cause.site or 0))
        for (kind, subject), found in groups.items()
    ]
    ranks = list(Severity)

    def rank(finding: Finding) -> tuple[int, bool, int]:
        # A super kernel of one kernel is a result of the other costs, so it follows them.
        return ranks.index(finding.severity), finding.kind is Kind.ONE_KERNEL, -len(finding.places)

    return sorted(findings, key=rank)

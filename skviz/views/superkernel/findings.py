"""The findings, ranked by what their remedies save as the advisor's replays come in."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import Effort
from skviz.superkernel.advice.trial import Trial
from skviz.superkernel.causes.findings import Finding, Severity
from skviz.superkernel.reports.advice import AdviceReport, Suggestion
from skviz.superkernel.reports.summary import replay_caveat
from skviz.text import tr
from skviz.views.base import Details, Section
from skviz.views.superkernel.context import Context
from skviz.views.superkernel.evidence import evidence_for

FINDING = "finding:"
TOP = f"{FINDING}top"
"""Whichever ranks first, so that a run can open on it before the ranking is known."""
PLAN = "plan"
TICK_POSITIONS = 1000
LISTED_FINDINGS = 100
LINKED_PLACES = 500


class Ranked(NamedTuple):
    number: int
    finding: Finding
    trials: Sequence[Trial] | None
    """Best first; None until they have been replayed."""
    saving: int | None
    """Of the best, which may be a loss."""


class Findings:
    def __init__(self, context: Context) -> None:
        self._context = context

    @property
    def _all(self) -> Sequence[Finding]:
        """Found on first use, so that the scene need not wait for them."""
        return self._context.why.findings

    @property
    def _advisor(self) -> Advisor:
        return self._context.advice_job.advisor

    @property
    def count(self) -> int:
        return sum(finding.severity is not Severity.HARMLESS for finding in self._all)

    def ranked(self) -> list[Ranked]:
        """The gravest first. What the author excluded on purpose follows the other savings."""
        severities = list(Severity)

        def rank(each: Ranked) -> tuple[int, bool, bool, int]:
            gain = max(each.saving or 0, 0)
            is_on_purpose = bool(each.trials and each.trials[0].effort is Effort.ON_PURPOSE)
            return severities.index(each.finding.severity), not gain, is_on_purpose, -gain

        return sorted(map(self._with_trials, range(len(self._all))), key=rank)

    def of_scope(self, place: int) -> list[Ranked]:
        """The findings that a scope of the replay is a place of."""
        return [self._with_trials(number) for number in self._by_scope.get(place, ())]

    def panel(self, _selection: str) -> Markup:
        is_pending = self._context.advice_job.look()
        ranked = self.ranked()
        notable = [each for each in ranked if each.finding.severity is not Severity.HARMLESS]
        return self._context.render(
            "findings.html",
            is_pending=is_pending,
            notable=notable[:LISTED_FINDINGS],
            unlisted=len(notable[LISTED_FINDINGS:]),
            harmless=ranked[len(notable) :],
            ticks=self._ticks,
        )

    def selections(self) -> Iterator[str]:
        yield PLAN
        yield from self._places

    def details(self, selection: str) -> Details | None:
        if selection != PLAN and selection not in self._places:
            return None
        context = self._context
        is_pending = context.advice_job.look()
        if selection == PLAN:
            return Details(context.render("plan.html", is_pending=is_pending))
        ranked = self.ranked()
        number, place = self._places[selection]
        rank = 0 if number is None else [each.number for each in ranked].index(number)
        places = ranked[rank].finding.places
        if place is not None:
            place = min(place, len(places) - 1)  # another finding may have come to the top
        cause, scope = places[place or 0]
        evidence = evidence_for(context.run, cause)
        html = context.render(
            "finding.html",
            is_pending=is_pending,
            ranked=ranked[rank],
            rank=rank + 1,
            count=self.count,
            place=place,
            linked=min(len(places), LINKED_PLACES),
            cause=cause,
            evidence=evidence,
            scope=None if scope is None else context.place_of_scope.get(context.run.scopes[scope]),
        )
        # Until a place is chosen, the canvas goes on showing the whole model.
        return Details(html, None if place is None else evidence.spotlight)

    def sections(self) -> Iterator[Section]:
        say, checked = self._context.words.text, self._context.checked
        findings = (each.finding for each in self.ranked())
        points = [self._point(each) for each in findings if each.severity is not Severity.HARMLESS]
        of_replay = [say(phrase) for phrase in replay_caveat(checked)]
        yield Section(tr("Findings"), [*of_replay, *(points or [say(("explain.nothing",))])])

        report = AdviceReport(checked, self._advisor)
        warnings = [report.warning, *of_replay] if report.warning else []
        yield Section(tr("Advice"), [*warnings, *report.closing()])
        if plan := report.plan:
            yield _section(report.plan_heading, plan)
        for heading, suggestions in report.parts():
            yield from (_section(heading, each) for each in suggestions)

    def _point(self, finding: Finding) -> str:
        title, example, mend = map(
            self._context.words.text, (finding.title, finding.example, finding.mend)
        )
        return tr("{0} ({1:place/places}). {2} {3}", title, len(finding.places), example, mend)

    def _with_trials(self, number: int) -> Ranked:
        finding = self._all[number]
        trials = self._advisor.by_finding.get(finding)
        before = self._advisor.baseline.launches.after
        after = trials[0].launches.after if trials else None
        is_counted = finding.severity is not Severity.FAILURE
        saving = before - after if before is not None and after is not None and is_counted else None
        return Ranked(number, finding, trials, saving)

    @cached_property
    def _places(self) -> dict[str, tuple[int | None, int | None]]:
        """By selection: the finding's number, and which of its places."""
        sizes = [min(len(finding.places), LINKED_PLACES) for finding in self._all]
        named: list[tuple[str, int | None, int]] = [(TOP, None, max(sizes))] if sizes else []
        named += [(f"{FINDING}{number}", number, size) for number, size in enumerate(sizes)]
        places: dict[str, tuple[int | None, int | None]] = {}
        for name, number, size in named:
            places[name] = (number, None)
            places.update({f"{name}:{place}": (number, place) for place in range(size)})
        return places

    @cached_property
    def _by_scope(self) -> dict[int, list[int]]:
        numbers = {(each.kind, each.subject): number for number, each in enumerate(self._all)}
        by_scope = {}
        for place, causes in enumerate(self._context.why.main_causes):
            keys = ((cause.kind, cause.subject) for cause in causes if cause.is_decisive)
            by_scope[place] = list(dict.fromkeys(numbers[key] for key in keys if key in numbers))
        return by_scope

    @cached_property
    def _ticks(self) -> list[str]:
        """For each finding, an SVG path with a stroke at each place, on the canvas's x axis."""
        layout = self._context.layout
        scale = TICK_POSITIONS / max(layout.width, 1)
        paths = []
        for finding in self._all:
            nodes = (cause.site for cause in finding.causes)
            spots = {round(layout.x[node] * scale) for node in nodes if node is not None}
            paths.append("".join(f"M{x} 0v1" for x in sorted(spots)))
        return paths


def _section(heading: str, suggestion: Suggestion) -> Section:
    title = tr("{0}: {1}", heading, suggestion.title)
    launches = tr("{0:launch/launches}.", suggestion.launches)
    replay = tr("Replay it with: {0}", suggestion.command)
    return Section(title, [launches, *suggestion.remarks, replay], suggestion.snippet)

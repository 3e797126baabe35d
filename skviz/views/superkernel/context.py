"""What the panels and tables of one run share."""

import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from skviz.common.options import Settings, merge_settings
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import Allowance
from skviz.superkernel.causes.cause import Cause
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.causes.findings import Finding
from skviz.superkernel.compiler.run import Run, with_trace
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.profiles.times import Times
from skviz.superkernel.reports import summary
from skviz.superkernel.reports import times as time_report
from skviz.superkernel.reports.advice import AdviceReport
from skviz.superkernel.reports.experiments import experiment_phrases
from skviz.superkernel.reports.faults import located_faults
from skviz.superkernel.runs.checked_run import Baseline, CheckedRun, check_run
from skviz.superkernel.runs.experiments import forced_steps
from skviz.superkernel.sentences import node_name, type_name
from skviz.text.language import Language, current_language
from skviz.text.phrases import Phrase, Words, format_time
from skviz.views.opened import as_query
from skviz.views.panels import Panels
from skviz.views.superkernel.advice_job import AdviceJob
from skviz.views.superkernel.drawings import Drawings
from skviz.views.superkernel.glyphs import cores_label, with_sync
from skviz.views.superkernel.layout import Layout
from skviz.views.superkernel.sentences import SENTENCES

VERDICT = "verdict"
TEMPLATE_HELPERS = {
    "summary": summary,
    "allowances": list(Allowance),
    "cores_label": cores_label,
    "with_sync": with_sync,
    "type_name": type_name,
    "time_report": time_report,
    "format_time": format_time,
}


@dataclass(frozen=True)
class Prepared:
    dump: Dump
    baselines: dict[Cores, Baseline] = field(default_factory=dict)
    allowed: set[Allowance] = field(default_factory=set)
    """The plan's switches, which hold for every what-if of the dump."""
    drawings: dict[Language, Drawings] = field(default_factory=dict)


class Context:
    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        self.settings = settings
        # A user's function need not pick alike twice.
        checked = check_run(prepared.dump, settings, record=callable(settings.get("heap")))
        self.checked = replace(checked, baselines=prepared.baselines)
        self.run = self.checked.run
        self.graph = self.run.graph
        self.why = Explanation(self.run)
        self.words = Words(SENTENCES, partial(node_name, self.graph))
        self._allowed = prepared.allowed
        self._advice_job = AdviceJob(Advisor(prepared.dump, settings, self.why))
        self.times = Times(self.checked)
        self.faults = located_faults(self.checked)
        self._panels = Panels("superkernel/templates", self.words)
        self._drawings = prepared.drawings
        self._layouts: dict[Language, Layout] = {}
        if not self.run.is_what_if:
            prepared.baselines[self.run.device] = Baseline.of(self.checked)

    @property
    def layout(self) -> Layout:
        """One for each language, since the labels decide how wide the nodes are."""
        language = current_language()
        if language not in self._layouts:
            if language not in self._drawings:
                self._drawings[language] = Drawings(self.graph)
            self._layouts[language] = Layout(self.checked, self._drawings[language])
        return self._layouts[language]

    @cached_property
    def traced(self) -> Run:
        """The result is shown first, and the steps are recorded once they are wanted."""
        return with_trace(self.run)

    @cached_property
    def checked_with_trace(self) -> CheckedRun:
        return replace(self.checked, run=self.traced)

    @property
    def place_of_node(self) -> dict[int, int]:
        """Each node's position among the scopes on show, which may be the recorded ones."""
        return self.checked.place_of_node

    @cached_property
    def place_of_scope(self) -> dict[Scope | None, int]:
        return {scope.replayed: place for place, scope in enumerate(self.checked.scopes)}

    @cached_property
    def experiment(self) -> list[Phrase]:
        return experiment_phrases(self.checked)

    @cached_property
    def forced_steps(self) -> Sequence[int]:
        return forced_steps(self.traced) if self.run.graph.has_forced_picks else ()

    def causes_of(self, place: int) -> list[Cause]:
        """None are known for a scope that only the record has."""
        replayed = self.checked.scopes[place].replayed
        return list(self.why.causes[self.run.scope_of[replayed.nodes[0]]]) if replayed else []

    def measured_gaps(self, finding: Finding) -> list[float]:
        """The pause after the launch that ends at each of its places, where a profile has it."""
        if self.times.attached.profile is None:
            return []
        gaps = {}
        for cause, scope in finding.places:
            nodes = self.run.scopes[scope].nodes if scope is not None else cause.nodes[:1]
            kernels = self.graph.real_kernels(nodes)
            launch = self.times.on.get(kernels[-1]) if kernels else None
            if launch and launch.node in self.times.gaps:
                gaps[launch.node] = self.times.gaps[launch.node]
        return list(gaps.values())

    def trying(self, changes: Settings) -> str:
        """The settings of a link to this run with `changes`, whatever else is being loaded."""
        return as_query(merge_settings(self.settings, changes))

    def editing(self, edit: str) -> Mapping[str, Any]:
        """What a link adds to the settings."""
        return {"edit": [edit]}

    def switch(self, allowance: Allowance) -> None:
        """Allow the plan this, or no longer."""
        self._allowed ^= {allowance}

    @property
    def advice_job(self) -> AdviceJob:
        """It starts again after a switch, in this run or in another of the dump."""
        job, allowed = self._advice_job, frozenset(self._allowed)
        if job.advisor.allowed != allowed:
            job.is_cancelled = True
            self._advice_job = AdviceJob(job.advisor.allowing(allowed))
        return self._advice_job

    @property
    def advice_report(self) -> AdviceReport:
        return AdviceReport(self.checked, self.advice_job.advisor)

    def render(self, template: str, **context: object) -> Markup:
        # Jinja leaves a template's variables in reference cycles, and the collector seldom runs.
        # Strong references from there would keep the whole run in memory after the app drops it.
        large = {
            "context": self,
            "checked": self.checked,
            "run": self.run,
            "advisor": self.advice_job.advisor,
        }
        shared = {name: weakref.proxy(value) for name, value in large.items()}
        return self._panels.render(template, **shared, **TEMPLATE_HELPERS, **context)

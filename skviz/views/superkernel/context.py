"""What the panels and tables of one run share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from skviz.options import Settings, merge_settings
from skviz.superkernel import summary
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.assessment import Baseline, assess
from skviz.superkernel.cores import Cores
from skviz.superkernel.dump import Dump
from skviz.superkernel.scopes import Scope
from skviz.superkernel.why.cause import Cause
from skviz.superkernel.why.explanation import Explanation
from skviz.superkernel.words import node_name
from skviz.views.panels import Panels
from skviz.views.superkernel.consultation import Consultation
from skviz.views.superkernel.glyphs import cores_label
from skviz.views.superkernel.layout import Layout
from skviz.views.superkernel.words import TABLE
from skviz.words import Words

VERDICT = "verdict"


@dataclass(frozen=True)
class Prepared:
    dump: Dump
    baselines: dict[Cores, Baseline] = field(default_factory=dict)


class Context:
    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        self.settings = settings
        assessment = assess(prepared.dump, settings, record=True)
        self.assessment = replace(assessment, baselines=prepared.baselines)
        self.run = self.assessment.run
        self.graph = self.run.graph
        self.why = Explanation(self.run)
        self.words = Words(TABLE, partial(node_name, self.graph))
        self.consultation = Consultation(Advisor(prepared.dump, settings, self.why))
        self._panels = Panels("superkernel/templates", self.words)
        if not self.run.is_what_if:
            prepared.baselines[self.run.device] = Baseline.of(self.assessment)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.assessment)

    @property
    def replay_step(self) -> int:
        """The replay's last. If the record differs, one more step shows that."""
        return len(self.run.trace.steps) - 1 if self.run.trace else 0

    @property
    def place_of_node(self) -> dict[int, int]:
        """Among the scopes that count, which are the record's if it differs from the replay."""
        return self.assessment.place_of_node

    @cached_property
    def place_of_scope(self) -> dict[Scope | None, int]:
        return {scope.replayed: place for place, scope in enumerate(self.assessment.scopes)}

    def causes_of(self, place: int) -> list[Cause]:
        """None are known for a scope that only the record has."""
        replayed = self.assessment.scopes[place].replayed
        return list(self.why.causes[self.run.scope_of[replayed.nodes[0]]]) if replayed else []

    def trying(self, changes: Settings) -> dict[str, Any]:
        """What a link must set to add `changes` to this run."""
        merged = merge_settings(self.settings, changes)
        return {name: merged[name] for name in changes}

    def editing(self, edit: str) -> Mapping[str, Any]:
        return self.trying({"edit": (edit,)})

    def render(self, template: str, **context: object) -> Markup:
        shared = {"assessment": self.assessment, "run": self.run, "cores_label": cores_label}
        return self._panels.render(template, context=self, summary=summary, **shared, **context)

"""What the panels and tables of one run share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from skviz.common.options import Settings, merge_settings
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.causes.cause import Cause
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.reports import summary
from skviz.superkernel.runs.checked_run import Baseline, check_run
from skviz.superkernel.sentences import node_name
from skviz.text.phrases import Words
from skviz.views.panels import Panels
from skviz.views.superkernel.advice_job import AdviceJob
from skviz.views.superkernel.glyphs import cores_label
from skviz.views.superkernel.layout import Layout
from skviz.views.superkernel.sentences import SENTENCES

VERDICT = "verdict"


@dataclass(frozen=True)
class Prepared:
    dump: Dump
    baselines: dict[Cores, Baseline] = field(default_factory=dict)


class Context:
    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        self.settings = settings
        checked = check_run(prepared.dump, settings, record=True)
        self.checked = replace(checked, baselines=prepared.baselines)
        self.run = self.checked.run
        self.graph = self.run.graph
        self.why = Explanation(self.run)
        self.words = Words(SENTENCES, partial(node_name, self.graph))
        self.advice_job = AdviceJob(Advisor(prepared.dump, settings, self.why))
        self._panels = Panels("superkernel/templates", self.words)
        if not self.run.is_what_if:
            prepared.baselines[self.run.device] = Baseline.of(self.checked)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.checked)

    @property
    def replay_step(self) -> int:
        """The replay's last. If the record differs, one more step shows that."""
        return len(self.run.trace.steps) - 1 if self.run.trace else 0

    @property
    def place_of_node(self) -> dict[int, int]:
        """Among the scopes that count, which are the record's if it differs from the replay."""
        return self.checked.place_of_node

    @cached_property
    def place_of_scope(self) -> dict[Scope | None, int]:
        return {scope.replayed: place for place, scope in enumerate(self.checked.scopes)}

    def causes_of(self, place: int) -> list[Cause]:
        """None are known for a scope that only the record has."""
        replayed = self.checked.scopes[place].replayed
        return list(self.why.causes[self.run.scope_of[replayed.nodes[0]]]) if replayed else []

    def trying(self, changes: Settings) -> dict[str, Any]:
        """What a link must set to add `changes` to this run."""
        merged = merge_settings(self.settings, changes)
        return {name: merged[name] for name in changes}

    def editing(self, edit: str) -> Mapping[str, Any]:
        return self.trying({"edit": (edit,)})

    def render(self, template: str, **context: object) -> Markup:
        shared = {"checked": self.checked, "run": self.run, "cores_label": cores_label}
        return self._panels.render(template, context=self, summary=summary, **shared, **context)

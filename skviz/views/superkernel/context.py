"""What the panels and tables of one run share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

from markupsafe import Markup

from skviz.errors import SkvizError
from skviz.options import Settings, merge_settings
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.assessment import Assessment, assess
from skviz.superkernel.dump import Dump
from skviz.superkernel.run import Launches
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


class Baseline(NamedTuple):
    """The replay of the model as it was dumped, which a what-if is set against."""

    launches: Launches
    scopes: frozenset[tuple[int, ...]]
    """The ids of each."""
    differs_from_record: bool

    @classmethod
    def of(cls, assessment: Assessment) -> "Baseline":
        run = assessment.run
        scopes = frozenset(tuple(run.graph.ids(scope.nodes)) for scope in run.scopes)
        return cls(run.launches, scopes, assessment.verification.first_difference is not None)


@dataclass(frozen=True)
class Prepared:
    dump: Dump
    baselines: dict[object, Baseline] = field(default_factory=dict)
    """By the core counts that were given, which saves each what-if a second replay."""


class Context:
    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        self._prepared = prepared
        self.settings = settings
        self.assessment = assess(prepared.dump, settings, record=True)
        self.run = self.assessment.run
        self.graph = self.run.graph
        self.why = Explanation(self.run)
        self.words = Words(TABLE, partial(node_name, self.graph))
        self.consultation = Consultation(Advisor(prepared.dump, settings, self.why))
        self._panels = Panels("superkernel/templates", self.words)
        if not self.run.is_what_if:
            prepared.baselines[frozenset(self._given_cores.items())] = Baseline.of(self.assessment)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.assessment)

    @property
    def replay_step(self) -> int:
        """The replay's last. If the record differs, one more step shows that."""
        return len(self.run.trace.steps) - 1 if self.run.trace else 0

    @cached_property
    def baseline(self) -> Baseline | None:
        """None if the compiler would refuse the model as it was dumped."""
        key, known = frozenset(self._given_cores.items()), self._prepared.baselines
        if key not in known:
            try:
                known[key] = Baseline.of(assess(self._prepared.dump, self._given_cores))
            except SkvizError:
                return None
        return known[key]

    @property
    def _given_cores(self) -> dict[str, Any]:
        recorded = self._prepared.dump.options
        names = (name for name in ("cube_cores", "vector_cores") if getattr(recorded, name) is None)
        return {name: self.settings.get(name) for name in names}

    @cached_property
    def place_of_node(self) -> dict[int, int]:
        """Among the scopes that count, which are the record's if it differs from the replay."""
        scopes = self.assessment.scopes
        return {node: place for place, scope in enumerate(scopes) for node in scope.nodes}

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
        return self._panels.render(template, context=self, **shared, **context)

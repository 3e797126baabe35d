"""What the passes of one replay share, and the two ways in which a pass can halt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from skviz.common.trace import Action, Phase, Trace
from skviz.superkernel.compiler.classify import Standing
from skviz.superkernel.compiler.heap import HeapKey
from skviz.superkernel.model.compiler_options import CompilerOptions
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.evidence import Cursor
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import Node
from skviz.superkernel.model.reasons import PostStatus, Reason, Status
from skviz.superkernel.model.regions import Regions
from skviz.superkernel.model.scopes import Cut, Scope
from skviz.superkernel.steps import SCOPES, UNFUSIBLE, RunVerdict


class Pass(NamedTuple):
    name: str
    run: Callable[["State", list[Scope]], list[Scope]]


@dataclass(frozen=True)
class RuleSet:
    """One compiler revision's passes and policies."""

    name: str
    simt_fuses: bool
    regions_must_balance: bool
    reuses_names: bool
    """A full name table still accepts the names that it holds."""
    tests_flags_first: bool
    """An unfusible node of other flags is no trigger."""
    is_work: Callable[[Node], bool]
    """A cut is reported only if there is work on its right."""
    restores_breaks: bool
    schedule_mode: Pass
    deadlock: Pass
    per_op: Pass
    has_launch_shapes: bool
    failures: Mapping[str, Status]
    """How the split can fail, by the last pass that has then begun."""
    status_without_roles: PostStatus
    """The status of a scope that has no pair of a main run and an entry run."""


class RoundAbandoned(Exception):  # noqa: N818 (not an error)
    """A pass made nodes unfusible, so the split starts again."""


class SplitFailed(Exception):  # noqa: N818 (a result, not an error)
    """The compilation fails at `culprit`, in `scope`."""

    def __init__(self, status: Status, scope: Scope, culprit: int) -> None:
        super().__init__(status)
        self.status = status
        self.scope = scope
        self.culprit = culprit


@dataclass
class Round:
    """What one round noted beside its scopes."""

    number: int
    order: list[int] = field(default_factory=list)
    """The nodes as the initial split consumed them, picked or skipped."""
    unfinished: Sequence[Cursor] = ()
    """The streams at which the initial split gave up, after a stall or in a cycle."""
    stalled_at: int | None = None
    cuts: list[Cut] = field(default_factory=list)
    runs_left_out: list[RunVerdict] = field(default_factory=list)
    abandoned_scopes: Sequence[Scope] = ()
    """As they entered the pass that abandoned the round."""


@dataclass
class State:
    graph: Graph
    regions: Regions
    options: CompilerOptions
    device: Cores
    rules: RuleSet
    standings: list[Standing]
    """By node. Nothing else that a decision depends on outlasts a round."""
    trace: Trace | None
    heap_key: HeapKey | None = None
    rounds: list[Round] = field(default_factory=list)
    demotions: dict[int, RunVerdict] = field(default_factory=dict)
    """The nodes that a pass made unfusible."""
    serials: "count[int]" = field(default_factory=count)
    next_step: int = 0
    """Steps and phases are counted without a trace too, so that a result can point into one."""
    phases: list[Phase] = field(default_factory=list)

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    def begin(self, phase: str) -> None:
        self.phases.append(Phase(phase, self.round.number, self.next_step))
        if self.trace:
            self.trace.begin(phase, self.round.number)

    def note(self, action: Action, rule: str, node: int | None = None, facts: Any = None) -> None:
        self.next_step += 1
        if self.trace:
            self.trace.add(action, rule, node, facts)

    def set_standing(self, node: int, standing: Standing) -> None:
        self.standings[node] = standing
        if self.trace and not standing.fusible:
            self.trace.tracks[UNFUSIBLE].set(node, standing)

    def demote(self, scope: Scope, run: list[int], nodes: list[int], reason: Reason) -> None:
        """Make `nodes` unfusible because of the run that they are in."""
        verdict = RunVerdict(scope, run, self.next_step)
        for node in nodes:
            self.set_standing(node, Standing(False, reason))
            self.demotions[node] = verdict
        self.note(Action.VERDICT, reason.value, nodes[0], verdict)

    def new_scope(self, flags: int, nodes: list[int]) -> Scope:
        scope = Scope(next(self.serials), len(self.rounds), flags, nodes, 0, len(nodes))
        scope.birth_step = self.next_step
        self.show(scope)
        return scope

    def show(self, scope: Scope) -> None:
        if self.trace:
            self.trace.tracks[SCOPES].set(scope.serial, scope)

    def hide(self, scope: Scope) -> None:
        if self.trace:
            self.trace.tracks[SCOPES].drop(scope.serial)

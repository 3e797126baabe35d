"""One replay of the compiler: its inputs, its result and its trace."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from skviz.common.html_form import HasHtmlForm
from skviz.common.trace import Action, Phase, Trace
from skviz.errors import InputError, MissingSettingsError
from skviz.superkernel.compiler.classify import Standing, classify
from skviz.superkernel.compiler.heap import HeapKey
from skviz.superkernel.compiler.postprocess import postprocess
from skviz.superkernel.compiler.rounds import Failure, PassResult, split
from skviz.superkernel.compiler.rules import rules_named
from skviz.superkernel.compiler.state import Round, RuleSet, State
from skviz.superkernel.model.compiler_options import CompilerOptions
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.reasons import PostStatus, Status
from skviz.superkernel.model.regions import Regions
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.steps import CONSUMED, SCOPES, STREAMS, UNFUSIBLE, RunVerdict
from skviz.text import msg, tr
from skviz.work.progress import stage


class Launches(NamedTuple):
    """Real kernels before; super kernels plus the real kernels outside them after."""

    before: int
    after: int | None
    """None if the compilation fails."""
    super_kernels: int = 0

    @property
    def alone(self) -> int | None:
        return None if self.after is None else self.after - self.super_kernels


def count_launches(graph: Graph, super_kernels: Sequence[Sequence[int]]) -> Launches:
    before = sum(graph.is_real)
    inside = sum(len(graph.real_kernels(nodes)) for nodes in super_kernels)
    return Launches(before, before - inside + len(super_kernels), len(super_kernels))


@dataclass(frozen=True, eq=False, repr=False)
class Run(HasHtmlForm):
    """Nodes are indices into `graph.nodes`; `graph.ids` turns them into the dump's ids."""

    graph: Graph
    regions: Regions
    options: CompilerOptions
    device: Cores
    rules: RuleSet
    scopes: Sequence[Scope]
    passes: Sequence[PassResult]
    rounds: Sequence[Round]
    failure: Failure | None
    standings: Sequence[Standing]
    """By node, when the split ended."""
    final_standings: Sequence[Standing]
    """By node, after post-processing."""
    demotions: Mapping[int, RunVerdict]
    phases: Sequence[Phase]
    """Those of the trace, whether or not that was kept."""
    trace: Trace | None
    heap_key: HeapKey | None = None
    """The user's function that picked in place of `options.heap`."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """The settings in which it differs from what the dump recorded."""
    assumptions: Sequence[str] = ()
    """What the replay assumes; `SENTENCES` has each as `assumes.<CODE>`."""
    source: tuple[Dump, Mapping[str, Any]] | None = None
    """The dump and the settings that give it."""
    debug_options: Sequence[str] = ()
    """Those that are on, and slow the device down."""

    def __repr__(self) -> str:
        before, after, _ = self.launches
        return f"<Run: {len(self.scopes)} scopes, {before} launches before and {after} after>"

    @property
    def is_what_if(self) -> bool:
        return bool(self.changes)

    @property
    def last_step(self) -> int:
        return self.phases[-1].start

    @property
    def status(self) -> Status:
        return self.failure.status if self.failure else Status.OK

    @cached_property
    def unrecoverable(self) -> Scope | None:
        """The scope whose post-processing fails the compilation."""
        for scope in self.scopes:
            if scope.post and scope.post.status is PostStatus.UNRECOVERABLE_FAIL:
                return scope
        return None

    @property
    def compiles(self) -> bool:
        return not (self.failure or self.unrecoverable)

    @property
    def hit_round_cap(self) -> bool:
        return self.passes[-1].outcome == "resplit"

    @cached_property
    def scope_of(self) -> dict[int, int]:
        """For each node in a final scope, that scope's position in `scopes`."""
        return {node: place for place, scope in enumerate(self.scopes) for node in scope.nodes}

    @cached_property
    def launches(self) -> Launches:
        if not self.compiles:
            return Launches(sum(self.graph.is_real), None)
        return count_launches(self.graph, [scope.nodes for scope in self.scopes if scope.is_fused])

    def names_of(self, scope: Scope) -> list[str]:
        """The regions that a scope lies in."""
        return self.regions.names_in(scope.flags)


def require_replayable(graph: Graph, options: CompilerOptions) -> None:
    """Raise every refusal that a replay would. This is much quicker than the replay."""
    if options.device is None:
        raise MissingSettingsError(
            tr(
                "the device's core counts are not in this dump (they are in super_kernel.log); "
                "give them with --cube-cores and --vector-cores"
            ),
            ("cube_cores", "vector_cores"),
        )
    rules = rules_named(options.rules)
    if rules.regions_must_balance:
        _require_balance(graph, graph.regions(rules.reuses_names), rules)


def compile_graph(
    graph: Graph, options: CompilerOptions, *, record: bool = False, heap_key: HeapKey | None = None
) -> Run:
    """Do what the compiler does, from classifying the tasks to post-processing the scopes."""
    require_replayable(graph, options)
    assert options.device is not None
    rules = rules_named(options.rules)
    with stage(tr("Replaying the split")):
        regions = graph.regions(rules.reuses_names)
        standings = classify(graph, regions, options, rules.simt_fuses)
        trace = _new_trace(standings) if record else None
        state = State(graph, regions, options, options.device, rules, standings, trace, heap_key)
        scopes, passes, failure = split(state)
        after_split = list(state.standings)
        if failure is None:
            postprocess(state, scopes)
    state.begin("result")
    state.note(Action.RESULT, "RESULT", facts=failure.status if failure else Status.OK)
    return Run(
        graph=graph,
        regions=regions,
        options=options,
        device=state.device,
        rules=rules,
        scopes=scopes,
        passes=passes,
        rounds=state.rounds,
        failure=failure,
        standings=after_split,
        final_standings=state.standings,
        demotions=state.demotions,
        phases=state.phases,
        trace=trace,
        heap_key=heap_key,
    )


def with_trace(run: Run) -> Run:
    """If it has none, it is replayed once more."""
    if run.trace:
        return run
    again = compile_graph(run.graph, run.options, record=True, heap_key=run.heap_key)
    return replace(
        again,
        changes=run.changes,
        assumptions=run.assumptions,
        source=run.source,
        debug_options=run.debug_options,
    )


def _new_trace(standings: Sequence[Standing]) -> Trace:
    trace = Trace()
    for name in (STREAMS, CONSUMED, UNFUSIBLE, SCOPES):
        trace.track(name)
    for node, standing in enumerate(standings):
        if not standing.fusible:
            trace.tracks[UNFUSIBLE].set(node, standing)
    return trace


def _require_balance(graph: Graph, regions: Regions, rules: RuleSet) -> None:
    unclosed = [region.begin for region in regions.spans if region.end is None]
    if not unclosed and not regions.stray_ends:
        return
    index = min([*unclosed, *regions.stray_ends])
    marker = graph.nodes[index]
    region = tr("region {0}", repr(marker.region)) if marker.region else tr("an unnamed region")
    never_closed = msg(
        "{0} is never closed (marker node {1}), which the compiler refuses under the rules {2}; "
        "give each begin one later end of the same name"
    )
    never_begun = msg(
        "{0} ends without having begun (marker node {1}), which the compiler refuses under the "
        "rules {2}; give each begin one later end of the same name"
    )
    message = never_closed if index in unclosed else never_begun
    raise InputError(tr(message, region, marker.id, rules.name))

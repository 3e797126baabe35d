"""Shrinking a model to a few nodes that still show the break of one scope.

Nodes are taken away for as long as a replay shows the same break: first all that are far from the
scope, then ever smaller parts of the rest. A region goes with all its markers and an event with all
its tasks, so what is left is a model that someone could write.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from skviz.errors import InputError, UsageError
from skviz.superkernel.causes.cause import Cause
from skviz.superkernel.causes.ends import cause_of_failure, causes_of_end
from skviz.superkernel.causes.obstacles import Obstacles
from skviz.superkernel.compiler.run import Run, compile_graph
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.evidence import Judgement
from skviz.superkernel.model.nodes import BEGIN_CALL, Marker, NodeType, launch_order
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.text import msg, tr
from skviz.work.progress import stage

HANDFUL = 20
"""Only to get down to this many nodes are regions and events taken apart."""
FIRST_MARGIN = 16

Part = Sequence[int]
"""Nodes that stay or go together, as indices into the whole model."""


class Reduction(NamedTuple):
    dump: Dump
    """The nodes keep their ids. It has the run's options and edits built in, and no record."""
    scope: int
    """The position of the scope in it."""


def reduce(checked: CheckedRun, position: int) -> Reduction:
    """Shrink the model around the final scope at `position`.

    >>> from skviz.samples import sample_path
    >>> from skviz.superkernel import check_run, load
    >>> reduced, scope = reduce(check_run(load(sample_path("sync-all")), {}), 0)
    >>> [(node.id, node.blocks) for node in reduced.nodes]
    [(1, 4), (2, 8)]
    """
    run, nodes = checked.run, checked.run.graph.nodes
    scope = _scope_at(checked, position)
    trial = _Trial(checked, scope)
    with stage(tr("Reducing the model")):
        parts = _surroundings(_whole_parts(run), scope, trial.shows_break)
        # Regions can often go only together: whatever lies outside the last one is unfusible.
        unmarked = [part for part in parts if not nodes[part[0]].marker]
        parts = unmarked if trial.shows_break(_flat(unmarked)) else parts
        kept = _flat(_shrink(parts, trial.shows_break))
        kept = _thin(kept, lambda index: _is_spare_task(run, index), trial.shows_break)
        if len(kept) > HANDFUL:
            kept = _thin(kept, lambda i: nodes[i].marker is Marker.PLACEHOLDER, trial.shows_break)
        if len(kept) > HANDFUL:
            kept = _thin(kept, lambda _: True, trial.shows_break)
    reduced = trial.dump_of(kept)
    place = trial.find_break(reduced)
    assert place is not None
    name = msg("{0} (reduced from a what-if)") if run.is_what_if else msg("{0} (reduced)")
    return Reduction(replace(reduced, model_id=tr(name, reduced.model_id)), place)


def _scope_at(checked: CheckedRun, position: int) -> Scope:
    scopes = checked.scopes
    if not scopes:
        raise UsageError(
            tr("this run has no scopes, so no break to keep; `skviz explain` says why")
        )
    if not 0 <= position < len(scopes):
        raise UsageError(
            tr(
                "there is no scope {0}; --scope takes a position from 0 to {1}, "
                "as `skviz split` lists them",
                position,
                len(scopes) - 1,
            )
        )
    counted = scopes[position]
    if counted.replayed is None or (checked.counts_record and not counted.agrees):
        raise UsageError(
            tr(
                "the replay does not reproduce the compiler's scope {0}, so it cannot check a "
                "smaller model; `skviz verify` says where they differ",
                position,
            )
        )
    return counted.replayed


class _Trial:
    """Replays a part of the model, and looks for the break in it."""

    def __init__(self, checked: CheckedRun, scope: Scope) -> None:
        self._run = run = checked.run
        self._dump = checked.dump
        self._break = _break_of(run, Obstacles(run), scope)
        self._members = set(run.graph.ids(run.graph.real_kernels(scope.nodes) or scope.nodes))

    def dump_of(self, kept: Iterable[int]) -> Dump:
        """These nodes, with the gaps in positions and stream numbers closed."""
        nodes = sorted((self._run.graph.nodes[i] for i in kept), key=lambda node: node.position)
        streams = {old: new for new, old in enumerate(sorted({node.stream for node in nodes}))}
        lengths: Counter[int] = Counter()
        placed = []
        for node in nodes:
            placed.append(replace(node, stream=streams[node.stream], position=lengths[node.stream]))
            lengths[node.stream] += 1
        return Dump(
            self._dump.model_id,
            self._run.options,
            tuple(self._dump.stream_ids[stream] for stream in streams),
            tuple(sorted(placed, key=launch_order)),
            assumptions=self._dump.all_assumptions,
        )

    def shows_break(self, kept: Iterable[int]) -> bool:
        return self.find_break(self.dump_of(kept)) is not None

    def find_break(self, dump: Dump) -> int | None:
        """The position of a scope that has some of the original's kernels, and ends as it did."""
        try:
            run = compile_graph(dump.graph, dump.options)
        except InputError:
            return None
        if self._run.compiles and not run.compiles:
            return None
        obstacles = Obstacles(run)
        for place, scope in enumerate(run.scopes):
            has_members = not self._members.isdisjoint(run.graph.ids(scope.nodes))
            if has_members and _break_of(run, obstacles, scope) == self._break:
                return place
        return None


def _break_of(run: Run, obstacles: Obstacles, scope: Scope) -> Hashable:
    """What the compiler reports, the true cause, and why the scope is not fused, if it is not."""
    causes = causes_of_end(run, obstacles, scope)
    reported = [_gist(run, cause) for cause in causes if cause.is_reported]
    failure = cause_of_failure(run, scope)
    ending = scope.break_reason, run.graph.id_of(scope.break_info.trigger)
    return *ending, _gist(run, causes[0]), *reported, failure and failure.kind


def _gist(run: Run, cause: Cause) -> Hashable:
    if run.options.per_op:
        return cause.kind
    evidence = cause.cut.evidence if cause.cut else None
    detail = evidence.detail if isinstance(evidence, Judgement) else None
    return cause.kind, detail, run.graph.id_of(cause.site), run.graph.id_of(cause.root)


def _whole_parts(run: Run) -> list[Part]:
    """Each region's markers, each event's tasks, and every other node alone."""
    graph = run.graph
    owners: dict[int, Hashable] = {}
    for region in run.regions.spans:
        for marker, step in ((region.begin, graph.next), (region.end, graph.previous)):
            for _ in BEGIN_CALL:
                if marker is not None:
                    owners[marker] = region
                    marker = step(marker)
                if marker is not None and graph.nodes[marker].marker is not Marker.PLACEHOLDER:
                    break
    parts: dict[Hashable, list[int]] = defaultdict(list)
    for index, node in enumerate(graph.nodes):
        event = (node.event, node.value_task)
        parts[event if node.is_event else owners.get(index, index)].append(index)
    return list(parts.values())


def _is_spare_task(run: Run, index: int) -> bool:
    """Whether its event is still an event without it."""
    event = run.graph.events.get(index)
    if event is None or run.graph.nodes[index].type is NodeType.NOTIFY:
        return False
    return index in event.resets or len(event.waits) > 1


def _flat(parts: Iterable[Part]) -> list[int]:
    return [index for part in parts for index in part]


def _surroundings(
    parts: list[Part], scope: Scope, holds: Callable[[list[int]], bool]
) -> list[Part]:
    """The parts that reach into the narrowest stretch around the scope that shows the break."""
    first, last, margin = min(scope.nodes), max(scope.nodes), FIRST_MARGIN
    while True:
        near = [part for part in parts if part[0] <= last + margin and part[-1] >= first - margin]
        if len(near) == len(parts) or holds(_flat(near)):
            return near
        margin *= 4


def _shrink(parts: list[Part], holds: Callable[[list[int]], bool]) -> list[Part]:
    """Drop runs of parts, halving their length, until no single part can go."""
    length = len(parts)
    while True:
        length = (length + 1) // 2
        count, start = len(parts), 0
        while start < len(parts):
            rest = parts[:start] + parts[start + length :]
            if holds(_flat(rest)):
                parts = rest
            else:
                start += length
        if length <= 1 and len(parts) == count:
            return parts


def _thin(
    kept: list[int], may_go: Callable[[int], bool], holds: Callable[[list[int]], bool]
) -> list[int]:
    """Drop single nodes."""
    fixed = [index for index in kept if not may_go(index)]
    loose: list[Part] = [[index] for index in kept if may_go(index)]
    return fixed + _flat(_shrink(loose, lambda rest: holds(fixed + rest)))

"""Things that the compiler does silently, and that a model's author should know about."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from msgspec.structs import replace

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.causes.crowding import crowded_kernels
from skviz.superkernel.causes.cuts import cores_phrase
from skviz.superkernel.causes.launch_hazards import launch_of, likely_launch_hazards
from skviz.superkernel.compiler.run import Run, compile_graph
from skviz.superkernel.model.compiler_options import Heap
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import NOTIFY, RESET
from skviz.superkernel.model.scopes import Scope, runs_of

Waiters = tuple[int, ...]


def hazards_of(run: Run) -> Iterator[Cause]:
    graph = run.graph
    for region in run.regions.spans:
        if region.end is None:
            name = ("code", region.name) if region.name else ("unnamed",)
            phrase = ("why.REGION_NEVER_CLOSED", region.begin, name)
            yield Cause(Kind.REGION_NEVER_CLOSED, phrase, (region.begin,))
    for marker in run.regions.stray_ends:
        yield Cause(Kind.STRAY_END, ("why.STRAY_END", marker), (marker,))
    for number, stream in enumerate(graph.streams):
        if not stream:
            yield Cause(Kind.EMPTY_STREAM, ("why.EMPTY_STREAM", number))
    for scope in run.scopes:
        if scope.is_fused:
            yield from _within(run, scope)
    yield from _waiter_order(run)
    yield from likely_launch_hazards(run)
    if run.debug_options:
        yield Cause(Kind.DEBUG_OPTIONS, ("why.DEBUG_OPTIONS", ", ".join(run.debug_options)))
    for place, kernel in crowded_kernels(run).items():
        scope = run.scopes[place]
        member = graph.real_kernels(scope.nodes)[0]
        cores = (cores_phrase(graph.needs[kernel]), cores_phrase(launch_of(run, scope)))
        yield Cause(Kind.CROWDS_OUT, ("why.CROWDS_OUT", kernel, member, *cores), (kernel, member))


def _within(run: Run, scope: Scope) -> Iterator[Cause]:
    assert scope.post is not None
    graph, kept, step = run.graph, scope.post.kept, scope.post.step
    for index in sorted(set(scope.nodes).difference(kept)):
        if graph.nodes[index].type is RESET:
            phrase = ("why.DROPPED_RESET", index, graph.events[index].notify)
            yield Cause(Kind.DROPPED_RESET, phrase, (index,), step=step)
    if len(kept) == 1 and not run.options.per_op:
        yield Cause(Kind.ONE_KERNEL, ("why.ONE_KERNEL", kept[0]), (kept[0],), step=step)
    for wait in sorted(graph.waits.intersection(kept)):
        if graph.events[wait].notify is None:
            yield Cause(
                Kind.OUTSIDE_WAIT_FUSED, ("why.OUTSIDE_WAIT_FUSED", wait), (wait,), step=step
            )
    if run.options.heap is Heap.CUSTOM and not graph.waits.isdisjoint(kept):
        for wait, notify in _overtaken_waits(graph, scope):
            phrase = ("why.WAIT_PAST_NOTIFY", wait, notify)
            yield Cause(Kind.WAIT_PAST_NOTIFY, phrase, (notify, wait), step=step)
    if run.options.per_op and run.rules.has_launch_shapes:
        need = graph.needs[kept[0]]
        if scope.launch is None or not need.fits(scope.launch.cores):
            narrow = ("why.PER_OP_TOO_NARROW", kept[0], cores_phrase(need))
            yield Cause(Kind.PER_OP_TOO_NARROW, narrow, (kept[0],), step=step)


def _overtaken_waits(graph: Graph, scope: Scope) -> Iterator[tuple[int, int]]:
    """Each kept wait that moves, on its way to the next kernel, past a notify of its stream."""
    for run in runs_of(graph, scope.post.kept if scope.post else ()).values():
        waits: list[int] = []
        overtaken: list[tuple[int, int]] = []
        for index in run:
            if index in graph.waits:
                waits.append(index)
            elif graph.nodes[index].type is NOTIFY:
                overtaken += [(wait, index) for wait in waits]
                waits = []
            elif graph.is_real[index]:
                yield from overtaken
                waits, overtaken = [], []


def _waiter_order(run: Run) -> Iterator[Cause]:
    """Replay with each event's waiters in other orders, and see whether anything changes."""
    most = max((len(event.waits) for event in run.graph.events.values()), default=0)
    orders: list[Callable[[Waiters], Waiters]] = [
        lambda waits: waits[::-1],
        lambda waits: waits[1:] + waits[:1],
    ]
    for order in orders[: max(most - 1, 0)]:
        other = compile_graph(_reordered(run.graph, order), run.options, heap_key=run.heap_key)
        node = _first_difference(run, other)
        if node is not None:
            yield Cause(Kind.WAITER_ORDER, ("why.WAITER_ORDER", node), (node,))
            return


def _reordered(graph: Graph, order: Callable[[Waiters], Waiters]) -> Graph:
    distinct = {id(event): event for event in graph.events.values()}
    changed = {key: replace(event, waits=order(event.waits)) for key, event in distinct.items()}
    return replace(graph, events={node: changed[id(event)] for node, event in graph.events.items()})


def _first_difference(run: Run, other: Run) -> int | None:
    for ours, theirs in zip_longest(run.scopes, other.scopes):
        if ours is None or theirs is None:
            return (ours or theirs).nodes[0]
        if ours.nodes != theirs.nodes or ours.break_info[:2] != theirs.break_info[:2]:
            return ours.nodes[-1]
    pairs = enumerate(zip(run.standings, other.standings, strict=True))
    return next((index for index, (ours, theirs) in pairs if ours != theirs), None)

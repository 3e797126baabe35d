"""Post-processing: what each scope keeps, which task launches it, and how its streams meet.

The compiler cannot add tasks to a stream. It overwrites one kernel, the *main node*, with the
launch, and the other streams must use their own tasks as slots for the handshakes.
"""

from collections import defaultdict
from collections.abc import Sequence

from skviz.common.trace import Action
from skviz.superkernel.compiler.classify import Standing
from skviz.superkernel.compiler.state import RuleSet, State
from skviz.superkernel.model.evidence import Handshake, Slots
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import NOTIFY
from skviz.superkernel.model.reasons import PostStatus, Reason
from skviz.superkernel.model.scopes import Post, Scope, runs_of


def postprocess(state: State, scopes: Sequence[Scope]) -> None:
    """Give each scope its `post`, up to the first that fails the compilation."""
    state.begin("postprocess")
    state.note(Action.BEGIN, "PASS", facts=len(scopes))
    for scope in scopes:
        scope.post = post = process(state.graph, state.rules, scope.nodes, state.next_step)
        if post.status not in (PostStatus.SUCCESS, PostStatus.UNRECOVERABLE_FAIL):
            for index in scope.nodes:
                state.set_standing(index, Standing(False, Reason.SCOPE_FUSE_PART, post.status))
        subject = scope.pool[scope.lo] if post.main is None else post.main
        state.note(Action.VERDICT, post.status.value, subject, scope)
        if post.status is PostStatus.UNRECOVERABLE_FAIL:
            return


def process(graph: Graph, rules: RuleSet, nodes: Sequence[int], step: int | None = None) -> Post:
    """The result of post-processing a scope of these nodes."""
    kept = kept_nodes(graph, nodes)
    if not any(map(graph.is_real.__getitem__, kept)):
        return Post(PostStatus.NO_TARGET_NODE, step=step)
    slots = _slots(graph, nodes)
    # A run that can be a relay can also be the entry.
    if any(run.host is None and not run.can_enter for run in slots):
        return Post(PostStatus.RESOURCE_INSUFFICIENT, slots=slots, step=step)
    roles = _roles(slots)
    if roles is None:
        return Post(rules.status_without_roles, slots=slots, step=step)
    for index in filter(graph.events.__contains__, kept):
        if lacks_a_task(graph, index):
            return Post(PostStatus.UNRECOVERABLE_FAIL, (), None, slots, (), index, step)
    main, others = roles
    return Post(PostStatus.SUCCESS, kept, main.host, slots, _handshakes(main, others), step=step)


def kept_nodes(graph: Graph, nodes: Sequence[int]) -> list[int]:
    """Without markers, and without the events that become ordering inside the super kernel."""
    inside = set(nodes)

    def is_kept(index: int) -> bool:
        node = graph.nodes[index]
        if index not in graph.events:
            return node.marker is None
        event = graph.events[index]
        if node.type is not NOTIFY:
            return event.notify not in inside
        return not inside.issuperset(event.waits) if event.waits else node.value_task

    return [index for index in nodes if graph.is_real[index] or is_kept(index)]


def _slots(graph: Graph, nodes: Sequence[int]) -> list[Slots]:
    runs = runs_of(graph, nodes)
    with_before = {stream for stream, run in runs.items() if graph.nodes[run[0]].position}
    slots = []
    for stream, run in runs.items():
        has_before = stream in with_before
        # The first slot must wait for the arrival of any other run.
        free = run[1:] if len(with_before) > has_before else run
        host = _first_kernel(graph, free)
        slots.append(Slots(stream, len(run), has_before, graph.next(run[-1]) is not None, host))
    return slots


def _first_kernel(graph: Graph, nodes: Sequence[int]) -> int | None:
    for index in nodes:
        if graph.footprints[index].is_kernel:
            return index
    return None


def _roles(slots: list[Slots]) -> tuple[Slots, list[Slots]] | None:
    """The main run, and the others in the order of their handshakes: relays, then the entry."""
    if len(slots) == 1:
        return slots[0], []
    short = [run for run in slots if not run.can_relay]
    for main in slots:
        must_enter = [run for run in short if run is not main]
        if main.host is None or len(must_enter) > 1:
            continue
        others = [run for run in slots if run is not main]
        entry = (must_enter or others)[0]
        if entry.can_enter:
            return main, [*(run for run in others if run is not entry), entry]
    return None


def _handshakes(main: Slots, others: list[Slots]) -> list[Handshake]:
    handshakes = []
    listener = main.stream
    for run in others:
        if run.has_before:
            handshakes.append(Handshake(is_arrival=True, writer=run.stream, waiter=listener))
            listener = run.stream
        if run.has_after:
            handshakes.append(Handshake(is_arrival=False, writer=main.stream, waiter=run.stream))
    return handshakes


def lacks_a_task(graph: Graph, index: int) -> bool:
    """Whether a kept event cannot be moved to a device address."""
    event = graph.events.get(index)
    if event is None or graph.nodes[index].value_task:
        return False
    return event.notify is None or not event.waits or not event.resets


def with_waits_delayed(graph: Graph, kept: Sequence[int]) -> list[int]:
    """The task list under the custom heap: each wait moves up to its stream's next kernel."""
    last_kernel = {graph.nodes[index].stream: index for index in graph.real_kernels(kept)}
    tasks: list[int] = []
    delayed: dict[int, list[int]] = defaultdict(list)
    for index in kept:
        stream = graph.nodes[index].stream
        if index in graph.waits and stream in last_kernel:
            delayed[stream].append(index)
            continue
        if graph.is_real[index]:
            tasks += delayed.pop(stream, ())
            if last_kernel[stream] == index:
                del last_kernel[stream]
        tasks.append(index)
    return tasks

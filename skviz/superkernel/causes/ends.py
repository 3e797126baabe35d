"""Why a scope ended: each cut behind it, and where every stream stood."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.causes.cuts import cause_of_cut
from skviz.superkernel.causes.obstacles import Obstacles
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.evidence import Cursor, Slots, StreamState
from skviz.superkernel.model.nodes import NodeType
from skviz.superkernel.model.reasons import PostStatus
from skviz.superkernel.model.scopes import Scope
from skviz.text.phrases import Phrase


def causes_of_end(
    run: Run, obstacles: Obstacles, scope: Scope, *, all_streams: bool = True
) -> list[Cause]:
    """The decisive ones first. Without `all_streams`, none for a stream that was no loss."""
    if run.options.per_op:
        return [Cause(Kind.PER_OP, ("why.PER_OP",), scope.nodes, step=scope.end_step)]
    info = scope.break_info
    causes = []
    piece = scope
    while piece.ending:
        causes.append(
            replace(cause_of_cut(run, piece.ending), is_reported=piece.ending is info.cut)
        )
        if piece.ending.parts_work:
            break
        piece = piece.ending.scope  # nothing was lost there, so look at what ended the rest
    else:
        causes += _stops(run, obstacles, scope, piece.end_step, all_streams)
    if info.trigger is not None and info.round != scope.round:
        phrase = ("why.RESTORED_BREAK", info.reason.value, info.trigger, info.round)
        restored = Cause(Kind.RESTORED_BREAK, phrase, (info.trigger,), is_decisive=False)
        causes.append(replace(restored, is_reported=True, step=info.cut.step if info.cut else None))
    return sorted(causes, key=lambda cause: not cause.is_decisive)


def _stops(
    run: Run, obstacles: Obstacles, scope: Scope, step: int | None, all_streams: bool
) -> Iterator[Cause]:
    nodes = [stop.node for stop in scope.stops if stop.node is not None]
    if not nodes:
        yield Cause(Kind.MODEL_END, ("why.MODEL_END",), step=step)
        return
    earliest = min(nodes)
    info = scope.break_info
    trigger = info.trigger if info.round == scope.round and info.cut is None else None
    last_stops = last_stops_of(run, scope.stops)
    for stop, node in sorted(zip(scope.stops, nodes, strict=True), key=lambda pair: pair[1]):
        # A stream whose next node lies in a later region has merely nothing more to give.
        is_decisive = node == earliest or run.regions.flags[node] == scope.flags
        if not (is_decisive or all_streams):
            continue
        root = _root(run, obstacles, last_stops[stop.stream], scope)
        if stop.awaits is None:
            phrase: Phrase = ("why.stopped", stop.stream, root.phrase)
            chain = root.nodes
        else:
            phrase = _suspension(stop, last_stops[stop.stream], root)
            chain = (node, stop.awaits, *root.nodes)
        yield replace(
            root,
            phrase=phrase,
            nodes=chain,
            root_phrase=root.gist,
            step=step,
            is_decisive=is_decisive,
            is_reported=node == trigger,
        )


def _suspension(stop: Cursor, last: Cursor, root: Cause) -> Phrase:
    held = (stop.stream, stop.node, stop.awaits)
    if last.node == stop.awaits:
        return ("why.awaits_stop", *held, last.stream, root.gist)
    return ("why.suspended", *held, last.node, root.gist)


def last_stops_of(run: Run, stops: Sequence[Cursor]) -> dict[int, Cursor]:
    """For each stream, the stop at the end of its chain of waits. In a cycle, it waits too."""
    by_stream = {stop.stream: stop for stop in stops}
    last: dict[int, Cursor] = {}
    for first in stops:
        stop, chain = first, set()
        while stop.awaits is not None and stop.stream not in last and stop.stream not in chain:
            chain.add(stop.stream)
            stop = by_stream[run.graph.nodes[stop.awaits].stream]
        last.update(dict.fromkeys((first.stream, *chain), last.get(stop.stream, stop)))
    return last


def _root(run: Run, obstacles: Obstacles, stop: Cursor, scope: Scope) -> Cause:
    assert stop.node is not None
    if stop.awaits is not None:
        return Cause(Kind.NEVER_REACHED, ("why.cycle", stop.node), (stop.node,))
    is_excluded = run.regions.forbidden_by.get(stop.node) and not run.standings[stop.node].fusible
    if stop.state is StreamState.STOPPED_FLAGS_DIFFER and not is_excluded:
        return obstacles.other_regions(stop.node, scope)
    return obstacles.in_the_way(stop.node, scope)


def cause_of_failure(run: Run, scope: Scope) -> Cause | None:
    """Why post-processing did not make it a super kernel."""
    post = scope.post
    if post is None or post.status is PostStatus.SUCCESS:
        return None
    if post.incomplete_event is not None:
        phrase: Phrase = ("why.UNRECOVERABLE_FAIL", post.incomplete_event)
        return Cause(Kind.UNRECOVERABLE_FAIL, phrase, (post.incomplete_event,), step=post.step)
    if not post.slots:
        phrase = ("why.NO_KERNEL",)
        return Cause(Kind.NO_KERNEL, phrase, scope.nodes[:1], step=post.step, is_decisive=False)
    short = [slots for slots in post.slots if not slots.can_relay] or post.slots
    streams = {slots.stream for slots in short}
    nodes = tuple(node for node in scope.nodes if run.graph.nodes[node].stream in streams)
    phrase = ("why.SCOPE_FUSE_PART", post.status.value, [_shortage(slots) for slots in short])
    kernels = [node for node in nodes if run.graph.nodes[node].type is NodeType.KERNEL]
    return Cause(Kind.SCOPE_FUSE_PART, phrase, tuple(kernels) or nodes, step=post.step)


def _shortage(slots: Slots) -> Phrase:
    if slots.can_relay:
        return ("why.no_host", slots.stream)
    return ("why.short_run", slots.stream, slots.size, slots.needed_as_entry, slots.needed_as_relay)

"""Scopes, with what ended them and where they came from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from skviz.superkernel.model.evidence import (
    CoreConflict,
    Cursor,
    Handshake,
    Judgement,
    ShapeConflict,
    Slots,
)
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.reasons import BreakReason, PostStatus
from skviz.superkernel.model.scope_nodes import ScopeNodes
from skviz.superkernel.model.shapes import Shape


class Cut(NamedTuple):
    reason: BreakReason
    trigger: int
    removed: int | None
    """The wait that a deadlock cut leaves outside both pieces."""
    evidence: CoreConflict | ShapeConflict | Judgement
    scope: "Scope"
    """The scope that was cut."""
    at: int
    """Where the left piece ends in `scope.pool`."""
    parts_work: bool
    """Whether there is work on its right. Otherwise the compiler does not report it."""
    step: int


class Break(NamedTuple):
    """A scope's end as the compiler reports it, which need not be its cause."""

    reason: BreakReason = BreakReason.NONE
    trigger: int | None = None
    round: int = 0
    """Earlier than the scope's own if the break was restored from an abandoned round."""
    cut: Cut | None = None


class Post(Struct, frozen=True):
    """The result of post-processing a scope. Only a success keeps nodes."""

    status: PostStatus
    kept: Sequence[int] = ()
    main: int | None = None
    slots: Sequence[Slots] = ()
    """One for each run, unless no kernel was kept."""
    handshakes: Sequence[Handshake] = ()
    incomplete_event: int | None = None
    """The kept node whose event lacks a notify, a wait or a reset."""
    step: int | None = None


@dataclass(eq=False, slots=True)
class Scope(ScopeNodes):
    """Nodes that may become one super kernel, with what ended them and what became of them."""

    break_info: Break = field(default=Break(), repr=False)
    stops: Sequence[Cursor] = field(default=(), repr=False)
    """Where the unfinished streams stood when its initial scope ended."""
    ending: Cut | None = field(default=None, repr=False)
    """The cut at its end, or None if it ends where its initial scope did."""
    parent: "Scope | None" = field(default=None, repr=False)
    born_of: Cut | None = field(default=None, repr=False)
    """The cut that made it. With a parent but no cut, the default-node pass did."""
    birth_step: int | None = None
    end_step: int | None = None
    """The step that decided where it ends."""
    launch: Shape | None = None
    post: Post | None = field(default=None, repr=False)
    """None until it is post-processed."""

    @property
    def break_reason(self) -> BreakReason:
        return self.break_info.reason

    @property
    def is_fused(self) -> bool:
        return self.post is not None and self.post.status is PostStatus.SUCCESS

    def lineage(self) -> list["Scope"]:
        """Its initial scope, each piece since, and itself."""
        line = [self]
        while line[-1].parent is not None:
            line.append(line[-1].parent)
        return line[::-1]


def runs_of(graph: Graph, nodes: Sequence[int]) -> dict[int, list[int]]:
    """The nodes of each stream, with the streams in the order in which they first appear."""
    runs: dict[int, list[int]] = defaultdict(list)
    stream_of = graph.stream_of
    for index in nodes:
        runs[stream_of[index]].append(index)
    return dict(runs)

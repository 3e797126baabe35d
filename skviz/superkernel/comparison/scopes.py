"""The final scopes that two runs do not share, matched by the nodes in them."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from skviz.superkernel.comparison.alignment import Alignment
from skviz.superkernel.runs.checked_run import CountedScope

Aspect = Literal["only_a", "only_b", "split", "joined", "nodes", "fused", "end", "launch", "order"]


class ScopeChange(NamedTuple):
    a: Sequence[int]
    b: Sequence[int]
    """The positions of scopes that have nodes in common."""
    aspect: Aspect
    """The gravest way in which they differ."""


def changed_scopes(
    scopes_a: Sequence[CountedScope], scopes_b: Sequence[CountedScope], alignment: Alignment
) -> list[ScopeChange]:
    translated = [_as_a(scope, alignment) for scope in scopes_b]
    changes = []
    for ours, theirs in _overlapping(scopes_a, translated):
        aspect = _aspect([scopes_a[i] for i in ours], [translated[i] for i in theirs])
        if aspect:
            changes.append(ScopeChange(ours, theirs, aspect))
    return changes


def _as_a(scope: CountedScope, alignment: Alignment) -> CountedScope:
    trigger = None if scope.trigger is None else alignment.as_a(scope.trigger)
    return scope._replace(nodes=tuple(map(alignment.as_a, scope.nodes)), trigger=trigger)


def _overlapping(*sides: Sequence[CountedScope]) -> Iterator[tuple[list[int], list[int]]]:
    """The scopes of both sides, in groups that are linked by shared nodes."""
    homes = [
        {node: place for place, scope in enumerate(scopes) for node in scope.nodes}
        for scopes in sides
    ]
    seen: set[tuple[int, int]] = set()
    for start in ((side, place) for side in (0, 1) for place in range(len(sides[side]))):
        group: tuple[list[int], list[int]] = ([], [])
        pending = [start]
        while pending:
            side, place = scope = pending.pop()
            if scope not in seen:
                seen.add(scope)
                group[side].append(place)
                others = {homes[1 - side].get(node) for node in sides[side][place].nodes}
                pending += [(1 - side, other) for other in others if other is not None]
        if any(group):
            yield sorted(group[0]), sorted(group[1])


def _aspect(ours: list[CountedScope], theirs: list[CountedScope]) -> Aspect | None:
    if not ours or not theirs:
        return "only_a" if ours else "only_b"
    if len(ours) == len(theirs) == 1:
        return _aspect_of_pair(ours[0], theirs[0])
    if len(ours) == 1:
        return "split"
    return "joined" if len(theirs) == 1 else "nodes"


def _aspect_of_pair(ours: CountedScope, theirs: CountedScope) -> Aspect | None:
    if set(ours.nodes) != set(theirs.nodes):
        return "nodes"
    if ours.is_fused != theirs.is_fused:
        return "fused"
    if (ours.reason, ours.trigger) != (theirs.reason, theirs.trigger):
        return "end"
    shapes = [scope.replayed.launch for scope in (ours, theirs) if scope.replayed]
    if len(set(filter(None, shapes))) > 1:
        return "launch"
    return "order" if tuple(ours.nodes) != tuple(theirs.nodes) else None

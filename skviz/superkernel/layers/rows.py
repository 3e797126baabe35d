"""The layers that split alike, each kind as one row, set against the commonest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.layers.repeats import Layer, Repeats


class Place(NamedTuple):
    """What becomes of one kernel of a layer. Layers split alike if all their places are equal."""

    operator: str
    scope: int | None
    """Its super kernel, counted from the layer's first. None if it runs alone."""
    alone: Kind | None
    ends: Kind | None
    """Why its scope ends, if it is the last kernel in it."""


@dataclass(eq=False)
class Row:
    places: Sequence[Place]
    layers: list[Layer] = field(default_factory=list)
    columns: Sequence[int | None] = ()
    """For each place, that of the typical row which it stands for, if there is one."""

    @property
    def kernels(self) -> Sequence[int]:
        """Those of its first layer, which stands for the others."""
        return self.layers[0].kernels

    @cached_property
    def by_column(self) -> dict[int, int]:
        return {column: place for place, column in enumerate(self.columns) if column is not None}


class Layers:
    """Of the replay, whose causes are known."""

    def __init__(self, why: Explanation, repeats: Repeats) -> None:
        self.why, self.repeats = why, repeats

    @cached_property
    def rows(self) -> list[Row]:
        """The commonest first."""
        by_places: dict[tuple[Place, ...], Row] = {}
        before: tuple[Place, ...] = ()
        for layer in self.repeats.layers:
            before = places = tuple(self._places(layer, before))
            by_places.setdefault(places, Row(places)).layers.append(layer)
        rows = sorted(by_places.values(), key=lambda row: (-len(row.layers), -len(row.places)))
        aligned: dict[tuple[str, ...], list[int | None]] = {}
        for row in rows:
            operators = tuple(place.operator for place in row.places)
            if operators not in aligned:
                aligned[operators] = _align(operators, [each.operator for each in rows[0].places])
            row.columns = aligned[operators]
        return rows

    @property
    def typical(self) -> Row:
        return self.rows[0]

    def why_alone(self, kernel: int) -> Cause | None:
        return self.why.unfused.get(kernel)

    def why_last(self, kernel: int) -> Cause | None:
        """Why the super kernel ends, if this is its last kernel."""
        return self._ends.get(kernel)

    @cached_property
    def _ends(self) -> dict[int, Cause]:
        run, ends = self.why.run, {}
        for scope, causes in zip(run.scopes, self.why.main_causes, strict=True):
            kernels = run.graph.real_kernels(scope.nodes)
            if kernels and causes and max(kernels) not in self.why.unfused:
                ends[max(kernels)] = next((each for each in causes if each.is_decisive), causes[0])
        return ends

    def _places(self, layer: Layer, before: Sequence[Place]) -> Iterator[Place]:
        run = self.why.run
        scopes: dict[int, int] = {}
        for position, kernel in enumerate(layer.kernels):
            operator = run.graph.nodes[kernel].short_name
            if alone := self.why_alone(kernel):
                yield Place(operator, None, alone.kind, None)
                continue
            cause = self.why_last(kernel)
            ends = cause.kind if cause else None
            if ends is Kind.MODEL_END:
                # That the model ends does not make its last layer an odd one.
                ends = before[position].ends if position < len(before) else None
            elif ends is Kind.OTHER_REGION:
                # Nor does it that no region follows.
                ends = Kind.REGION_END
            yield Place(operator, scopes.setdefault(run.scope_of[kernel], len(scopes)), None, ends)


def _align(operators: Sequence[str], typical: Sequence[str]) -> list[int | None]:
    columns: list[int | None] = [None] * len(operators)
    matcher = SequenceMatcher(None, operators, typical, autojunk=False)
    for place, column, size in matcher.get_matching_blocks():
        columns[place : place + size] = range(column, column + size)
    return columns

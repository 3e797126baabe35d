"""How a row of layers differs from the typical one, in words."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skviz.superkernel.layers.rows import Layers, Place, Row
from skviz.text.phrases import Phrase, sentence

LISTED_OPERATORS = 3


class Difference(NamedTuple):
    kernel: int
    """Where it shows, in the row's first layer."""
    phrase: Phrase


def differences(layers: Layers, row: Row) -> list[Difference]:
    """Other kernels first, then kernels that run alone, then breaks that neither explains."""
    if row is layers.typical:
        return []
    found = [*_other_kernels(layers.typical, row), *_alone(layers, row), *_breaks(layers, row)]
    return found or [Difference(row.kernels[0], sentence("Its kernels fall into other scopes."))]


def _other_kernels(typical: Row, row: Row) -> Iterator[Difference]:
    extra = [place for place, column in enumerate(row.columns) if column is None]
    lacking = [place for column, place in enumerate(typical.places) if column not in row.by_column]
    if lacking:
        phrase = sentence("It lacks {0:kernel/kernels}: {1}.", len(lacking), _names(lacking))
        yield Difference(row.kernels[0], phrase)
    if extra:
        names = _names([row.places[place] for place in extra])
        phrase = sentence("It has {0:other kernel/other kernels}: {1}.", len(extra), names)
        yield Difference(row.kernels[extra[0]], phrase)


def _names(places: Sequence[Place]) -> str:
    names = list(dict.fromkeys(place.operator for place in places))
    if names[LISTED_OPERATORS:]:
        names[LISTED_OPERATORS - 1 : -1] = ["…"]
    return ", ".join(names)


def _unequal(
    layers: Layers, row: Row, aspect: Callable[[Place], object]
) -> Iterator[tuple[int, int, int]]:
    """Each kernel that differs, the typical one there, and in how many layers that is typical."""
    typical = layers.typical
    for column, place in row.by_column.items():
        usual = aspect(typical.places[column])
        if aspect(row.places[place]) != usual:
            others = sum(
                len(other.layers)
                for other in layers.rows
                if column in other.by_column
                and aspect(other.places[other.by_column[column]]) == usual
            )
            yield row.kernels[place], typical.kernels[column], others


def _alone(layers: Layers, row: Row) -> Iterator[Difference]:
    for kernel, usual, others in _unequal(layers, row, lambda place: place.alone):
        name = layers.why.run.graph.nodes[kernel].short_name
        cause = layers.why_alone(kernel)
        if cause and cause.subject == name:
            phrase = sentence("{0} here, unlike in {1:other/others}.", cause.title, others)
            yield Difference(kernel, phrase)
        elif cause:
            phrase = sentence(
                "{0:code} runs alone here, unlike in {1:other/others}: {2}.",
                name,
                others,
                cause.title,
            )
            yield Difference(kernel, phrase)
        elif cause := layers.why_alone(usual):
            phrase = sentence(
                "{0:code} is fused here, but runs alone in {1:other/others}: {2}.",
                name,
                others,
                cause.title,
            )
            yield Difference(kernel, phrase)


def _breaks(layers: Layers, row: Row) -> Iterator[Difference]:
    alone = list(_unequal(layers, row, lambda place: place.alone))
    told = {kernel for ours, usual, _ in alone for kernel in (ours, usual)}
    reasons = {cause.kind for kernel in told if (cause := layers.why_alone(kernel))}
    if row.places[-1].ends is layers.typical.places[-1].ends:
        # A shorter layer ends sooner, which its kernels already say.
        told.add(row.kernels[-1])
    for kernel, usual, others in _unequal(layers, row, lambda place: place.ends):
        name = layers.why.run.graph.nodes[kernel].short_name
        here, there = layers.why_last(kernel), layers.why_last(usual)
        if kernel in told or any(each and each.kind in reasons for each in (here, there)):
            continue
        if here:
            phrase = sentence(
                "A scope ends after {0:code} here, unlike in {1:other/others}: {2}.",
                name,
                others,
                here.title,
            )
            yield Difference(kernel, phrase)
        elif there:
            phrase = sentence(
                "No scope ends after {0:code} here, but one does in {1:other/others}: {2}.",
                name,
                others,
                there.title,
            )
            yield Difference(kernel, phrase)

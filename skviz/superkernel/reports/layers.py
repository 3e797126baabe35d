"""A model's layers, as `skviz explain` and the report give them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.layers.differences import differences
from skviz.superkernel.layers.repeats import Layer, find_repeats
from skviz.superkernel.layers.rows import Layers, Row
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.text import tr

LISTED_LAYERS = 3


def layers_of(checked: CheckedRun, why: Explanation) -> Layers | None:
    """None without repeats, if the compilation fails, or if the record stands in for the replay."""
    if checked.counts_record or not why.run.compiles:
        return None
    repeats = find_repeats(why.run.graph, why.run.regions)
    return Layers(why, repeats) if repeats else None


def layer_name(layer: Layer) -> str:
    return layer.region or tr("layer {0}", layer.number)


def names_of(layers: Sequence[Layer]) -> str:
    names = list(dict.fromkeys(map(layer_name, layers)))
    return ", ".join(names[:LISTED_LAYERS]) + (", …" if names[LISTED_LAYERS:] else "")


def launches_of(row: Row) -> tuple[int, int]:
    """The super kernels that a layer has a part in, and its kernels that run alone."""
    scopes = [place.scope for place in row.places]
    return len(set(scopes) - {None}), scopes.count(None)


def layers_headline(layers: Layers) -> str:
    typical, count = layers.typical, len(layers.repeats.layers)
    super_kernels, alone = launches_of(typical)
    shape = tr(
        "{0:kernel/kernels} in {1:super kernel/super kernels}", len(typical.places), super_kernels
    )
    if alone:
        shape = tr("{0}, with {1:count} alone", shape, alone)
    if len(layers.rows) == 1:
        return tr("All {0:layer/layers} split alike: {1}.", count, shape)
    return tr(
        "{0:layer/layers} split in {1:way/ways}. The commonest, in {2:count}, is {3}.",
        count,
        len(layers.rows),
        len(typical.layers),
        shape,
    )


def odd_lines(layers: Layers, most: int) -> Iterator[str]:
    """The differences that the fewest layers have, each with those layers."""
    found: dict[str, list[Layer]] = defaultdict(list)
    for row in layers.rows[1:]:
        for difference in differences(layers, row):
            found[layers.why.text(difference.phrase)] += row.layers
    for text, having in sorted(found.items(), key=lambda each: len(each[1]))[:most]:
        yield f"{names_of(sorted(having))}: {text}"


def layers_json(layers: Layers | None) -> dict[str, Any] | None:
    if layers is None:
        return None
    graph = layers.why.run.graph
    return {
        "source": layers.repeats.source,
        "count": len(layers.repeats.layers),
        "columns": [place.operator for place in layers.typical.places],
        "layers": [
            {
                "region": layer.region or None,
                "first": graph.id_of(layer.kernels[0]),
                "last": graph.id_of(layer.kernels[-1]),
            }
            for layer in layers.repeats.layers
        ],
        "groups": [_row_json(layers, row) for row in layers.rows],
    }


def _row_json(layers: Layers, row: Row) -> dict[str, Any]:
    why, (super_kernels, alone) = layers.why, launches_of(row)
    places = zip(row.kernels, row.places, row.columns, strict=True)
    return {
        "count": len(row.layers),
        "layers": [layer.number for layer in row.layers],
        "kernels": len(row.places),
        "super_kernels": super_kernels,
        "alone": alone,
        "breaks": [
            {
                "node": why.run.graph.id_of(kernel),
                "column": column,
                "kind": place.alone or place.ends,
                "alone": place.alone is not None,
            }
            for kernel, place, column in places
            if place.alone or place.ends
        ],
        "differences": [
            {"node": why.run.graph.id_of(kernel), "text": why.text(phrase)}
            for kernel, phrase in differences(layers, row)
        ],
    }

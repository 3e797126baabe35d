"""What the player needs, besides the two scenes, to show both sides."""

from collections.abc import Sequence

from msgspec import Struct

from skviz.views.scene import NO_NODE, Scene
from skviz.views.sides.columns import Columns, aligned
from skviz.views.sides.pairing import Difference, Pairing, lone_nodes, moved_nodes


class Sides(Struct, frozen=True):
    names: Sequence[str]
    twins: Sequence[int]
    """For each box of A, its index in B, or `NO_NODE`."""
    columns: tuple[Columns, Columns]
    differences: Sequence[Difference]
    parting: tuple[int, int] | None


def both_sides(names: Sequence[str], a: Scene, b: Scene, pairing: Pairing) -> Sides:
    twins = pairing.twins
    differences = [*pairing.differences, *lone_nodes(a.boxes, b.boxes, twins)]
    if pairing.order:
        differences += moved_nodes(a.boxes, twins, pairing.order)
    return Sides(
        names,
        [twins.get(node, NO_NODE) for node in range(len(a.boxes))],
        aligned(a, b, twins),
        differences,
        pairing.parting,
    )

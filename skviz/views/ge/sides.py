"""Two sorts, node by node. Nodes are the same if their names are."""

from skviz.ge.reports import changes
from skviz.ge.sorting.sorts import Sort
from skviz.text import msg, tr
from skviz.views.sides.pairing import Difference, Order, Pairing, first_parting

_MOVED = msg("{0}: at position {1:count} in A, and at {2:count} in B.")


def pair_sorts(a: Sort, b: Sort) -> Pairing:
    in_a, in_b = a.graph.places, b.graph.places
    twins = {node: in_b[name] for name, node in in_a.items() if name in in_b}
    differences = [
        Difference(
            "changed",
            tr("{0}: {1}.", change.op.name, change.description),
            ([in_a[change.op.name]], [in_b[change.op.name]]),
        )
        for change in changes.changed_nodes(a.graph, b.graph)
        if change.a and change.b
    ]
    order = Order(a.positions, b.positions, _MOVED)
    return Pairing(twins, _parting(a, b, twins), differences, order)


def _parting(a: Sort, b: Sort, twins: dict[int, int]) -> tuple[int, int] | None:
    """In the traversal or else, after a delay pass, in the final order."""
    step = first_parting(a.pop_order, b.pop_order, twins)
    if step is not None:
        return step, step
    position = first_parting(a.positions, b.positions, twins)
    return None if position is None else (a.step_at(position), b.step_at(position))

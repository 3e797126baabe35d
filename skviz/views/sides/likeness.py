"""The pairing of two runs by their scenes alone, for a view that has no better one."""

from skviz.text import msg, tr
from skviz.views.scene import NO_NODE, Box, Scene
from skviz.views.sides.pairing import Difference, Order, Pairing, first_parting

_MOVED = msg("{0}: at step {1:count} in A, and at step {2:count} in B.")


def pair_scenes(a: Scene, b: Scene) -> Pairing:
    twins = _twins(a, b)
    nodes_a, nodes_b = ([step.node for step in scene.steps] for scene in (a, b))
    step = first_parting(nodes_a, nodes_b, {**twins, NO_NODE: NO_NODE})
    parting = None if step is None else (min(step, len(nodes_a) - 1), min(step, len(nodes_b) - 1))
    order = Order(_turns(a, last=False), _turns(b, last=False), _MOVED)
    if [twins.get(node) for node in order.a] == list(order.b):
        # They begin in the same order, but may end in another.
        order = Order(_turns(a, last=True), _turns(b, last=True), _MOVED)
    return Pairing(twins, parting, _changes(a, b, twins), order)


def _twins(a: Scene, b: Scene) -> dict[int, int]:
    """Boxes of one kind and one key. If all kinds agree in order, the keys may be numbered anew."""
    if list(map(_kind, a.boxes)) == list(map(_kind, b.boxes)):
        return {node: node for node in range(len(a.boxes))}
    in_a, in_b = (
        {(box.key, _kind(box)): node for node, box in enumerate(scene.boxes)} for scene in (a, b)
    )
    return {node: in_b[key] for key, node in in_a.items() if key in in_b}


def _changes(a: Scene, b: Scene, twins: dict[int, int]) -> list[Difference]:
    changes = []
    for ours, theirs in twins.items():
        box, twin = a.boxes[ours], b.boxes[theirs]
        if box.foot != twin.foot:
            text = tr("{0}: {1} in A, and {2} in B.", box.name, box.foot, twin.foot)
            changes.append(Difference("changed", text, ([ours], [theirs])))
    return changes


def _kind(box: Box) -> tuple[str, str]:
    return box.shape, box.label.partition("\n")[0]


def _turns(scene: Scene, *, last: bool) -> dict[int, int]:
    """The first or the last step about each node that is drawn."""
    turns: dict[int, int] = {}
    for number, step in enumerate(scene.steps):
        is_drawn = step.node != NO_NODE and scene.boxes[step.node].host == NO_NODE
        if is_drawn and (last or step.node not in turns):
            turns[step.node] = number
    return turns

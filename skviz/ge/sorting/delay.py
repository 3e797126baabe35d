"""The delay pass: postpone work on weights and inputs until just before it is needed.

Positions are those of the pop order, and never change. Each holds a group: its own node, the
host, after any guests that have moved in.
"""

from collections.abc import Sequence

from skviz.common.trace import Action, Step
from skviz.ge.model.graph import Graph
from skviz.ge.sorting import steps


def delay(graph: Graph, pop_order: Sequence[int]) -> tuple[list[int], list[Step]]:
    """The final order, and the decisions: each move, and why each group went no further."""
    positions = {node: position for position, node in enumerate(pop_order)}
    # The hosts of the groups that moved in, in order of arrival. A move copies no nodes.
    arrivals: list[list[int]] = [[] for _ in pop_order]
    guests = [0] * len(graph)
    pinned = set()
    staying = []
    decisions = []
    for position, host in enumerate(pop_order):
        target = _target(graph, host, positions)
        if guests[host]:
            obstacle = _obstacle(graph, host, host in pinned, target - position)
            if obstacle:
                decisions.append(Step(Action.VERDICT, obstacle, host, guests[host]))
            moves = obstacle is None
        else:
            moves = target > position + 1 and _reads_only_residents(graph, host)
        if not moves:
            staying.append(host)
            continue

        new_host = pop_order[target]
        arrivals[new_host].append(host)
        guests[new_host] += guests[host] + 1
        pins = len(graph.outgoing[host]) > 1
        if pins:
            pinned.add(new_host)
        move = steps.Move(new_host, target - position, guests[host], pins)
        decisions.append(Step(Action.MOVE, steps.MOVED, host, move))
    return _join(staying, arrivals), decisions


def _target(graph: Graph, host: int, positions: dict[int, int]) -> int:
    """The position of the host's first successor, or 0 if it has none.

    GE takes 0 to mean "none yet", so a successor at position 0 makes it forget the earlier ones.
    """
    target = 0
    for edge in graph.outgoing[host]:
        position = positions[edge.consumer]
        target = min(target, position) if target else position
    return target


def _reads_only_residents(graph: Graph, host: int) -> bool:
    producers = [edge.producer for edge in graph.incoming[host] if edge.is_data]
    return bool(producers) and all(map(graph.is_resident, producers))


def _obstacle(graph: Graph, host: int, pinned: bool, distance: int) -> str | None:
    """Why a host cannot take its guests any further."""
    if pinned:
        return steps.PINNED
    if graph.ops[host].input_slots != 1:
        return steps.NOT_ONE_SLOT
    return steps.NO_GAP if distance <= 1 else None


def _join(hosts: list[int], arrivals: list[list[int]]) -> list[int]:
    """Flatten the groups: each host after its guests, and later arrivals before earlier."""
    backwards = []
    while hosts:
        host = hosts.pop()
        backwards.append(host)
        hosts += reversed(arrivals[host])
    return backwards[::-1]

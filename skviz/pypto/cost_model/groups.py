"""The roots from which SortTile walks, and the copy-out groups that order them.

The compiler means to group outputs that share work. It writes an op's label to one copy of the
op and reads it from another, so most such outputs stay apart. That is replayed, not mended.
"""

from dataclasses import dataclass

from skviz.common.hash_order import hash_order
from skviz.pypto.model.graph import Fault, Graph, Node, Op

_LOST_LABEL = -1


@dataclass(frozen=True)
class Root:
    node: Node
    key: int  # shared by one copy-out group; 0 stands for no tile


class _EndlessMergeError(Exception):
    """The links form a loop, whose members are the arguments."""


def find_roots(graph: Graph) -> list[Root] | Fault:
    """The outcast tiles and then the ops without outputs, each in hash order, with their keys."""
    tiles = {tile.magic: tile for tile in graph.tiles}
    ops = {op.magic: op for op in graph.ops}
    roots: list[Node] = [tiles[magic] for magic in hash_order(tiles) if tiles[magic].outcast]
    roots += [ops[magic] for magic in hash_order(ops) if not ops[magic].outputs]
    if graph.ops and not roots:
        return Fault("no_roots", ())
    try:
        links = _merge(graph, roots)
        return [Root(root, _end(links, root.magic)) for root in roots]
    except _EndlessMergeError as loop:
        return Fault("endless_merge", tuple(map(str, loop.args)))


def _merge(graph: Graph, roots: list[Node]) -> dict[int, int]:
    """Spread the roots' labels backwards, and link two labels where they meet."""
    links = {root.magic: root.magic for root in roots}
    labels = {root: root.magic for root in roots}
    seen = set()
    stack = list(roots)
    while stack:
        node = stack.pop()
        seen.add(node)
        passed = _LOST_LABEL if isinstance(node, Op) and node.outputs else labels[node]
        for earlier in graph.predecessors(node):
            if earlier not in seen:
                labels[earlier] = passed
                stack.append(earlier)
            elif labels[earlier] != passed:
                links[_end(links, labels[earlier])] = links.get(passed, 0)
    return links


def _end(links: dict[int, int], label: int) -> int:
    path: dict[int, int] = {}
    while (linked := links.get(label, 0)) != label:
        if label in path:
            raise _EndlessMergeError(*list(path)[path[label] :])
        path[label] = len(path)
        label = linked
    return label

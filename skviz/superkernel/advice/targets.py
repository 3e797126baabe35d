"""Comments for a remedy's snippet, which say where in the model it applies."""

from collections import defaultdict
from collections.abc import Container, Iterable

from skviz.superkernel.model.graph import Graph
from skviz.text.phrases import Phrase

SEARCHED_TASKS = 50


def node_label(graph: Graph, index: int) -> Phrase:
    """Other tasks have no names, so each goes by the kernel before it on its stream."""
    node = graph.nodes[index]
    if node.is_real_kernel:
        return ("target.kernel", node.short_name, node.blocks)
    earlier = graph.streams[node.stream][max(node.position - SEARCHED_TASKS, 0) : node.position]
    kind = (f"target.{node.type.value}",)
    if kernels := graph.real_kernels(earlier):
        return ("target.task_after", kind, node.stream, graph.nodes[kernels[-1]].short_name)
    return ("target.task", kind, node.stream)


def node_comments(graph: Graph, heading: str, indices: Iterable[int]) -> list[Phrase]:
    labelled = ((node_label(graph, index), graph.nodes[index].id) for index in indices)
    return grouped_comments(heading, labelled)


def resizing_comments(graph: Graph, resizing: Iterable[tuple[int, int]]) -> list[Phrase]:
    kernels = ((graph.nodes[kernel], blocks) for kernel, blocks in resizing)
    labelled = (
        (("target.resized", node.short_name, node.blocks, blocks), node.id)
        for node, blocks in kernels
    )
    return grouped_comments("targets.resize", labelled)


def grouped_comments(
    heading: str, labelled: Iterable[tuple[Phrase, int]], ambiguous: Container[Phrase] = ()
) -> list[Phrase]:
    """A line for each label, with its first node's id, as one line of code may launch many.

    An `ambiguous` label also fits places that stay as they are, so it gets all its ids.
    """
    groups: dict[Phrase, list[int]] = defaultdict(list)
    for label, node_id in labelled:
        groups[label].append(node_id)
    lines: list[Phrase] = [(heading,)]
    for label, ids in groups.items():
        if label in ambiguous:
            lines.append(("target.some", label, ", ".join(f"#{each}" for each in ids)))
        else:
            lines.append(("target.many" if ids[1:] else "target", label, ids[0], len(ids) - 1))
    return lines

"""Comments for a remedy's snippet, which say where in the model it applies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from skviz.superkernel.model.graph import Graph
from skviz.text.phrases import Phrase


def kernel_comments(graph: Graph, heading: str, kernels: Iterable[int]) -> list[Phrase]:
    """A line for each name and block count, as one line of code may launch many."""
    nodes = graph.nodes
    labelled = ((("target.kernel", nodes[i].short_name, nodes[i].blocks), i) for i in kernels)
    return _comments(graph, heading, labelled)


def resizing_comments(graph: Graph, resizing: Iterable[tuple[int, int]]) -> list[Phrase]:
    nodes = graph.nodes
    labelled = (
        (("target.resized", nodes[kernel].short_name, nodes[kernel].blocks, blocks), kernel)
        for kernel, blocks in resizing
    )
    return _comments(graph, "targets.resize", labelled)


def event_comments(graph: Graph, heading: str, notifies: Iterable[int]) -> list[Phrase]:
    """Events have no names, so each goes by the kernel after which it is recorded."""
    return _comments(graph, heading, _recorded_after(graph, set(notifies)))


def _recorded_after(graph: Graph, notifies: set[int]) -> Iterator[tuple[Phrase, int]]:
    for number, stream in enumerate(graph.streams):
        label: Phrase = ("target.event_first", number)
        for index in stream:
            if graph.is_real[index]:
                label = ("target.event", number, graph.nodes[index].short_name)
            elif index in notifies:
                yield label, index


def _comments(graph: Graph, heading: str, labelled: Iterable[tuple[Phrase, int]]) -> list[Phrase]:
    groups: dict[Phrase, list[int]] = defaultdict(list)
    for label, index in labelled:
        groups[label].append(index)
    phrases: list[Phrase] = [(heading,)]
    for label, indices in groups.items():
        first = graph.nodes[indices[0]].id
        phrases.append(("target.many" if indices[1:] else "target", label, first, len(indices) - 1))
    return phrases

"""A run for trace viewers: a track for each stream, on an axis of positions."""

from skviz.superkernel.model.scopes import runs_of
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.sentences import node_name
from skviz.views.base import Slice, Timeline
from skviz.views.superkernel.layout import Layout


def timeline(checked: CheckedRun, layout: Layout) -> Timeline:
    run = checked.run
    graph = run.graph
    position = {node: place for place, node in enumerate(layout.order)}
    slices = []
    for index, node in enumerate(graph.nodes):
        reason = run.final_standings[index].reason
        details = {"id": node.id, "name": node.name, **graph.needs[index]._asdict()}
        details["replayed reason"] = reason.value if reason else ""  # not a message
        slices.append(Slice(node.stream, node_name(graph, index), position[index], 1, details))
    source = "recorded" if checked.counts_record else "replayed"
    for place, scope in enumerate(checked.scopes):
        about = {"break": scope.reason, "fused": scope.is_fused, "source": source}
        for stream, nodes in runs_of(graph, scope.nodes).items():
            start = position[nodes[0]]
            slices.append(Slice(stream, f"S{place}", start, position[nodes[-1]] + 1 - start, about))
    # A viewer nests slices of equal extent in the order given, and the scope must be outside.
    last = len(slices) - 1
    flows = [(last - edge.source, last - edge.target) for edge in layout.edges()]
    return Timeline("positions", [lane.label for lane in layout.lanes()], slices[::-1], flows)

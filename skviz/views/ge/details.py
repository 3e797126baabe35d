"""The inspector's page for a node."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from markupsafe import Markup

from skviz.ge.memory.blocks import Plan, plan_of
from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import Setting
from skviz.ge.model.sizes import has_sized_layout
from skviz.ge.ranking import Ranking
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr
from skviz.text.phrases import format_bytes
from skviz.views.ge.curves import switch_to
from skviz.views.panels import Panels

LISTED_ROWS = 30


class Place(NamedTuple):
    """A node's place in one setting."""

    setting: Setting
    position: int | None
    first_read: int | None
    link: dict[str, Any]


def open_graph(model: Model, graph: Graph) -> dict[str, Any]:
    """The part of a link that changes to another graph."""
    return {"set": {"graph": model.handles[graph], "focus": None}}


def node_page(
    panels: Panels, model: Model, sort: Sort, ranking: Ranking, node: int, *, in_focus: bool
) -> Markup:
    graph = sort.graph
    callees = graph.callees.get(node, ())
    plan, storage = plan_of(graph), graph.ops[node].storage
    return panels.render(
        "node.html",
        op=graph.ops[node],
        sort=sort,
        index=node,
        outputs=list(_outputs(graph, node, plan)),
        workspace=sum(each.reserved for each in storage.workspaces) if storage else 0,
        elsewhere=list(_places(ranking, sort.setting, node)),
        callees=[(callee, open_graph(model, callee)) for callee in callees],
        in_focus=in_focus,
        listed=LISTED_ROWS,
    )


def _outputs(graph: Graph, node: int, plan: Plan) -> Iterator[tuple[str, str, str]]:
    for slot, tensor in enumerate(graph.ops[node].outputs or ()):
        size = graph.sizes[node][slot]
        shape = " × ".join(str(each) if each >= 0 else "?" for each in tensor.shape) or tr("scalar")
        amount = format_bytes(size) if size >= 0 else tr("unknown, which GE counts as -1 B")
        if size == 0 and not has_sized_layout(tensor):
            amount = tr("0 B to GE, because of its layout")
        yield (
            f"{tensor.dtype} {shape} {tensor.layout}",
            amount,
            _whereabouts(graph, node, slot, plan),
        )


def _whereabouts(graph: Graph, node: int, slot: int, plan: Plan) -> str:
    """Why an output is not live memory of its own, or where GE put it."""
    owner, offset = plan.home[node, slot][0], graph.ops[node].slot(slot).offset
    if node in plan.folded:
        return tr("GE folds it into a weight")
    if owner != node:
        return tr("shares the memory of {0}", graph.ops[owner].name)
    if offset is not None and offset >= 0:
        return tr("at offset {0:count}", offset)
    is_result = (node, slot) in plan.ports and not graph.is_resident(node)
    return tr("an output of the graph, counted apart") if is_result else ""


def _places(ranking: Ranking, present: Setting, node: int) -> Iterator[Place]:
    for outcome in ranking.outcomes:
        sort = outcome.highest
        positions = sort.positions
        consumers = (edge.consumer for edge in sort.graph.outgoing[node] if edge.is_data)
        first_read = min((positions[each] for each in consumers if each in positions), default=None)
        step = sort.step_at(positions[node]) if node in positions else -1
        link = {**switch_to(sort.setting, present), "step": step}
        yield Place(sort.setting, positions.get(node), first_read, link)

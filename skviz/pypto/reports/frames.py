"""Results for pandas and networkx, which are imported only when asked for."""

from typing import TYPE_CHECKING

from skviz.pypto.cost_model.timeline import Timeline
from skviz.pypto.model.graph import Graph, Op

if TYPE_CHECKING:
    import networkx
    import pandas

OP_HEADINGS = ("Op", "Opcode", "Pipe", "Start", "End", "Waited for", "Behind", "Critical", "Source")


def op_rows(timeline: Timeline) -> list[tuple[object, ...]]:
    """A row of `OP_HEADINGS` for each op, in file order. Cycles are the cost model's estimate."""
    critical = set(timeline.critical_path)
    return [
        (
            *(op.magic, op.opcode, op.pipe.hardware),
            *_run_cells(timeline, op),
            *(op in critical, op.operation.source),
        )
        for op in timeline.graph.ops
    ]


def _run_cells(timeline: Timeline, op: Op) -> tuple[object, ...]:
    run = timeline.runs.get(op)
    if run is None:
        return None, None, None, None
    blocker = run.cause.blocker
    return run.start, run.end, run.cause.wait.value, blocker.magic if blocker else None


def to_dataframe(timeline: Timeline) -> "pandas.DataFrame":
    """Each op with its estimated cycles and what it waited for."""
    import pandas

    columns = [heading.lower().replace(" ", "_") for heading in OP_HEADINGS]
    return pandas.DataFrame(op_rows(timeline), columns=columns).convert_dtypes()


def to_networkx(graph: Graph) -> "networkx.DiGraph[tuple[str, int]]":
    """The dataflow, with the nodes `("op", magic)` and `("tile", magic)`."""
    import networkx

    flow: networkx.DiGraph[tuple[str, int]] = networkx.DiGraph()
    for tile in graph.tiles:
        flow.add_node(("tile", tile.magic), memory=tile.memory.name, shape=tile.tensor.shape)
    for op in graph.ops:
        node = ("op", op.magic)
        flow.add_node(node, opcode=op.opcode, pipe=op.pipe.hardware)
        flow.add_edges_from((("tile", tile.magic), node) for tile in op.inputs)
        flow.add_edges_from((node, ("tile", tile.magic)) for tile in op.outputs)
    return flow

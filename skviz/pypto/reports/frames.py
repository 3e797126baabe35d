"""Results for pandas and networkx, which are imported only when asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from skviz.pypto.cost_model.timeline import Timeline, Wait
from skviz.pypto.model.graph import Graph, Op
from skviz.text import msg, tr

if TYPE_CHECKING:
    import networkx
    import pandas

OP_COLUMNS = {
    "op": msg("Op"),
    "opcode": msg("Opcode"),
    "pipe": msg("Pipe"),
    "start": msg("Start"),
    "end": msg("End"),
    "waited_for": msg("Waited for"),
    "behind": msg("Behind"),
    "critical": msg("Critical"),
    "source": msg("Source"),
}
_WAIT_NAMES = {
    Wait.NOTHING: msg("nothing"),
    Wait.INPUT: msg("input"),
    Wait.ALLOCATION: msg("allocation"),
    Wait.PIPE: msg("pipe"),
    Wait.MEMORY: msg("memory"),
}


def _wait_name(wait: Wait) -> str:
    return tr(_WAIT_NAMES[wait])


def op_rows(
    timeline: Timeline, spell: Callable[[Wait], str] = _wait_name
) -> list[tuple[object, ...]]:
    """A row of `OP_COLUMNS` for each op, in file order. Cycles are the cost model's estimate."""
    critical = set(timeline.critical_path)
    return [
        (
            *(op.magic, op.opcode, op.pipe.hardware),
            *_run_cells(timeline, op, spell),
            *(op in critical, op.operation.source),
        )
        for op in timeline.graph.ops
    ]


def _run_cells(timeline: Timeline, op: Op, spell: Callable[[Wait], str]) -> tuple[object, ...]:
    run = timeline.runs.get(op)
    if run is None:
        return None, None, None, None
    blocker = run.cause.blocker
    return run.start, run.end, spell(run.cause.wait), blocker.magic if blocker else None


def to_dataframe(timeline: Timeline) -> "pandas.DataFrame":
    """Each op with its estimated cycles and what it waited for."""
    import pandas

    rows = op_rows(timeline, spell=lambda wait: wait.value)
    return pandas.DataFrame(rows, columns=list(OP_COLUMNS)).convert_dtypes()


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

"""What makes two dumps the same graph. Notes are filed under this, so it must never change."""

from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.names import without_pids


def graph_identity(dump: Dump) -> object:
    """Only what the graph's JSON says, and no pid: logs may be missing, and exports have none.

    The options count, because under others a step's number means another decision.
    """
    options = dump.options
    names = {name: without_pids(name) for name in {node.name for node in dump.nodes}}
    nodes = [
        (node.id, node.stream, node.type, names[node.name], node.kernel_type, node.blocks)
        for node in dump.nodes
    ]
    bypasses = (options.task_breaker_bypass, options.value_breaker_bypass)
    return dump.model_id, options.heap, bypasses, options.per_op, nodes

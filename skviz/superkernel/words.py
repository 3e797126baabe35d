"""Every sentence about SuperKernel, as templates. `skviz.words` has their syntax."""

from functools import partial

from skviz.superkernel.graph import Graph
from skviz.superkernel.nodes import NodeType
from skviz.words import Words

_PARTS = {
    "node": "{0:node}",
    "unknown_node": "#{0} (not in the graph)",
    "code": "{0:code}",
    "sentences": "{0:sentences}",
    "list": "{0}, {1}",
    "shape": "{0}×{1}",
    "break_at": "{0:code} at {1}",
    "fusible": "fusible",
    "unfusible_with": "unfusible ({0:code})",
}

_SUMMARY = {
    "model": "Model {0}: {1:node/nodes} on {2:stream/streams}, rules {3}, {4} heap, "
    "{5} cube and {6} vector cores.",
    "launches": "{0:count} → {1:launch/launches}: {2:super kernel/super kernels} + "
    "{3:kernel/kernels} alone.",
    "launches.failed": "{0:launch/launches} before; the compilation fails.",
    "verdict.match": "✓ Matches the compiler's log. Compared: {0}.",
    "verdict.mismatch": "≠ Differs from the compiler's log. {0}",
    "verdict.no_record": "? Not checked: the dump has no whole record of the compiler's result.",
    "verdict.what_if": "◇ What-if, which the compiler has no record of: {0:code}",
    "counts_record": "The scopes and launches here are the compiler's, as recorded.",
    "mismatch_causes": "Likely causes: a missing sk_node_detail.log, wrong core counts, another "
    "compiler revision, or the order of an event's waiters.",
    "check.passes": "{0:pass listing/pass listings}",
    "check.rounds": "the number of rounds",
    "check.status": "how the compilation ended",
    "check.scopes": "{0:final scope/final scopes}",
    "check.fused_nodes": "the nodes of {0:super kernel/super kernels}",
    "check.kernel_reasons": "{0:unfusible kernel/unfusible kernels}",
    "assumes.NO_SCHEDULE_MODE": "Rests on an assumption: without sk_node_detail.log, no kernel is "
    "taken to be in schedule mode or in a task group, so the compiler may have fused less.",
    "assumes.NO_TASK_GROUPS": "Rests on an assumption: without sk_node_detail.log, no kernel is "
    "taken to be in a task group, so the compiler may have fused less.",
    "assumes.CORES_GIVEN": "The core counts are as given: the dump does not record them.",
    "assumes.SCALE_UP_AS_DUMPED": "Rests on an assumption: newer builds of these operators may "
    "declare scale-up, and would then fuse better than shown.",
    "note.cut_short": "{0} is cut short or damaged; what it lacks was not compared.",
    "note.may_be_cut_short": "The record lists only the first {0:count} of the replay's "
    "{1:super kernel/super kernels}. It may be cut short, so they were not counted as compared.",
    "note.between_revisions": "The graph is of the rules {0}, but the logs have another "
    "revision's wording: this compiler may lie between two rule sets.",
}

_DIFFERENCES = {
    "where.final": "In the final scopes",
    "where.pass": "After the {1} pass of round {0}",
    "differs.scope": "{0}, scope {1}: {2}",
    "differs.scope_count": "{0}, the compiler has {1:scope/scopes} and the replay {2:count}.",
    "differs.pass_missing": "{0}, the compiler lists scopes, but the replay never got there.",
    "differs.node": "the compiler has {0} where the replay has {1:node}.",
    "differs.goes_on": "the compiler's goes on with {0}, where the replay's ends.",
    "differs.ends_before": "the compiler's ends before {0:node}, where the replay's goes on.",
    "differs.break": "the compiler's ends with {0}, the replay's with {1}.",
    "differs.runs": "the compiler lists other runs for the same nodes.",
    "differs.rounds": "The compiler took {0:round/rounds}, the replay {1}.",
    "differs.compiler_failed": "The compiler's log stops as it does for {0:code} (or it was cut "
    "short there), but the replay does not.",
    "differs.replay_fails": "The compiler finished its split, but the replay fails at {0:node}.",
    "differs.kept": "In super kernel {0}, {1}",
    "differs.launch": "The compiler launches super kernel {0} as {1}, the replay as {2}.",
    "differs.fused_count": "The log has {0:super kernel/super kernels}, the replay {1:count}.",
    "differs.reason": "{0} is {1} for the compiler, but {2} in the replay.",
}

TABLE = {**_PARTS, **_SUMMARY, **_DIFFERENCES}


def node_name(graph: Graph, index: int) -> str:
    """As in `#13 Add` or `wait #24`."""
    node = graph.nodes[index]
    if node.marker:
        return f"{node.marker.value.lower()} marker #{node.id}"
    if node.type is NodeType.KERNEL:
        return f"#{node.id} {node.short_name or 'kernel'}"
    if node.type is NodeType.DEFAULT:
        return f"task #{node.id}"
    return f"{'value ' if node.value_task else ''}{node.type.value.lower()} #{node.id}"


def words_for(graph: Graph) -> Words:
    return Words(TABLE, partial(node_name, graph))

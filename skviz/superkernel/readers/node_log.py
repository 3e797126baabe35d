"""`sk_node_detail.log`: schedule mode and task groups, which the JSON lacks."""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.superkernel.compiler.classify import own_standing
from skviz.superkernel.compiler.state import RuleSet
from skviz.superkernel.model.nodes import Node
from skviz.superkernel.model.regions import find_regions
from skviz.superkernel.readers.logs import NUMBER, unmarked
from skviz.text import tr

_LINE = re.compile(rb"Processed node \[nodeId:%b,(.*)" % NUMBER)
_LONG_MESSAGE = 4000
"""The logger cuts a message a little beyond this, so it may rightly lack its end."""


class NodeFacts(NamedTuple):
    """Indices of the nodes that the log shows in schedule mode, and as unfusible."""

    syncing: list[int]
    unfusible: list[int]


def with_logged_facts(
    nodes: Sequence[Node], modeless: set[int], facts: NodeFacts, rules: RuleSet
) -> tuple[Node, ...]:
    """`nodes`, which are sorted by id, completed from the log."""
    syncing, unfusible = facts
    completed = list(nodes)
    for index in syncing:
        if nodes[index].id in modeless:
            completed[index] = replace(nodes[index], schedule_mode=True)
    ruled_out = find_regions(nodes, rules.reuses_names).reasons
    for index in unfusible:
        # A task group shows only as a kernel that is unfusible without any other cause.
        is_unexplained = nodes[index].is_real_kernel and index not in ruled_out
        if is_unexplained and own_standing(nodes[index], rules.simt_fuses).fusible:
            completed[index] = replace(completed[index], dynamic=True)
    return tuple(completed)


def read_node_log(log: File, nodes: Sequence[Node]) -> NodeFacts:
    """Its last run, which must list just these nodes."""
    facts: deque[tuple[int, bool, bool]] = deque(maxlen=len(nodes))
    is_whole = True
    for chunk in log.chunks():
        lines = _LINE.findall(unmarked(chunk))
        # On short texts, `rfind` is quicker than `in`.
        facts += [
            (int(node_id), line.rfind(b"isScheModeOn:1") >= 0, line.rfind(b"isFusible=0") >= 0)
            for node_id, line in lines
        ]
        for _, last in lines[-1:]:
            is_whole = b", stackSize=" in last or len(last) > _LONG_MESSAGE
    if not is_whole or [fact[0] for fact in facts] != [node.id for node in nodes]:
        log.refuse_utf_16()
        raise InputError(
            tr(
                "{0}: cut short, or of another model (its last run does not list the graph's "
                "{1:count} nodes); remove it to replay from the JSON alone",
                log,
                len(nodes),
            )
        )
    return NodeFacts(
        [index for index, (_, is_syncing, _) in enumerate(facts) if is_syncing],
        [index for index, (_, _, is_unfusible) in enumerate(facts) if is_unfusible],
    )

"""`sk_node_detail.log`: schedule mode and task groups, which the JSON lacks."""

import re
from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from skviz.errors import InputError
from skviz.files import File
from skviz.superkernel.classify import own_standing
from skviz.superkernel.nodes import Node
from skviz.superkernel.readers.logs import NUMBER, unmarked
from skviz.superkernel.regions import find_regions
from skviz.superkernel.state import RuleSet

_LINE = re.compile(rb"Processed node \[nodeId:" + NUMBER + rb",(.*)")
_LONG_MESSAGE = 4000
"""The logger cuts a message a little beyond this, so it may rightly lack its end."""


def with_logged_facts(
    nodes: Sequence[Node], modeless: set[int], log: File, rules: RuleSet
) -> tuple[Node, ...]:
    """`nodes`, which are sorted by id, completed from the last run in the log."""
    lines: deque[tuple[bytes, bytes]] = deque(maxlen=len(nodes))
    for chunk in log.chunks():
        lines += _LINE.findall(chunk)
    logged_ids = [int(node_id) for node_id, _ in lines]
    if logged_ids != [node.id for node in nodes] or (lines and not _is_whole(lines[-1][1])):
        raise InputError(
            f"{log}: cut short, or of another model (its last run does not list the graph's "
            f"{len(nodes):,} nodes); remove it to replay from the JSON alone"
        )
    ruled_out = find_regions(nodes, rules.reuses_names).reasons
    completed = list(nodes)
    for index, (node, (_, logged)) in enumerate(zip(nodes, lines, strict=True)):
        if node.marker or node.event is not None:
            continue
        line = unmarked(logged)
        if node.id in modeless and b"isScheModeOn:1" in line:
            completed[index] = replace(node, schedule_mode=True)
        # A task group shows only as a kernel that is unfusible without any other cause.
        is_unexplained = b"isFusible=0" in line and index not in ruled_out
        if is_unexplained and own_standing(node, rules.simt_fuses).fusible:
            completed[index] = replace(completed[index], dynamic=True)
    return tuple(completed)


def _is_whole(line: bytes) -> bool:
    return b", stackSize=" in line or len(line) > _LONG_MESSAGE

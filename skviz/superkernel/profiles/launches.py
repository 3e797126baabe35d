"""What a profile of a model must show on each stream, with SuperKernel on or off."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.names import operator_of, without_pids
from skviz.superkernel.model.nodes import Node, NodeType
from skviz.superkernel.profiles.rows import Label, Role
from skviz.superkernel.runs.checked_run import CheckedRun, CountedScope
from skviz.superkernel.runs.super_kernels import super_kernels_of

_COLLECTIVE = re.compile(r"aiv_|hcom_|hccl", re.I)
_SCOPE_ID = re.compile(r"sk_(\d+)_")


class Launch(NamedTuple):
    node: Node
    """The kernel, or the super kernel's main node."""
    kernels: tuple[Node, ...]
    scope: CountedScope | None = None

    @property
    def is_collective(self) -> bool:
        return self.scope is None and bool(_COLLECTIVE.match(self.node.short_name))

    @property
    def title(self) -> str:
        if self.scope is None:
            return self.node.short_name
        return self.scope.name or f"sk_…_start_{self.kernels[0].short_name}_…"

    def is_launched_as(self, label: Label) -> bool:
        if self.scope is None:
            return label.names(self.node.name)
        numbered = _SCOPE_ID.match(label.name)
        if not numbered:
            # `task_time` has only the name of the entry point.
            return label.role is Role.SUPER_KERNEL
        if self.scope.name:
            return self.scope.name in (label.name, without_pids(label.name))
        if self.scope.scope_id not in (None, int(numbered[1])):
            return False
        ends = label.name.partition("_start_")[2].split("_end_")
        first, last = self.kernels[0].short_name, self.kernels[-1].short_name
        return operator_of(ends[0]) == first and operator_of(ends[-1]) == last


def launches_by_stream(checked: CheckedRun, is_fused: bool) -> list[list[Launch]]:
    """Without the streams that launch no kernel."""
    graph = checked.run.graph
    launches = {
        index: Launch(node, (node,))
        for index, node in enumerate(graph.nodes)
        if graph.is_real[index]
    }
    for fused in super_kernels_of(checked) if is_fused else ():
        kernels = tuple(launches.pop(index).node for index in fused.kernels if index in launches)
        launches[fused.main] = Launch(graph.nodes[fused.main], kernels, fused.scope)
    streams = ([launches[each] for each in stream if each in launches] for stream in graph.streams)
    return [stream for stream in streams if stream]


def ordered_pairs(graph: Graph) -> Iterator[tuple[int, int]]:
    """The ids of two kernels on different streams, of which an event holds the second back."""
    before: dict[int, int] = {}
    after: dict[int, int] = {}
    for stream in graph.streams:
        before |= _nearest_kernels(graph, stream)
        after |= _nearest_kernels(graph, stream[::-1])
    for wait, event in graph.events.items():
        if graph.nodes[wait].type is NodeType.WAIT and event.notify in before and wait in after:
            yield before[event.notify], after[wait]


def _nearest_kernels(graph: Graph, stream: Sequence[int]) -> dict[int, int]:
    nearest, latest = {}, None
    for index in stream:
        if graph.is_real[index]:
            latest = graph.nodes[index].id
        elif latest is not None:
            nearest[index] = latest
    return nearest

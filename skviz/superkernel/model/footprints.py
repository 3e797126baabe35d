"""What a task asks of the device.

A model has few different footprints, and equal ones are one object. So a pass need look only at
the first task of each, and comparing them is quick.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from skviz.superkernel.model.cores import Cores, KernelType, cores_for
from skviz.superkernel.model.nodes import Marker, Node, NodeType


@dataclass(frozen=True, eq=False, slots=True)
class Footprint:
    need: Cores
    kernel_type: KernelType
    is_kernel: bool
    is_real: bool
    """A kernel that is not a marker."""
    schedule_mode: bool
    is_exact: bool
    """It must run on exactly the cores that it was launched with."""


_facts = attrgetter("type", "marker", "kernel_type", "blocks", "schedule_mode", "scale_up")


def footprints_of(nodes: Iterable[Node]) -> list[Footprint]:
    return list(map(_footprint, map(_facts, nodes)))


@lru_cache(maxsize=4096)
def _footprint(facts: tuple[NodeType, Marker | None, KernelType, int, bool, bool]) -> Footprint:
    kind, marker, kernel_type, blocks, schedule_mode, scale_up = facts
    is_kernel = kind is NodeType.KERNEL
    return Footprint(
        cores_for(kernel_type, blocks),
        kernel_type,
        is_kernel,
        is_real=is_kernel and marker is None,
        schedule_mode=schedule_mode,
        is_exact=schedule_mode and not scale_up,
    )

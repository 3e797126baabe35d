"""What a task asks of the device.

A model has few different footprints, and equal ones are one object. So a pass need look only at
the first task of each, and comparing them is quick.
"""

from dataclasses import dataclass
from functools import lru_cache

from skviz.superkernel.model.cores import Cores, KernelType, cores_for
from skviz.superkernel.model.nodes import Node, NodeType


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


def footprint_of(node: Node) -> Footprint:
    launch = node.kernel_type, node.blocks, node.schedule_mode, node.scale_up
    return _footprint(node.type, node.marker is not None, launch)


@lru_cache(maxsize=4096)
def _footprint(
    kind: NodeType, is_marker: bool, launch: tuple[KernelType, int, bool, bool]
) -> Footprint:
    kernel_type, blocks, schedule_mode, scale_up = launch
    is_kernel = kind is NodeType.KERNEL
    return Footprint(
        cores_for(kernel_type, blocks),
        kernel_type,
        is_kernel,
        is_real=is_kernel and not is_marker,
        schedule_mode=schedule_mode,
        is_exact=schedule_mode and not scale_up,
    )

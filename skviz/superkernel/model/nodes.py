"""One task of a captured model, as the dump describes it."""

from enum import Enum
from typing import Annotated

from msgspec import Meta, Struct

from skviz.superkernel.model.cores import KernelType
from skviz.superkernel.model.names import operator_of

Count = Annotated[int, Meta(ge=0)]


class NodeType(str, Enum):
    KERNEL = "KERNEL"
    NOTIFY = "NOTIFY"
    WAIT = "WAIT"
    RESET = "RESET"
    DEFAULT = "DEFAULT"


KERNEL, NOTIFY, WAIT, RESET, DEFAULT = NodeType
"""For loops over all nodes: an enum's members are slow to look up."""


class Marker(str, Enum):
    BEGIN = "BEGIN"
    PLACEHOLDER = "PLACEHOLDER"
    END = "END"


BEGIN_CALL = (Marker.BEGIN, Marker.PLACEHOLDER, Marker.PLACEHOLDER)
END_CALL = (Marker.PLACEHOLDER, Marker.PLACEHOLDER, Marker.END)
"""The markers that the calls at a region's two ends launch."""


class Node(Struct, frozen=True, omit_defaults=True, gc=False):
    """A task. Only facts that no option can change are kept here."""

    id: Count
    stream: Count
    position: Count
    type: NodeType

    name: str = ""
    kernel_type: KernelType = KernelType.DEFAULT
    blocks: Count = 0
    schedule_mode: bool = False
    scale_up: bool = False  # declares that it can run on more blocks
    has_binary: bool = True
    has_entry: bool = True  # its binary offers a SuperKernel entry point
    simt: bool = False
    simt_sizes_missing: bool = False
    dynamic: bool = False  # in a task group, so updated between runs

    marker: Marker | None = None
    region: str = ""  # a marker's name; empty for an unnamed one

    event: int | None = None  # equal for the tasks of one event or one address
    value_task: bool = False
    external: bool = False

    excluded: bool = False  # as if in an unnamed region; only in reduced sessions of format 1
    launch_id: int | None = None  # after an edit of the markers, the id that a rerun would give it
    pick_rank: int = 0  # an edit lets it win every pick against a lower rank

    @property
    def lacks_a_build(self) -> bool:
        """Whether another build could remove a cause for not fusing it."""
        return (self.simt or not (self.has_entry and self.has_binary)) and self.is_real_kernel

    @property
    def is_real_kernel(self) -> bool:
        return self.type is KERNEL and self.marker is None

    @property
    def is_event(self) -> bool:
        return self.type is not KERNEL and self.type is not DEFAULT

    @property
    def short_name(self) -> str:
        """The kernel's operator, by which it is shown, grouped and compared."""
        return operator_of(self.name)


def launch_order(node: Node) -> int:
    return node.id if node.launch_id is None else node.launch_id


def marker(node_id: int, kind: Marker, region: str) -> Node:
    """A marker that has no place on a stream yet."""
    shape = (NodeType.KERNEL, "marker", KernelType.AIV_ONLY, 1)
    return Node(node_id, 0, 0, *shape, marker=kind, region=region)

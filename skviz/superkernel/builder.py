"""Sketching a model without an NPU.

Each call launches one task and returns its id. Ids count up from 0 across all streams, so they
are also the indices that a replay's results use.

>>> model = Model(cube_cores=24, vector_cores=48)
>>> main, side = model.stream(), model.stream()
>>> ready = model.event()
>>> main.kernel("MatMul", cube=8), main.notify(ready), side.wait(ready)
(0, 1, 2)
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any

import msgspec

from skviz.common.options import parse_settings
from skviz.errors import UsageError
from skviz.superkernel.model.compiler_options import CompilerOptions
from skviz.superkernel.model.cores import KernelType
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.nodes import Marker, Node, NodeType
from skviz.superkernel.runs.options import OPTIONS
from skviz.text import tr


@dataclass(frozen=True)
class EventHandle:
    number: int
    external: bool = False
    is_address: bool = False


class Model:
    """A model under construction. `options` are the compiler's, such as `heap="custom"`."""

    def __init__(self, *, cube_cores: int = 24, vector_cores: int = 48, **options: object) -> None:
        given = {"cube_cores": cube_cores, "vector_cores": vector_cores, **options}
        self.options = msgspec.convert(parse_settings(OPTIONS, given), CompilerOptions)
        self.nodes: list[Node] = []
        self._stream_count = 0
        self._events = count()

    def stream(self) -> "Stream":
        self._stream_count += 1
        return Stream(self.nodes, self._stream_count - 1)

    def event(self, *, external: bool = False) -> EventHandle:
        """An event; an external one is shared with something outside the model."""
        return EventHandle(next(self._events), external)

    def address(self) -> EventHandle:
        """A device address. Notifying, awaiting or resetting it launches a value task."""
        return EventHandle(next(self._events), is_address=True)

    def dump(self) -> Dump:
        return Dump("sketch", self.options, (None,) * self._stream_count, tuple(self.nodes))


class Stream:
    def __init__(self, nodes: list[Node], index: int) -> None:
        self.index = index
        self._nodes = nodes
        self._positions = count()

    def kernel(self, name: str = "Kernel", *, cube: int = 0, vector: int = 0, **facts: bool) -> int:
        """A kernel that needs these cores.

        `facts` are fields of `Node`: `schedule_mode`, `scale_up`, `has_entry`, `dynamic`, `simt`.
        """
        kernel_type = _kernel_type(cube, vector)
        blocks = cube or vector
        return self._add(
            NodeType.KERNEL, name=name, kernel_type=kernel_type, blocks=blocks, **facts
        )

    def task(self) -> int:
        """A copy, or any other task that is neither a kernel nor an event."""
        return self._add(NodeType.DEFAULT)

    def notify(self, event: EventHandle) -> int:
        return self._event_task(NodeType.NOTIFY, event)

    def wait(self, event: EventHandle) -> int:
        return self._event_task(NodeType.WAIT, event)

    def reset(self, event: EventHandle) -> int:
        return self._event_task(NodeType.RESET, event)

    def begin(self, name: str | None) -> int:
        """Open a region with three markers, and return the first. `None` excludes it."""
        return self._markers(name, Marker.BEGIN, Marker.PLACEHOLDER, Marker.PLACEHOLDER)[0]

    def end(self, name: str | None) -> int:
        """Close a region with three markers, and return the last."""
        return self._markers(name, Marker.PLACEHOLDER, Marker.PLACEHOLDER, Marker.END)[-1]

    @contextmanager
    def region(self, name: str | None) -> Iterator[int]:
        yield self.begin(name)
        self.end(name)

    def _markers(self, name: str | None, *markers: Marker) -> list[int]:
        shape = {"kernel_type": KernelType.AIV_ONLY, "blocks": 1}
        return [
            self._add(NodeType.KERNEL, name="marker", marker=marker, region=name or "", **shape)
            for marker in markers
        ]

    def _event_task(self, kind: NodeType, event: EventHandle) -> int:
        return self._add(
            kind, event=event.number, external=event.external, value_task=event.is_address
        )

    def _add(self, kind: NodeType, **fields: Any) -> int:
        node = Node(len(self._nodes), self.index, next(self._positions), kind, **fields)
        self._nodes.append(node)
        return node.id


def _kernel_type(cube: int, vector: int) -> KernelType:
    if min(cube, vector) < 0 or (cube and vector not in (0, cube, 2 * cube)):
        raise UsageError(
            tr(
                "no kernel needs {0} cube and {1} vector cores; a mixed one has one or two "
                "vector cores for each cube core",
                cube,
                vector,
            )
        )
    if not cube:
        return KernelType.AIV_ONLY if vector else KernelType.DEFAULT
    return (KernelType.AIC_ONLY, KernelType.MIX_1_1, KernelType.MIX_1_2)[vector // cube]

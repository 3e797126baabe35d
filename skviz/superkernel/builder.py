"""Sketching a model without an NPU.

Each call launches one task and returns its id. Ids count up from 0 across all streams, so they
are also the indices that a replay's results use.

>>> model = Model(cube_cores=24, vector_cores=48)
>>> main, side = model.stream(), model.stream()
>>> ready = model.event()
>>> main.kernel("MatMul", cube=8), main.notify(ready), side.wait(ready)
(0, 1, 2)
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace

from skviz.common.html_form import HasHtmlForm
from skviz.common.options import parse_settings
from skviz.errors import UsageError
from skviz.superkernel.model.compiler_options import CompilerOptions
from skviz.superkernel.model.cores import KernelType
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.nodes import (
    BEGIN_CALL,
    END_CALL,
    Marker,
    Node,
    NodeType,
    launch_order,
    marker,
)
from skviz.superkernel.runs.options import OPTIONS
from skviz.superkernel.runs.what_if import replay_dump
from skviz.text import tr


@dataclass(frozen=True)
class EventHandle:
    number: int
    external: bool = False
    is_address: bool = False


class Model(HasHtmlForm):
    """A model under construction. `options` are the compiler's, such as `heap="custom"`."""

    def __init__(self, *, cube_cores: int = 24, vector_cores: int = 48, **options: object) -> None:
        given = {"cube_cores": cube_cores, "vector_cores": vector_cores, **options}
        self.options = msgspec.convert(parse_settings(OPTIONS, given), CompilerOptions)
        self.nodes: list[Node] = []
        self.streams: list[Stream] = []
        self._source: Dump | None = None
        self._events = count()

    @classmethod
    def from_dump(cls, dump: Dump, **settings: object) -> "Model":
        """A model to go on building. `settings` are as for a replay, edits included.

        >>> from skviz.samples import sample_path
        >>> from skviz.superkernel import load
        >>> model = Model.from_dump(load(sample_path("small")))
        >>> model.streams[0].kernel("Add", vector=8)
        44
        """
        run = replay_dump(dump, settings)
        model = cls()
        model.options = run.options
        model._source = dump
        for node in run.graph.nodes:
            model.nodes.append(replace(node, id=launch_order(node), launch_id=None))
        for number, nodes in enumerate(run.graph.streams):
            model.streams.append(Stream(model.nodes, number, len(nodes)))
        model._events = count(max((node.event or 0 for node in model.nodes), default=0) + 1)
        return model

    def stream(self) -> "Stream":
        self.streams.append(Stream(self.nodes, len(self.streams)))
        return self.streams[-1]

    def event(self, *, external: bool = False) -> EventHandle:
        """An event; an external one is shared with something outside the model."""
        return EventHandle(next(self._events), external)

    def address(self) -> EventHandle:
        """A device address. Notifying, awaiting or resetting it launches a value task."""
        return EventHandle(next(self._events), is_address=True)

    def dump(self) -> Dump:
        source = self._source or Dump("sketch", self.options, (), ())
        added = (None,) * (len(self.streams) - len(source.stream_ids))
        return Dump(
            source.model_id,
            self.options,
            (*source.stream_ids, *added),
            tuple(self.nodes),
            assumptions=source.all_assumptions,
            recorded_options=source.recorded_options,
        )


class Stream:
    def __init__(self, nodes: list[Node], index: int, length: int = 0) -> None:
        self.index = index
        self._nodes = nodes
        self._positions = count(length)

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
        return self._markers(name, BEGIN_CALL)[0]

    def end(self, name: str | None) -> int:
        """Close a region with three markers, and return the last."""
        return self._markers(name, END_CALL)[-1]

    @contextmanager
    def region(self, name: str | None) -> Iterator[int]:
        yield self.begin(name)
        self.end(name)

    def _markers(self, name: str | None, kinds: Iterable[Marker]) -> list[int]:
        return [self._launch(marker(0, kind, name or "")) for kind in kinds]

    def _event_task(self, kind: NodeType, event: EventHandle) -> int:
        return self._add(
            kind, event=event.number, external=event.external, value_task=event.is_address
        )

    def _add(self, kind: NodeType, **fields: Any) -> int:
        return self._launch(Node(0, 0, 0, kind, **fields))

    def _launch(self, node: Node) -> int:
        node_id = self._nodes[-1].id + 1 if self._nodes else 0
        place = {"stream": self.index, "position": next(self._positions)}
        self._nodes.append(replace(node, id=node_id, **place))
        return node_id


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

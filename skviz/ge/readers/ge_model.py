"""A parsed model in GE's own schema, whether it came as text or in binary."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from skviz.ge.model.dump import GraphDump, Op, Recorded, Tensor
from skviz.ge.model.graph import RESIDENT_TYPES
from skviz.ge.model.sizes import LAYOUT_NAMES
from skviz.ge.readers import storage
from skviz.ge.readers.attributes import Attributes, Dictionary
from skviz.inputs.files import readable

RANKS = b"_src_out_peer_index_for_ge_txt_load"
LAYOUT_NUMBER = b"format_for_int"
DATA_TYPE_NUMBER = b"__tensor_desc_data_type__"
TORCH_TENSOR = b"_meta"
OPTION_GROUPS = (b"GlobalOptions", b"SessionOptions", b"GraphOptions")  # each overrides the last
SORTING_MODE = b"ge.topoSortingMode"
MEMORY_POLICY = b"ge.exec.memoryOptimizationPolicy"
RUN_MODE = b"ge.graphRunMode"
LEVEL = b"ge.oo.level"
OPTIONS = (SORTING_MODE, MEMORY_POLICY, RUN_MODE, LEVEL)

KEYS = (RANKS, LAYOUT_NUMBER, DATA_TYPE_NUMBER, *OPTION_GROUPS, *OPTIONS, *storage.KEYS)
"""The attributes that are read in any file."""

_NUMBERED_DATA_TYPES = {
    13: "DUAL",
    14: "DUAL_SUB_INT8",
    15: "DUAL_SUB_UINT8",
    16: "COMPLEX64",
    17: "COMPLEX128",
    18: "QINT8",
    19: "QINT16",
    20: "QINT32",
    21: "QUINT8",
    22: "QUINT16",
    33: "COMPLEX32",
}
_TORCH_SHAPE = re.compile(r"torch\.Size\(\[([^\]]*)\]")
_TORCH_TYPE = re.compile(r"dtype=torch\.(\w+)")
_TORCH_TYPE_NAMES = {"float32": "FLOAT", "float64": "DOUBLE", "bfloat16": "BF16"}


@dataclass(frozen=True)
class Converter:
    data_types: Mapping[int, str]
    dictionary: Dictionary = Dictionary()  # noqa: RUF009 (it is immutable)
    is_from_torchair: bool = False
    """Its shapes are not inferred, but PyTorch has noted many of them."""

    def graphs(self, graphs: Any) -> tuple[GraphDump, ...]:
        return tuple(
            GraphDump(
                readable(graph.name),
                tuple(map(self._op, graph.op)),
                tuple(map(readable, (*graph.input, *graph.output))),
            )
            for graph in graphs
        )

    def recorded(self, root: Any) -> Recorded | None:
        attributes = Attributes(root, self.dictionary)
        groups = [attributes.group(name) for name in OPTION_GROUPS if name in attributes]
        if not groups:
            return None
        options = {key: text for group in groups for key in OPTIONS if (text := group.text(key))}
        mode = options.get(SORTING_MODE)
        return Recorded(
            sorting_mode=int(mode) if mode in ("0", "1", "2", "3") else None,
            memory_priority=options.get(MEMORY_POLICY) == "MemoryPriority",
            training={"0": False, "1": True}.get(options.get(RUN_MODE, "")),
            is_o1=options.get(LEVEL) == "O1",
        )

    def _op(self, op: Any) -> Op:
        attributes, kind = Attributes(op, self.dictionary), readable(op.type)
        of_outputs = [Attributes(tensor, self.dictionary) for tensor in op.output_desc]
        described = zip(op.output_desc, of_outputs, strict=True)
        return Op(
            name=readable(op.name),
            type=kind,
            inputs=tuple(map(readable, op.input)),
            input_slots=len(op.input_desc),
            outputs=tuple(self._tensor(tensor, its, kind) for tensor, its in described),
            ranks=tuple(attributes.numbers(RANKS)),
            subgraphs=tuple(readable(name) for name in op.subgraph_name if name),
            id=None if op.unread_id else op.id,
            stream=None if op.unread_stream_id else op.stream_id,
            storage=storage.storage_of(op, attributes, of_outputs),
        )

    def _tensor(self, tensor: Any, attributes: Attributes, producer_type: str) -> Tensor:
        dtype = self.data_types.get(tensor.dtype, "UNDEFINED")
        if DATA_TYPE_NUMBER in attributes:
            dtype = _NUMBERED_DATA_TYPES.get(attributes.number(DATA_TYPE_NUMBER), "UNDEFINED")
        layout: str | int = readable(tensor.layout).partition(":")[0]
        if LAYOUT_NUMBER in attributes:
            number = attributes.number(LAYOUT_NUMBER) & 0xFF
            layout = LAYOUT_NAMES.get(number, number)
        described = Tensor(dtype, tuple(tensor.shape.dim), layout)
        if self.is_from_torchair and not described.shape:
            return _as_torch_noted(described, attributes.text(TORCH_TENSOR), producer_type)
        return described


def _as_torch_noted(tensor: Tensor, note: str, producer_type: str) -> Tensor:
    """A computed output without dimensions is a scalar only if the note says so."""
    shape, dtype = _TORCH_SHAPE.search(note), _TORCH_TYPE.search(note)
    if shape is None:
        return tensor if producer_type in RESIDENT_TYPES else Tensor(tensor.dtype, (-1,))
    sizes = [size.strip() for size in shape[1].split(",") if size.strip()]
    dimensions = (int(size) if re.fullmatch("[0-9]{1,18}", size) else -1 for size in sizes)
    name = _TORCH_TYPE_NAMES.get(dtype[1], dtype[1].upper()) if dtype else tensor.dtype
    return Tensor(name, tuple(dimensions), tensor.layout or "ND")

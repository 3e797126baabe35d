"""`ge_proto_*.txt`: GE's own model, as protobuf text."""

import re
from typing import Any

from skviz.ge.model.dump import Dump, GraphDump, Op, Recorded, Tensor
from skviz.ge.model.sizes import LAYOUT_NAMES
from skviz.ge.readers import schema, text
from skviz.inputs.files import File, readable

RANKS = "_src_out_peer_index_for_ge_txt_load"
LAYOUT_NUMBER = "format_for_int"
DATA_TYPE_NUMBER = "__tensor_desc_data_type__"
OPTION_GROUPS = ("GlobalOptions", "SessionOptions", "GraphOptions")  # each overrides the last
SORTING_MODE = "ge.topoSortingMode"
MEMORY_POLICY = "ge.exec.memoryOptimizationPolicy"
RUN_MODE = "ge.graphRunMode"

_KEYS = (
    *(RANKS, LAYOUT_NUMBER, DATA_TYPE_NUMBER),
    *(*OPTION_GROUPS, SORTING_MODE, MEMORY_POLICY, RUN_MODE),
)
_UNWANTED = text.any_of(
    text.blocks("attr", "key", keep="|".join(map(re.escape, _KEYS))),
    text.contents("input_desc"),
    text.non_integers("id", "stream_id"),
    text.scalars(keep="|".join(name for fields in schema.GE_PROTO.values() for name in fields)),
)
_DATA_TYPE_NAME = re.compile(r"DT_([A-Z0-9]+(?:_[A-Z0-9]+)*)")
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


def read(file: File, content: str) -> Dump:
    # Taking the names from the file lets in the data types of a newer GE, as unknown sizes.
    data_types = schema.number_data_types(_DATA_TYPE_NAME.findall(content))
    model: Any = schema.new_model(schema.GE_PROTO, data_types)
    text.parse(file, content, model, _UNWANTED)
    graphs = tuple(
        GraphDump(
            readable(graph.name),
            tuple(_op(op, data_types) for op in graph.op),
            tuple(map(readable, (*graph.input, *graph.output))),
        )
        for graph in model.graph
    )
    return Dump("ge_proto", graphs, _recorded(model.graph[0]) if graphs else None)


def _attributes(owner: Any) -> dict[str, Any]:
    return {readable(attribute.key): attribute.value for attribute in owner.attr}


def _op(op: Any, data_types: dict[int, str]) -> Op:
    ranks = _attributes(op).get(RANKS)
    return Op(
        name=readable(op.name),
        type=readable(op.type),
        inputs=tuple(map(readable, op.input)),
        input_slots=len(op.input_desc),
        outputs=tuple(_tensor(tensor, data_types) for tensor in op.output_desc),
        ranks=() if ranks is None else tuple(ranks.list.i),
        subgraphs=tuple(readable(name) for name in op.subgraph_name if name),
        id=None if op.unread_id else op.id,
        stream=None if op.unread_stream_id else op.stream_id,
    )


def _tensor(tensor: Any, data_types: dict[int, str]) -> Tensor:
    attributes = _attributes(tensor)
    dtype = data_types.get(tensor.dtype, "UNDEFINED")
    if DATA_TYPE_NUMBER in attributes:
        dtype = _NUMBERED_DATA_TYPES.get(attributes[DATA_TYPE_NUMBER].i, "UNDEFINED")
    layout = readable(tensor.layout).partition(":")[0]
    if LAYOUT_NUMBER in attributes:
        number = attributes[LAYOUT_NUMBER].i & 0xFF
        layout = LAYOUT_NAMES.get(number, number)
    return Tensor(dtype, tuple(tensor.shape.dim), layout)


def _recorded(root: Any) -> Recorded | None:
    attributes = _attributes(root)
    groups = [attributes[name].func for name in OPTION_GROUPS if name in attributes]
    if not groups:
        return None
    options = {
        key: value.s for group in groups for key, value in _attributes(group).items() if value.s
    }
    mode = options.get(SORTING_MODE)
    return Recorded(
        sorting_mode=int(mode) if mode in (b"0", b"1", b"2", b"3") else None,
        memory_priority=options.get(MEMORY_POLICY) == b"MemoryPriority",
        training={b"0": False, b"1": True}.get(options.get(RUN_MODE, b"")),
    )

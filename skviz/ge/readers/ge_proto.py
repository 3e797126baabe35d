"""GE's own model as protobuf text: `ge_proto_*.txt`, and the bare graph of `dynamo_*.txt`."""

import re
from collections.abc import Iterable
from typing import Any

from skviz.ge.model.dump import Dump
from skviz.ge.readers import ge_model, schema, storage, text
from skviz.inputs.files import File

_DATA_TYPE_NAME = re.compile(r"DT_([A-Z0-9]+(?:_[A-Z0-9]+)*)")
_FIELDS = [name for fields in schema.GE_PROTO.values() for name in fields if name != "repeat"]


def read(file: File, content: str, *, is_bare: bool = False) -> Dump:
    # Taking the names from the file lets in the data types of a newer GE, as unknown sizes.
    data_types = schema.number_data_types(_DATA_TYPE_NAME.findall(content))
    model: Any = schema.new_model(schema.GE_PROTO, data_types)
    keys = [*ge_model.KEYS, *([ge_model.TORCH_TENSOR] if is_bare else ())]
    if f'"{storage.REFERENCE.decode()}"' in content:
        keys += storage.KEYS_FOR_REFERENCES
    # Sizes are read only with offsets: before those, they are not yet kept up to date.
    fields = [name for name in _FIELDS if name != "size" or "output_i" in content]
    tensor_type = type(type(model)().graph.add().op.add().output_desc.add())
    tensors = text.Repeats("output_desc", tensor_type)
    root = model.graph.add() if is_bare else model
    text.parse(file, content, root, _unwanted(keys, fields), tensors)
    for tensor in (each for graph in model.graph for op in graph.op for each in op.output_desc):
        if 0 < tensor.repeat <= len(tensors.messages):
            tensor.CopyFrom(tensors.messages[tensor.repeat - 1])
    converter = ge_model.Converter(data_types, is_from_torchair=is_bare)
    recorded = converter.recorded(model.graph[0]) if model.graph else None
    return Dump("torchair" if is_bare else "ge_proto", converter.graphs(model.graph), recorded)


def _unwanted(keys: Iterable[bytes], fields: Iterable[str]) -> re.Pattern[str]:
    return text.any_of(
        text.blocks("attr", "key", keep="|".join(re.escape(key.decode()) for key in keys)),
        text.contents("input_desc"),
        text.non_integers("id", "stream_id"),
        text.scalars(keep="|".join(fields)),
    )

"""The parts of GE's two schemas that skviz reads. Text format matches fields by name.

Fields that are not listed are skipped, whatever they hold. Names are bytes, because GE writes
them in the encoding that it was given.
"""

from collections.abc import Iterable

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import Message

# A type in brackets is repeated.
GE_PROTO = {
    "Model": {"graph": "[Graph]"},
    "Graph": {
        "name": "bytes",
        "op": "[Op]",
        "input": "[bytes]",
        "output": "[bytes]",
        "attr": "[Attr]",
    },
    "Op": {
        "name": "bytes",
        "type": "bytes",
        "input": "[bytes]",
        "input_desc": "[Unread]",
        "output_desc": "[Tensor]",
        "subgraph_name": "[bytes]",
        "attr": "[Attr]",
        "id": "int64",
        "stream_id": "int64",
        "unread_id": "[Unread]",
        "unread_stream_id": "[Unread]",
    },
    "Tensor": {"dtype": "DataType", "shape": "Shape", "layout": "bytes", "attr": "[Attr]"},
    "Shape": {"dim": "[int64]"},
    "Attr": {"key": "bytes", "value": "Value"},
    "Value": {"i": "int64", "s": "bytes", "list": "List", "func": "Func"},
    "List": {"i": "[int64]"},
    "Func": {"attr": "[Attr]"},
    "Unread": {},
}
GE_ONNX = {
    "Model": {"graph": "Graph"},
    "Graph": {"name": "bytes", "node": "[Node]"},
    "Node": {"name": "bytes", "op_type": "bytes", "input": "[bytes]", "attribute": "[Attribute]"},
    "Attribute": {"name": "bytes", "i": "int64", "s": "bytes", "ints": "[int64]", "g": "Graph"},
}
_SCALARS = {
    "bytes": FieldDescriptorProto.TYPE_BYTES,
    "int64": FieldDescriptorProto.TYPE_INT64,
}
# Far from GE's own numbers, so that a data type given by number is unknown, not misread.
_FIRST_DATA_TYPE = 1_000_000


def number_data_types(names: Iterable[str]) -> dict[int, str]:
    """Values for the `DataType` enum. The parser refuses any name that is not among them."""
    others = sorted({*names} - {"UNDEFINED"})
    return {0: "UNDEFINED", **dict(enumerate(others, _FIRST_DATA_TYPE))}


def new_model(messages: dict[str, dict[str, str]], data_types: dict[int, str]) -> Message:
    """An empty model message."""
    schema = FileDescriptorProto(name="ge.proto", syntax="proto3")
    enum = schema.enum_type.add(name="DataType")
    for number, name in data_types.items():
        enum.value.add(name=f"DT_{name}", number=number)
    for message_name, fields in messages.items():
        message = schema.message_type.add(name=message_name)
        for number, (name, spelling) in enumerate(fields.items(), 1):
            field = message.field.add(name=name, number=number)
            kind = spelling.strip("[]")
            field.label = field.LABEL_OPTIONAL if kind == spelling else field.LABEL_REPEATED
            if kind in _SCALARS:
                field.type = _SCALARS[kind]
            else:
                field.type_name = f".{kind}"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model"))()

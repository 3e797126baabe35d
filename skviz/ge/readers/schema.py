"""The part of GE's model schema that skviz reads. Text format matches fields by name."""

from collections.abc import Iterable

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import Message

# A type in brackets is repeated.
MESSAGES = {
    "Model": {"graph": "[Graph]"},
    "Graph": {
        "name": "string",
        "op": "[Op]",
        "input": "[string]",
        "output": "[string]",
        "attr": "[Attr]",
    },
    "Op": {
        "name": "string",
        "type": "string",
        "input": "[string]",
        "input_desc": "[Unread]",
        "output_desc": "[Tensor]",
        "subgraph_name": "[string]",
        "attr": "[Attr]",
        "id": "int64",
        "stream_id": "int64",
    },
    "Tensor": {"dtype": "DataType", "shape": "Shape", "layout": "string", "attr": "[Attr]"},
    "Shape": {"dim": "[int64]"},
    "Attr": {"key": "string", "value": "Value"},
    "Value": {"i": "int64", "s": "bytes", "list": "List", "func": "Func"},
    "List": {"i": "[int64]"},
    "Func": {"attr": "[Attr]"},
    "Unread": {},
}
_SCALARS = {
    "string": FieldDescriptorProto.TYPE_STRING,
    "bytes": FieldDescriptorProto.TYPE_BYTES,
    "int64": FieldDescriptorProto.TYPE_INT64,
}
# Far from GE's own numbers, so that a data type given by number is unknown, not misread.
_FIRST_DATA_TYPE = 1_000_000


def number_data_types(names: Iterable[str]) -> dict[int, str]:
    """Values for the `DataType` enum. The parser refuses any name that is not among them."""
    others = sorted({*names} - {"UNDEFINED"})
    return {0: "UNDEFINED", **dict(enumerate(others, _FIRST_DATA_TYPE))}


def new_model(data_types: dict[int, str]) -> Message:
    """An empty model message."""
    schema = FileDescriptorProto(name="ge.proto", syntax="proto3")
    enum = schema.enum_type.add(name="DataType")
    for number, name in data_types.items():
        enum.value.add(name=f"DT_{name}", number=number)
    for message_name, fields in MESSAGES.items():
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

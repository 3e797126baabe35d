"""The parts of GE's two schemas that skviz reads. Text format matches fields by name.

Fields that are not listed are skipped, whatever they hold. Names are bytes, because GE writes
them in the encoding that it was given.
"""

from collections.abc import Iterable

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import Message

Messages = dict[str, dict[str, str]]
"""Each field's type and, for binary files, its number. A type in brackets is repeated."""

GE_PROTO: Messages = {
    "Model": {"graph": "[Graph] 7"},
    "Graph": {
        "name": "bytes 1",
        "op": "[Op] 6",
        "input": "[bytes] 4",
        "output": "[bytes] 5",
        "attr": "[Attr] 11",
    },
    "Op": {
        "name": "bytes 1",
        "type": "bytes 2",
        "input": "[bytes] 5",
        "input_desc": "[Input] 33",
        "output_desc": "[Tensor] 34",
        "subgraph_name": "[bytes] 35",
        "attr": "[Attr] 10",
        "id": "int64 21",
        "stream_id": "int64 22",
        "output_i": "[int64] 29",
        "workspace": "[int64] 30",
        "workspace_bytes": "[int64] 31",
        "unread_id": "[Unread]",
        "unread_stream_id": "[Unread]",
    },
    "Input": {"name": "bytes 1"},
    "Tensor": {
        "name": "bytes 1",
        "dtype": "DataType 2",
        "shape": "Shape 3",
        "layout": "bytes 4",
        "attr": "[Attr] 5",
        "size": "int64 10",
        "reuse_input": "bool 12",
        "reuse_input_index": "int64 17",
        "repeat": "int64",
    },
    "Shape": {"dim": "[int64] 1"},
    "Attr": {"key": "bytes 1", "value": "Value 2"},
    "Value": {
        "list": "List 1",
        "s": "bytes 2",
        "i": "int64 3",
        "b": "bool 5",
        "func": "Func 10",
        "list_list_int": "Lists",
    },
    "List": {"s": "[bytes] 2", "i": "[int64] 3", "b": "[bool] 5"},
    "Lists": {"list_list_i": "[Numbers]"},
    "Numbers": {"list_i": "[int64]"},
    "Func": {"attr": "[Attr] 2"},
    "Unread": {},
}
GE_BINARY: Messages = {**GE_PROTO, "Model": {"graph": "[Graph] 7", "attr": "[Attr] 11"}}
GE_ONNX: Messages = {
    "Model": {"graph": "Graph"},
    "Graph": {"name": "bytes", "node": "[Node]"},
    "Node": {"name": "bytes", "op_type": "bytes", "input": "[bytes]", "attribute": "[Attribute]"},
    "Attribute": {"name": "bytes", "i": "int64", "s": "bytes", "ints": "[int64]", "g": "Graph"},
}
_SCALARS = {
    "bool": FieldDescriptorProto.TYPE_BOOL,
    "bytes": FieldDescriptorProto.TYPE_BYTES,
    "int64": FieldDescriptorProto.TYPE_INT64,
}
# Far from GE's own numbers, so that a data type given by number is unknown, not misread.
_FIRST_DATA_TYPE = 1_000_000
_FIRST_TEXT_ONLY_FIELD = 1000


def number_data_types(names: Iterable[str]) -> dict[int, str]:
    """Values for the `DataType` enum. The parser refuses any name that is not among them."""
    others = sorted({*names} - {"UNDEFINED"})
    return {0: "UNDEFINED", **dict(enumerate(others, _FIRST_DATA_TYPE))}


def new_model(messages: Messages, data_types: dict[int, str]) -> Message:
    """An empty model message."""
    schema = FileDescriptorProto(name="ge.proto", syntax="proto3")
    enum = schema.enum_type.add(name="DataType")
    for number, name in data_types.items():
        enum.value.add(name=f"DT_{name}", number=number)
    for message_name, fields in messages.items():
        message = schema.message_type.add(name=message_name)
        for spare, (name, declared) in enumerate(fields.items(), _FIRST_TEXT_ONLY_FIELD):
            spelling, _, given = declared.partition(" ")
            field = message.field.add(name=name, number=int(given or spare))
            kind = spelling.strip("[]")
            field.label = field.LABEL_OPTIONAL if kind == spelling else field.LABEL_REPEATED
            if kind in _SCALARS:
                field.type = _SCALARS[kind]
            else:
                field.type_name = f".{kind}"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model"))()

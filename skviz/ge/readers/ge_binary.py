"""GE's own model in binary protobuf: an `.air` file, or one partition of an `.om`."""

import re
import struct
from typing import IO, Any

from google.protobuf.message import DecodeError

from skviz.errors import InputError
from skviz.ge.model.dump import Dump, Recorded
from skviz.ge.readers import ge_model, schema
from skviz.ge.readers.attributes import Attributes, Dictionary
from skviz.inputs import limits
from skviz.inputs.files import File
from skviz.text import msg, tr

OM_MAGIC = b"IMOD"
HEADER_BYTES = 256
LONG_LENGTH = slice(184, 192)
"""Only the newer layout, whose table has 64-bit entries, sets these bytes of the header."""
MODEL_PARTITION = 0
MOST_PARTITIONS = 1024

_OLD_TABLE = struct.Struct("<I"), struct.Struct("<III")
_NEW_TABLE = struct.Struct("<I4x"), struct.Struct("<I4xQQ")
_DATA_TYPE_NAMES = (
    "UNDEFINED FLOAT FLOAT16 INT8 UINT8 INT16 UINT16 INT32 INT64 UINT32 UINT64 BOOL DOUBLE STRING"
    " DUAL_SUB_INT8 DUAL_SUB_UINT8 COMPLEX64 COMPLEX128 QINT8 QINT16 QINT32 QUINT8 QUINT16 RESOURCE"
    " STRING_REF DUAL VARIANT BF16 INT4 UINT1 INT2 UINT2 COMPLEX32 HIFLOAT8 FLOAT8_E5M2"
    " FLOAT8_E4M3FN FLOAT8_E8M0 FLOAT6_E3M2 FLOAT6_E2M3 FLOAT4_E2M1 FLOAT4_E1M2 HIFLOAT4"
)
_DATA_TYPES = dict(enumerate(_DATA_TYPE_NAMES.split()))
_SORTING_FLAG = re.compile(r"--topo_sorting_mode[= ]+\W?([0-3])\b")
_O1_FLAG = re.compile(r"--oo_level[= ]+\W?O1\b")
_BAD_OM = msg("{0}: this .om is damaged, cut short or encrypted, so its graph cannot be read")


def read_air(file: File) -> Dump:
    model = _parsed(file.read(limits.PROTOBUF_BYTES))
    if model is None:
        raise InputError(tr("{0}: not an .air model, or cut short", file))
    dictionary = _dictionary(model)
    # Other front ends write .air files too, and leave no such notes.
    tensors = (tensor for graph in model.graph for op in graph.op for tensor in op.output_desc)
    has_notes = any(ge_model.TORCH_TENSOR in Attributes(each, dictionary) for each in tensors)
    converter = ge_model.Converter(_DATA_TYPES, dictionary, is_from_torchair=has_notes)
    return Dump("air", converter.graphs(model.graph), converter.recorded(model.graph[0]))


def read_om(file: File) -> Dump:
    with file.open() as stream:
        model = _parsed(_model_partition(stream))
    if model is None:
        raise InputError(tr(_BAD_OM, file))
    converter = ge_model.Converter(_DATA_TYPES, _dictionary(model))
    attributes = Attributes(model, converter.dictionary)
    recorded = converter.recorded(model.graph[0]) or _flags(attributes.text(b"atc_cmdline"))
    arena = max(attributes.number(b"memory_size"), 0) or None
    return Dump("om", converter.graphs(model.graph), recorded, arena)


def _model_partition(stream: IO[bytes]) -> bytes:
    """Empty if the table makes no sense. The weights and the kernels are never read."""
    header = stream.read(HEADER_BYTES)
    count_field, entry = _NEW_TABLE if any(header[LONG_LENGTH]) else _OLD_TABLE
    try:
        (count,) = count_field.unpack(stream.read(count_field.size))
        table = stream.read(entry.size * count) if count <= MOST_PARTITIONS else b""
        entries = list(entry.iter_unpack(table))
    except struct.error:
        return b""
    for kind, offset, size in entries if header.startswith(OM_MAGIC) else ():
        if kind == MODEL_PARTITION and size <= limits.FILE_BYTES and offset < limits.ARCHIVE_BYTES:
            stream.seek(offset, 1)
            content = stream.read(size)
            return content if len(content) == size else b""
    return b""


def _parsed(content: bytes) -> Any:
    """None unless it is a model with a graph."""
    model: Any = schema.new_model(schema.GE_BINARY, _DATA_TYPES)
    try:
        model.ParseFromString(content)
    except DecodeError:
        return None
    return model if model.graph else None


def _dictionary(model: Any) -> Dictionary:
    plain = Attributes(model, Dictionary())
    return Dictionary(
        plain.strings(b"attr_name_enum"),
        plain.strings(b"attr_value_enum"),
        plain.flags(b"attrs_use_string_value"),
    )


def _flags(command: str) -> Recorded | None:
    """Only two flags of atc's command line are kept, since it also has the user's paths."""
    if not command:
        return None
    mode = _SORTING_FLAG.search(command)
    is_o1 = bool(_O1_FLAG.search(command))
    return Recorded(int(mode[1]) if mode else None, training=False, is_o1=is_o1)

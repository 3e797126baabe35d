"""Reading an ONNX model: its weights are dropped, and its small external tensors fetched."""

import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

import onnx
from google.protobuf.message import DecodeError

from skviz.errors import InputError
from skviz.ge.model.dump import Dump, OnnxModel
from skviz.ge.onnx_models.walking import STANDARD_DOMAINS, holders_of, tensors_of
from skviz.ge.readers import text
from skviz.inputs import limits
from skviz.inputs.files import File, reading
from skviz.text import msg, tr

SHAPE_ELEMENTS = 4096
"""The longest INT64 tensor whose values are kept. Shapes, axes and indices have that type."""
SCALAR_ELEMENTS = 10
"""The same for any other type, which is enough for scales and bounds. Sessions hold these."""

Neighbours = Mapping[PurePosixPath, File]

_DATA_FIELDS = (
    *("raw_data", "float_data", "double_data", "int32_data", "int64_data", "uint64_data"),
    "string_data",
)
_WIDEST_ELEMENT = 16


def read_binary(file: File, neighbours: Neighbours) -> Dump:
    model = onnx.ModelProto()
    try:
        model.ParseFromString(file.read(limits.PROTOBUF_BYTES))
    except DecodeError as fault:
        raise InputError(tr("{0}: not an ONNX model, or cut short ({1})", file, fault)) from fault
    return _without_weights(file, model, neighbours)


def read_text(file: File, content: str, neighbours: Neighbours) -> Dump:
    model = onnx.ModelProto()
    text.parse(file, content, model)
    return _without_weights(file, model, neighbours)


def _without_weights(file: File, model: onnx.ModelProto, neighbours: Neighbours) -> Dump:
    if not model.HasField("graph"):
        return Dump("onnx", ())
    limits.require_within(limits.NODES, len(model.graph.node), msg("nodes"), file)
    _drop_free_text(model)
    external = []
    missing: dict[str, None] = {}
    for name, tensor in tensors_of(model):
        _drop_remarks(tensor)
        is_external = tensor.data_location == tensor.EXTERNAL
        if is_external and _is_small(tensor):
            where = {str(entry.key): str(entry.value) for entry in tensor.external_data}
            if (content := _fetch(file, tensor, where, neighbours)) is not None:
                external.append((str(name), content))
            elif math.prod(tensor.dims) <= SCALAR_ELEMENTS:  # a longer one is hardly a shape
                missing[PurePosixPath(where.get("location", "").replace("\\", "/")).name] = None
        if is_external or not _is_small(tensor):
            for field in (*_DATA_FIELDS, "external_data"):
                tensor.ClearField(field)
            tensor.data_location = tensor.EXTERNAL
    model.DiscardUnknownFields()
    kept = OnnxModel(model.SerializeToString(), tuple(external), tuple(missing))
    return Dump("onnx", (), onnx=kept)


def _is_small(tensor: onnx.TensorProto) -> bool:
    most = SHAPE_ELEMENTS if tensor.data_type == tensor.INT64 else SCALAR_ELEMENTS
    return tensor.data_type != tensor.STRING and 0 <= math.prod(tensor.dims) <= most


def _fetch(
    model: File, tensor: onnx.TensorProto, where: Mapping[str, str], neighbours: Neighbours
) -> bytes | None:
    """A model may name any path, so only a plain file that was listed in its folder is read."""
    location = PurePosixPath(where.get("location", ""))
    file = neighbours.get(model.path.parent / location)
    if file is None or file.is_link or location.is_absolute() or ".." in location.parts:
        return None
    with suppress(InputError, KeyError, ValueError, OverflowError), reading(file):
        width = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize
        length = math.prod(tensor.dims) * min(width, _WIDEST_ELEMENT)
        with file.opener() as stream:
            stream.seek(int(where.get("offset", 0)))
            content = stream.read(length)
        return content if len(content) == length else None
    return None


def _drop_free_text(model: onnx.ModelProto) -> None:
    """Exporters put stack traces, and so the user's paths, into remarks and custom attributes."""
    for field in ("producer_name", "producer_version", "domain", "training_info"):
        model.ClearField(field)
    known = {*STANDARD_DOMAINS, *(function.domain for function in model.functions)}
    for holder in holders_of(model):
        _drop_remarks(holder)
        ports = (*holder.input, *holder.output) if isinstance(holder, onnx.GraphProto) else ()
        for value in (*ports, *holder.value_info):
            _drop_remarks(value)
        for node in holder.node:
            _drop_remarks(node)
            for attribute in node.attribute:
                attribute.ClearField("doc_string")
                if node.domain not in known:
                    for field in ("s", "strings", "floats"):
                        attribute.ClearField(field)
                elif attribute.name == "value_floats" and len(attribute.floats) > SCALAR_ELEMENTS:
                    attribute.floats[:] = [0.0] * len(attribute.floats)
    _drop_remarks(model)


def _drop_remarks(message: Any) -> None:
    message.ClearField("doc_string")
    message.ClearField("metadata_props")

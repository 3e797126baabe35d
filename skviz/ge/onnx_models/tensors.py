"""ONNX's types as GE's tensors."""

from functools import lru_cache

import onnx

from skviz.ge.model.dump import Tensor

UNKNOWN = Tensor("UNDEFINED", (-1,))

_SAME_NAME = (
    *("FLOAT", "FLOAT16", "BFLOAT16", "DOUBLE", "COMPLEX64", "COMPLEX128", "BOOL", "STRING"),
    *("INT4", "INT8", "INT16", "INT32", "INT64", "UINT8", "UINT16", "UINT32", "UINT64"),
)
_DATA_TYPES = {
    **{getattr(onnx.TensorProto, name): name for name in _SAME_NAME},
    onnx.TensorProto.FLOAT8E4M3FN: "FLOAT8_E4M3FN",
    onnx.TensorProto.FLOAT8E5M2: "FLOAT8_E5M2",
}


def data_type_name(number: int) -> str:
    return _DATA_TYPES.get(number, UNKNOWN.dtype)


def tensor_of(described: onnx.TypeProto) -> Tensor:
    """A dimension that is not fixed is -1, and so is the only one of a tensor of unknown rank."""
    return _tensor_of(described.SerializeToString())


def shape_of(described: onnx.TypeProto | None) -> tuple[int, ...] | None:
    """None unless it is a tensor with every dimension fixed."""
    shape = (UNKNOWN if described is None else tensor_of(described)).shape
    return shape if min(shape, default=0) >= 0 else None


@lru_cache(maxsize=4096)
def _tensor_of(serialised: bytes) -> Tensor:
    """A model has few distinct types, and protobuf serialises one faster than Python reads it."""
    described = onnx.TypeProto.FromString(serialised).tensor_type
    dtype = data_type_name(described.elem_type)
    if not described.HasField("shape"):
        return Tensor(dtype, UNKNOWN.shape)
    shape = (dim.dim_value if dim.HasField("dim_value") else -1 for dim in described.shape.dim)
    return Tensor(dtype, tuple(shape))

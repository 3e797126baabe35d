"""The size that GE gives a tensor when it sorts."""

from skviz.ge.model.dump import Tensor

UNKNOWN = -1
_INT64_MAX = 2**63 - 1

_TYPES_BY_BITS = {
    1: "UINT1",
    2: "INT2 UINT2",
    4: "INT4 FLOAT4_E2M1 FLOAT4_E1M2 HIFLOAT4",
    6: "FLOAT6_E3M2 FLOAT6_E2M3",
    8: "INT8 UINT8 BOOL QINT8 QUINT8 DUAL_SUB_INT8 DUAL_SUB_UINT8"
    " HIFLOAT8 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E8M0",
    16: "FLOAT16 BF16 BFLOAT16 INT16 UINT16 QINT16 QUINT16",
    32: "FLOAT INT32 UINT32 QINT32 COMPLEX32",
    40: "DUAL",
    64: "INT64 UINT64 DOUBLE COMPLEX64 RESOURCE VARIANT",
    128: "COMPLEX128 STRING STRING_REF",
}
BITS = {name: bits for bits, names in _TYPES_BY_BITS.items() for name in names.split()}

# The layouts that have a size. GE weighs a tensor in any other as 0 bytes.
LAYOUT_NAMES = {
    0: "NCHW",
    1: "NHWC",
    2: "ND",
    3: "NC1HWC0",
    4: "FRACTAL_Z",
    12: "NC1HWC0_C04",
    13: "FRACTAL_Z_C04",
    14: "CHWN",
    16: "HWCN",
    19: "FILTER_HWCK",
    25: "C1HWNCoC0",
    26: "MD",
    27: "NDHWC",
    29: "FRACTAL_NZ",
    30: "NCDHW",
    31: "DHWCN",
    32: "NDC1HWC0",
    33: "FRACTAL_Z_3D",
    36: "DHWNC",
    37: "FRACTAL_Z_3D_TRANSPOSE",
    38: "FRACTAL_ZN_LSTM",
    43: "ND_RNN_BIAS",
    44: "FRACTAL_ZN_RNN",
    45: "NYUV",
    46: "NYUV_A",
    47: "NCL",
    48: "FRACTAL_Z_WINO",
    49: "C1HWC0",
    50: "FRACTAL_NZ_C0_16",
    51: "FRACTAL_NZ_C0_32",
    52: "FRACTAL_NZ_C0_2",
    53: "FRACTAL_NZ_C0_4",
    54: "FRACTAL_NZ_C0_8",
}
_NAMELESS_LAYOUT = 28
_SIZED_LAYOUTS = {*LAYOUT_NAMES, *LAYOUT_NAMES.values(), _NAMELESS_LAYOUT}


def has_sized_layout(tensor: Tensor) -> bool:
    return tensor.layout in _SIZED_LAYOUTS


def true_size(tensor: Tensor) -> int:
    """A tensor's bytes in any layout, or -1 if they are unknown."""
    return size_of(tensor if has_sized_layout(tensor) else Tensor(tensor.dtype, tensor.shape))


def size_of(tensor: Tensor) -> int:
    """A tensor's bytes as the sorts see them, or -1 if they are unknown.

    >>> size_of(Tensor("FLOAT16", (8, 128))), size_of(Tensor("FLOAT16", (-1, 128)))
    (2048, -1)
    """
    bits = BITS.get(tensor.dtype)
    count = 1
    for dimension in tensor.shape:
        if dimension <= 0:
            return 0 if dimension == 0 and bits else UNKNOWN
        count = min(count * dimension, _INT64_MAX + 1)
    if not has_sized_layout(tensor) or count > _INT64_MAX:
        return 0
    if bits is None:
        return UNKNOWN
    size = (count * bits + 7) // 8
    if (count * bits if bits < 8 else size) > _INT64_MAX:
        return 0 if tensor.dtype.startswith("STRING") else UNKNOWN
    return size

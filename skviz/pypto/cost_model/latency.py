"""How many cycles the cost model gives an op."""

from ctypes import c_float
from functools import lru_cache
from math import floor, prod

from skviz.pypto.model.graph import Node, Op, Tile, model_shape
from skviz.pypto.model.hardware import ELEMENT_BYTES, FP16, FP32, INT16, INT32, Pipe
from skviz.pypto.model.program import Shape

_Fits = dict[str, tuple[float, float]]  # opcodes: microseconds a megabyte, and at no size

_EVERYWHERE: _Fits = {
    "ADDS": (0.76264, 0.0221),
    "A_MULACC_B": (3.90376, 0.0103),
    "A_MULACC_Bt": (3.90376, 0.0105),
    "A_MUL_B": (3.91153, 0.0107),
    "A_MUL_Bt": (3.91153, 0.011),
    "CAST": (0.9125, 0.015687),
    "COPY_IN L1_COPY_IN UB_COPY_IN": (2.613, 0.00240884),
    "COPY_OUT L0C_COPY_OUT UB_COPY_OUT": (3.2883, 0.00195),
    "DIV": (3.82854, 0.02462),
    "EXPAND": (0.58, 0.014),
    "L1_TO_L0A": (1.12719, 0.015),
    "L1_TO_L0B": (2.05893, 0.012),
    "L1_TO_L0Bt": (1.86883, 0.015),
}
_A2A3: _Fits = {
    "ADD WHERE_SS WHERE_ST WHERE_TS WHERE_TT": (2.40457, 0.0188),
    "DIVS MULS NEG": (0.9527, 0.015),
    "EXP LN": (3.49358, 0.02597),
    "MAXIMUM": (308.726, 0),
    "MUL": (1.63706, 0.01419),
    "PAIRMAX": (19.28672, 0),
    "PAIRSUM": (19.58115, 0),
    "RANGE SUBS": (0.76264, 0.0221),
    "RECIPROCAL": (0.98673, 0.00989),
    "ROWMAX_SINGLE ROWMIN_SINGLE": (15.58731, 0.00888),
    "ROWSUMLINE": (14.58731, 0.07288),
    "SQRT": (3.67358, 0.02197),
    "SUB": (1.64044, 0.02152),
    "TRANSPOSE_MOVEOUT": (0.00025893, 0.0335),
}
_A5: _Fits = {
    "ADD": (1.4902, 0.01992),
    "L0C_COPY_UB": (3.90376, 0.0105),
    "L1_TO_L0At": (1.12719, 0.015),
    "SUB": (8, 0.0312),
    "TRANSPOSE_VNCHWCONV": (0, 0),
}


def _by_opcode(fits: _Fits) -> _Fits:
    return {opcode: fit for opcodes, fit in fits.items() for opcode in opcodes.split()}


_FITS = {"A2A3": _by_opcode(_EVERYWHERE | _A2A3), "A5": _by_opcode(_EVERYWHERE | _A5)}
ARCHITECTURES = tuple(_FITS)

_CYCLES_PER_MICROSECOND = 2000
_FIXED_CYCLES = {"COPY_IN": 1400, "COPY_OUT": 300}
_NATIVE_TYPE = {"MUL": INT32, "MULS": INT32, "DIV": FP32, "EXP": FP32, "LN": FP32, "SQRT": FP32}


def latency(node: Node, arch: str) -> int:
    if isinstance(node, Tile) or _is_instant(node):
        return 1
    operands = node.inputs + node.outputs
    shapes = tuple([tile.tensor.shape for tile in operands])
    return _cycles(node.opcode, operands[0].raw.datatype, shapes, arch)


@lru_cache(maxsize=4096)  # a leaf repeats few kinds of op many times
def _cycles(opcode: str, datatype: int, operand_shapes: tuple[Shape, ...], arch: str) -> int:
    shapes = [model_shape(shape) for shape in operand_shapes]
    plane = min(prod(shape[-2:]) if len(shape) >= 2 else 1 for shape in shapes)
    planes = min(prod(shape[:-2]) for shape in shapes)
    plane_bytes = plane * ELEMENT_BYTES[datatype]
    if opcode not in _FITS[arch]:
        return _generic(opcode, datatype, plane_bytes * planes)
    slope, base = _FITS[arch][opcode]
    ratio = 1 if _NATIVE_TYPE.get(opcode) == datatype else 2
    microseconds = _single(_single(slope) * _single(plane_bytes)) * ratio * 1e-6 + _single(base)
    plane_cycles = floor(microseconds * _CYCLES_PER_MICROSECOND) + 1
    return planes * plane_cycles + _FIXED_CYCLES.get(opcode, 0)


def is_generic(op: Op, arch: str) -> bool:
    """Whether the model has no fit for the opcode, and falls back on one formula for all."""
    return op.opcode not in _FITS[arch] and not _is_instant(op)


def is_undercounted(op: Op) -> bool:
    """Whether a one-dimensional operand, which the model counts as one element, sets the size."""
    operands = op.inputs + op.outputs
    return not _is_instant(op) and any(len(tile.tensor.shape) < 2 for tile in operands)


def _is_instant(op: Op) -> bool:
    return op.pipe is Pipe.SIM_CALL or op.opcode in ("RESHAPE", "VIEW", "ASSEMBLE")


def _generic(opcode: str, datatype: int, size: int) -> int:
    start = 0 if opcode == "L1_TO_L0At" and datatype in (INT16, INT32, FP16, FP32) else 10
    return start + 2 * max(1, size // 256) - 1


def _single(value: float) -> float:
    """Round to single precision, as the model's tables do: it can move the result by a cycle."""
    return c_float(value).value

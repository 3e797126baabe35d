"""Symbols for global memory.

The generator compares them by address expressions that no dump records. So an operand gets a
symbol here only if it certainly differs from all before it, or if its address can be rebuilt.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from math import prod

from skviz.pypto.model.program import Operation
from skviz.pypto.symbols.context import Context
from skviz.pypto.symbols.kernel import View


@dataclass
class _Lookalikes:
    """The earlier operands of one type and raw shape."""

    parameters: set[int | None] = field(default_factory=set)
    all_declared: bool = True


class GmOperands:
    """The operands in global memory that have asked for a symbol."""

    def __init__(self, context: Context) -> None:
        function = context.function
        casts = set(function.incasts + function.outcasts)
        self._context = context
        self._declared = {tensor.raw for tensor in function.tensors if tensor.magic in casts}
        self._earlier: dict[object, _Lookalikes] = defaultdict(_Lookalikes)

    def add(self, op: Operation, magic: int, view: View) -> bool:
        """Note an operand, and tell whether it certainly differs from every earlier one."""
        attributes = op.attributes
        parameter = attributes.parameter_0_2_0 if self._context.release else attributes.parameter
        declared = self._context.tensor(magic).raw in self._declared
        earlier = self._earlier[view.datatype, view.raw]
        is_new = not earlier.parameters or (
            parameter is not None
            and earlier.parameters.isdisjoint((parameter, None))
            and (declared or earlier.all_declared)
        )
        earlier.parameters.add(parameter)
        earlier.all_declared &= declared
        return is_new


def parameter_arguments(op: Operation, view: View, ctype: str) -> str | None:
    """The constructor's arguments for a copy of one of the kernel's parameters, in 0.2.0."""
    copy, index = op.attributes.copy, op.attributes.parameter_0_2_0
    if op.opcode not in ("COPY_IN", "COPY_OUT") or index is None or not copy or copy.slot is None:
        return None
    rank = len(view.extents)
    place = f"(param, {index}, {copy.slot})"
    shape, strides = f"GET_PARAM_RAWSHAPE_{rank}{place}", f"GET_PARAM_STRIDE_{rank}{place}"
    return _arguments(ctype, f"GET_PARAM_ADDR{place}", rank, shape, strides)


def spill_arguments(op: Operation, view: View, ctype: str) -> str:
    """The constructor's arguments for data spilled to the workspace, in 0.2.0."""
    offset = op.attributes.workspace_offset
    address = f"((__gm__ uint8_t*)GMStackBase + {offset})" if offset else "GMStackBase"
    sizes = op.attributes.copy.shape if op.attributes.copy else ()
    shape = ", ".join(map(str, sizes))
    strides = ", ".join(str(prod(sizes[axis + 1 :])) for axis in range(len(sizes)))
    return _arguments(ctype, address, len(view.extents), shape, strides)


def _arguments(ctype: str, address: str, rank: int, shape: str, strides: str) -> str:
    layout = f"DynLayout{rank}Dim(Shape{rank}Dim({shape}), Stride{rank}Dim({strides}))"
    return f"(__gm__ {ctype}*){address}, {layout}"

"""The view that an op takes of each operand."""

from functools import lru_cache

from msgspec.structs import replace

from skviz.pypto.model.program import Expression, Operation, Tensor
from skviz.pypto.symbols.context import Context
from skviz.pypto.symbols.expression import Extent, spell
from skviz.pypto.symbols.kernel import GeneratorError, View
from skviz.pypto.symbols.rules import memory_names

MAX_RANK = 6


def view_of(context: Context, op: Operation, role: str, position: int) -> View:
    """The view of the op's input ("in") or output ("out") at this position."""
    rules, attributes = context.rules, op.attributes
    if role == "in":
        magics, dropping, folded = op.inputs, rules.offset_dropped_in, attributes.folded_inputs
    else:
        magics, dropping, folded = op.outputs, rules.offset_dropped_out, attributes.folded_outputs
    tensor, raw = context.tensor(magics[position]), context.raw(magics[position])
    if len(tensor.shape) > MAX_RANK:
        raise GeneratorError("TENSOR_DIM_EXCEEDED")
    memory = memory_names(tensor.memory)
    if memory is None:
        raise GeneratorError("OPERAND_TYPE_UNSUPPORTED")
    drops_offset = attributes.copy is not None and context.opcode(op) in dropping
    offset = () if drops_offset else tensor.offset
    view = View(memory, raw.datatype, raw.shape, _extents(context, tensor), offset)
    if position in folded and len(view.raw) >= 2:
        return _fold(view, fold_offset=not context.release)
    return view


def loop_view(view: View) -> View:
    """What is left of a view inside loops over all but its last two dimensions."""
    if len(view.raw) < 3 or len(view.extents) < 3:
        raise GeneratorError("TENSOR_DIM_EXCEEDED")
    return replace(view, raw=view.raw[-2:], extents=view.extents[-2:])


def first_element(view: View) -> int:
    """The row-major position of the view's offset in its storage."""
    position = 0
    for offset, size in zip(view.offset, view.raw, strict=False):
        position = position * size + offset
    return position


def _extents(context: Context, tensor: Tensor) -> tuple[Extent, ...]:
    if context.release and context.variant == "static" and tensor.valid_shape is not None:
        return tensor.valid_shape
    if context.constant:
        return tensor.shape
    try:
        return _spelled(tensor.dynamic_shape)
    except ValueError:
        raise GeneratorError("BAD_EXPRESSION") from None


@lru_cache(maxsize=1024)
def _spelled(shape: tuple[Expression, ...]) -> tuple[Extent, ...]:
    return tuple(spell(expression)[0] for expression in shape)


def _fold(view: View, fold_offset: bool) -> View:
    """Merge the last two dimensions into one."""
    *outer, height, width = view.raw
    offset, extents = view.offset, view.extents
    if fold_offset and len(offset) >= 2:
        offset = (*offset[:-2], 0, offset[-2] * width + offset[-1])
    if len(extents) >= 2:
        extents = (*extents[:-2], 1, _product(*extents[-2:]))
    return replace(view, raw=(*outer, 1, height * width), extents=extents, offset=offset)


def _product(rows: Extent, columns: Extent) -> Extent:
    if isinstance(rows, int) and isinstance(columns, int):
        return rows * columns
    return f"({columns} * {rows})"

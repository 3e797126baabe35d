"""Where the names may differ from the user's kernel, and where the kernel itself is odd."""

from skviz.pypto.symbols.context import Context
from skviz.pypto.symbols.expression import spell
from skviz.pypto.symbols.kernel import Kernel


def find_caveats(context: Context, kernel: Kernel) -> tuple[str, ...]:
    operands = (operand for statement in kernel.ops for operand in statement.operands)
    applies = {
        "gm_sharing_unknown": any(operand.undetermined for operand in operands),
        "loop_marks_absent": not context.release and _lacks_loop_marks(context),
        "numbers_relative": context.release,
        "revision_uncertain": not context.release and not context.function.has_tokens,
    }
    return tuple(code for code, found in applies.items() if found)


def find_oddities(context: Context, kernel: Kernel) -> tuple[str, ...]:
    text = "".join(symbol.declaration or "" for symbol in kernel.tile_tensors)
    applies = {
        "address_cut": any(buffer.end > 2**32 for buffer in kernel.buffers),
        "no_extents": "Shape0Dim()" in text,
        "not_cpp": "<:min:>" in text or "<:max:>" in text,
        "expression_cut": not context.constant and _has_leftovers(context, kernel),
    }
    return tuple(code for code, found in applies.items() if found)


def _lacks_loop_marks(context: Context) -> bool:
    if context.variant == "static":
        return False
    if any(op.attributes.has_loop_marks for op in context.operations):
        return False
    return any(
        len(context.tensor(op.outputs[0]).shape) > 2
        for op in context.operations
        if op.opcode in context.rules.loop_capable and op.outputs
    )


def _has_leftovers(context: Context, kernel: Kernel) -> bool:
    """A dump omits how many operands an `&&` or `||` has, so those past two are lost."""
    magics = {magic for symbol in kernel.tile_tensors for magic in symbol.tensors}
    shapes = {context.tensor(magic).dynamic_shape for magic in magics}
    return not all(spell(expression)[1] for shape in shapes for expression in shape)

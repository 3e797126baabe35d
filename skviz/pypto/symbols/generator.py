"""The code generator's one pass over a leaf's ops, which hands out every name."""

from dataclasses import replace

from msgspec import structs

from skviz.errors import InputError, UsageError
from skviz.pypto.model.naming import full_name
from skviz.pypto.model.program import LEAF_GRAPH, Function, Operation, Program, missing_operands
from skviz.pypto.symbols.buffers import Buffers
from skviz.pypto.symbols.caveats import find_caveats, find_oddities
from skviz.pypto.symbols.context import Context
from skviz.pypto.symbols.kernel import Failure, GeneratorError, Kernel, Operand, Statement, View
from skviz.pypto.symbols.rules import RULE_SETS
from skviz.pypto.symbols.table import SymbolTable
from skviz.pypto.symbols.view import loop_view, view_of
from skviz.text import tr

MAX_OPERANDS = 11
OPERAND_MISSING = "OPERAND_MISSING"


def kernel_leaves(program: Program, name: str | None = None) -> list[Function]:
    """The leaves that get a kernel: all, or those with this name, raw name or hash.

    Failing that, a shorter form of one name will do.
    """
    leaves = [function for function in program.functions if function.graph_type == LEAF_GRAPH]
    if not leaves:
        raise InputError(
            tr(
                "it holds no leaf function that the code generator takes; open the program.json of "
                "PyPTO 0.2.0 or later, or a dump with LEAF in its name"
            )
        )
    chosen = [leaf for leaf in leaves if not name or name in (leaf.name, leaf.raw_name, leaf.hash)]
    if name and not chosen and all(name != function.name for function in program.functions):
        found = full_name(name, [leaf.name for leaf in leaves])
        chosen = [leaf for leaf in leaves if leaf.name == found]
    if not chosen:
        raise UsageError(
            tr("no leaf has the name or hash {0}; `skviz tiles` lists the leaves", repr(name))
        )
    return chosen


def kernel_symbols(leaf: Function, *, main_block: bool = False, rules: str | None = None) -> Kernel:
    """Rebuild the buffers, usings and tile tensors that the leaf's kernel declares.

    `main_block` asks for the second kernel, for full tiles. `rules` overrides the revision of
    the generator that the dump suggests.
    """
    rules = rules or leaf.rules
    if rules not in RULE_SETS:
        raise UsageError(tr("unknown rule set {0}: choose {1} or {2}", repr(rules), *RULE_SETS))
    variant = "main_block" if main_block else "dynamic"
    context = Context(leaf, rules, "static" if leaf.static else variant)
    kernel = Kernel(leaf, rules, context.variant)
    if missing := set(missing_operands(leaf, context.operations)):
        user = next(op for op in context.operations if missing.intersection(op.inputs + op.outputs))
        return replace(kernel, error=Failure(OPERAND_MISSING, user.magic))
    if code := _unusable(context):
        return replace(kernel, error=Failure(code))
    generator = _Generator(context)
    statements = []
    for op in context.operations:
        try:
            statements.append(generator.statement(op))
        except GeneratorError as error:
            return replace(kernel, error=Failure(str(error), op.magic))
    kernel = replace(
        kernel,
        buffers=generator.buffers.declared(),
        usings=generator.table.usings,
        tile_tensors=generator.table.symbols,
        ops=tuple(statement for statement in statements if statement.operands),
    )
    return replace(
        kernel, caveats=find_caveats(context, kernel), oddities=find_oddities(context, kernel)
    )


def _unusable(context: Context) -> str | None:
    operands = context.operands
    allocated = any(tensor.allocates for tensor in context.function.tensors)
    if not allocated and not all(map(context.in_gm, operands)):
        return "NOT_ALLOCATED"
    if any(tensor.old_layout or not tensor.addresses for tensor, _ in operands.values()):
        return "UNSUPPORTED_DUMP"
    if any(not 0 <= raw.datatype < len(context.rules.dtypes) for _, raw in operands.values()):
        return "UNKNOWN_DATATYPE"
    return None


class _Generator:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.buffers = Buffers(context)
        self.table = SymbolTable(context)
        self._given: dict[tuple[int, int], str] = {}

    def statement(self, op: Operation) -> Statement:
        self.buffers.bind(op)
        if len(op.inputs) + len(op.outputs) > MAX_OPERANDS:
            raise GeneratorError("OPERAND_COUNT_EXCEEDED")
        operands = [Operand(magic, "out", self.buffers.name(magic)) for magic in op.outputs]
        operands += [Operand(magic, "in", self.buffers.name(magic)) for magic in op.inputs]
        views = self._views(op)
        if self.context.opcode(op) in self.context.rules.tile_tensor:
            for index, view in views.items():
                operands[index] = self._with_symbol(op, operands[index], view)
        if self._in_loop(op):
            for index, view in views.items():
                if not (index == 1 and self._has_scratch(op)):
                    operands[index] = self._with_loop_symbol(op, operands[index], view)
        return Statement(op.magic, op.opcode, tuple(operands))

    def _views(self, op: Operation) -> dict[int, View]:
        """By position among the outputs and then the inputs, without a product's GM addend."""
        context = self.context
        views = {index: view_of(context, op, "out", index) for index in range(len(op.outputs))}
        accumulates = op.opcode in ("A_MUL_B", "A_MULACC_B") and op.attributes.accumulates_in_gm
        for index, magic in enumerate(op.inputs):
            if not (accumulates and context.in_gm(magic)):
                views[len(op.outputs) + index] = view_of(context, op, "in", index)
        return views

    def _with_symbol(self, op: Operation, operand: Operand, view: View) -> Operand:
        if view.in_gm:
            name = self.table.in_gm(op, operand.tensor, view)
            return structs.replace(operand, symbol=name, undetermined=name is None)
        if operand.buffer is None:
            raise GeneratorError("SYMBOL_NOT_FOUND")
        name = self.table.on_chip(op, operand.tensor, view, operand.buffer)
        earlier = self._given.setdefault((operand.tensor, op.magic), name)
        if earlier != name and not self.context.release:
            raise GeneratorError("TENSOR_MAGIC_CONFLICT")
        return structs.replace(operand, symbol=name)

    def _with_loop_symbol(self, op: Operation, operand: Operand, view: View) -> Operand:
        inner = loop_view(view)
        if operand.buffer is None:
            raise GeneratorError("SYMBOL_NOT_FOUND")
        name = self.table.on_chip(op, operand.tensor, inner, operand.buffer, operand.symbol)
        return structs.replace(operand, loop_symbol=name)

    def _in_loop(self, op: Operation) -> bool:
        context, attributes = self.context, op.attributes
        reads_fixed_axes = context.release or context.variant == "main_block"
        marked = attributes.loop_axes if reads_fixed_axes else attributes.dynamic_loop_axes
        return marked and op.opcode in context.rules.loop_capable

    def _has_scratch(self, op: Operation) -> bool:
        cast_with_scratch = op.opcode == "CAST" and len(op.outputs) == 2
        return op.opcode in self.context.rules.loop_scratch or (
            cast_with_scratch and not self.context.release
        )

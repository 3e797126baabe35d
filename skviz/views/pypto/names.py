"""A kernel's names, indexed both ways: from a name to its uses, and from a tensor to its names."""

from collections import defaultdict
from dataclasses import dataclass, field

from skviz.pypto.symbols.kernel import Buffer, Kernel, Operand, Symbol, Using

_CAVEATS_ON_NUMBERS = {"numbers_relative", "loop_marks_absent", "revision_uncertain"}


@dataclass
class Name:
    """A declared name, with the magics of the ops and tensors that use it, in order of use."""

    thing: Buffer | Using | Symbol
    declaration: str
    exact: bool
    ops: dict[int, None] = field(default_factory=dict)
    tensors: dict[int, None] = field(default_factory=dict)

    @property
    def is_symbol(self) -> bool:
        return isinstance(self.thing, Symbol)

    @property
    def is_buffer(self) -> bool:
        return isinstance(self.thing, Buffer)

    @property
    def selection(self) -> str:
        return f"name:{self.thing.name}"


class Names:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.exact = _CAVEATS_ON_NUMBERS.isdisjoint(kernel.caveats)
        self.by_name = {name.thing.name: name for name in self._declared()}
        self._usings = {symbol.name: symbol.using for symbol in kernel.tile_tensors}
        self.operands = {statement.magic: statement.operands for statement in kernel.ops}
        self.of_op: dict[int, dict[str, None]] = defaultdict(dict)
        self.of_tensor: dict[int, dict[str, None]] = defaultdict(dict)
        for statement in kernel.ops:
            for operand in statement.operands:
                for text in self._mentioned(operand):
                    name = self.by_name[text]
                    name.ops[statement.magic] = name.tensors[operand.tensor] = None
                    self.of_op[statement.magic][text] = self.of_tensor[operand.tensor][text] = None

    def operands_of(self, op: int, role: str) -> list[Operand]:
        """The names of an op's inputs ("in") or outputs ("out"), if the kernel has the op."""
        return [operand for operand in self.operands.get(op, ()) if operand.role == role]

    def _declared(self) -> list[Name]:
        kernel = self.kernel
        names = []
        for symbol in kernel.tile_tensors:
            names.append(Name(symbol, symbol.spelled, self.exact))
        for buffer in kernel.buffers:
            names.append(Name(buffer, "\n".join(buffer.declarations), exact=True))
        for using in kernel.usings:
            names.append(Name(using, using.declaration, self.exact))
        return names

    def _mentioned(self, operand: Operand) -> list[str]:
        texts = operand.declared
        for symbol in (operand.symbol, operand.loop_symbol):
            if symbol:
                texts.append(self._usings[symbol])
        return texts

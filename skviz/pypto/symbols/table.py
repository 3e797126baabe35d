"""Usings and symbols: equal things are declared once, and every request spends a number."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count

from msgspec.structs import replace

from skviz.pypto.model.program import Operation
from skviz.pypto.symbols.context import Context
from skviz.pypto.symbols.gm import GmOperands, parameter_arguments, spill_arguments
from skviz.pypto.symbols.kernel import Symbol, Using, View
from skviz.pypto.symbols.view import first_element


class SymbolTable:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._gm = GmOperands(context)
        self._numbers = count()
        self._usings: dict[Hashable, Using] = {}
        self._symbols: dict[Hashable, Symbol] = {}
        self._tensors: dict[Hashable, set[int]] = defaultdict(set)

    @property
    def usings(self) -> tuple[Using, ...]:
        return tuple(self._usings.values())

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(
            replace(symbol, tensors=tuple(sorted(self._tensors[key])))
            for key, symbol in self._symbols.items()
        )

    def on_chip(
        self, op: Operation, magic: int, view: View, buffer: str, loop_of: str | None = None
    ) -> str:
        """The symbol for a view of a buffer. A loop symbol is named after `loop_of`."""
        name = self._next_name(view)
        if known := self._symbols.get((buffer, view)):
            return self._intern((buffer, view), known, magic)
        using = self._using(view)
        in_loop = loop_of is not None
        if in_loop:
            name = f"{loop_of}_low2DimInLoop"
        declaration = f"{using} {name}({self._arguments(view, buffer, in_loop)});"
        symbol = Symbol(name, using, in_loop, declaration, op.magic, view, buffer)
        return self._intern((buffer, view), symbol, magic)

    def in_gm(self, op: Operation, magic: int, view: View) -> str | None:
        """The symbol for a view of global memory, or None if the dump does not determine it."""
        using, name = self._using(view), self._next_name(view)
        _, ctype = self._context.rules.dtypes[view.datatype]
        key: Hashable = name
        arguments = None
        if self._context.is_spill(magic):
            arguments = spill_arguments(op, view, ctype)
            key = (arguments, view.datatype, view.raw)
        elif not self._gm.add(op, magic, view):
            return None
        elif self._context.spells_gm:
            arguments = parameter_arguments(op, view, ctype)
        declaration = f"{using} {name}({arguments});" if arguments else None
        symbol = Symbol(name, using, False, declaration, op.magic, view, None)
        return self._intern(key, symbol, magic)

    def _next_name(self, view: View) -> str:
        return f"{view.memory.prefix}Tensor_{next(self._numbers)}"

    def _intern(self, key: Hashable, symbol: Symbol, magic: int) -> str:
        self._tensors[key].add(magic)
        return self._symbols.setdefault(key, symbol).name

    def _using(self, view: View) -> str:
        memory, rank = view.memory.name, len(view.raw)
        key: Hashable
        if view.in_gm and not self._context.release:
            key = (memory, view.datatype, rank)
        else:
            key = (memory, view.datatype, view.raw, view.extents if self._context.constant else ())
        if key not in self._usings:
            dtype, _ = self._context.rules.dtypes[view.datatype]
            name = f"{memory}TileTensor{dtype}Dim{rank}_{len(self._usings)}"
            declaration = f"using {name} = TileTensor<{self._layout(view)}, Hardware::{memory}>;"
            self._usings[key] = Using(name, declaration)
        return self._usings[key].name

    def _layout(self, view: View) -> str:
        _, ctype = self._context.rules.dtypes[view.datatype]
        rank = len(view.raw)
        if view.in_gm:
            return f"__gm__ {ctype}, DynLayout{rank}Dim"
        if self._context.constant:
            return f"{ctype}, StaticLayout{rank}Dim<{_listed(view.extents + view.raw)}>"
        return f"{ctype}, LocalLayout{rank}Dim<{_listed(view.raw)}>"

    def _arguments(self, view: View, buffer: str, in_loop: bool) -> str:
        _, ctype = self._context.rules.dtypes[view.datatype]
        hides_offset = in_loop or (view.memory.name == "L1" and not self._context.release)
        start = 0 if hides_offset else first_element(view)
        pointer = f"(({ctype} *){buffer}_T + {start})" if start else f"{buffer}_T"
        if self._context.constant:
            return f"(uint64_t){pointer}"
        return f"(uint64_t){pointer}, (Shape{len(view.extents)}Dim({_listed(view.extents)}))"


def _listed(entries: Iterable[object]) -> str:
    return ", ".join(map(str, entries))

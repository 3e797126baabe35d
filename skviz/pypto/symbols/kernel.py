"""The names in one generated kernel, and what each stands for."""

from dataclasses import dataclass

from msgspec import Struct

from skviz.pypto.model.program import Function
from skviz.pypto.symbols.expression import Extent
from skviz.pypto.symbols.rules import MemoryNames


class View(Struct, frozen=True):
    """How an op sees an operand. Equal views of one buffer share a symbol."""

    memory: MemoryNames
    datatype: int
    raw: tuple[int, ...]
    extents: tuple[Extent, ...]
    offset: tuple[int, ...]

    @property
    def in_gm(self) -> bool:
        return self.memory.name == "GM"


class Buffer(Struct, frozen=True):
    """One byte range of one memory. `tensors` are magics, and `first_op` bound it."""

    name: str
    memory: str
    start: int
    end: int
    declarations: tuple[str, ...]
    first_op: int
    tensors: tuple[int, ...]
    overlaps: tuple[str, ...]


class Using(Struct, frozen=True):
    """A C++ type: memory, element type and layout."""

    name: str
    declaration: str


class Symbol(Struct, frozen=True):
    """A tile tensor: a view of a buffer or of global memory.

    `declaration` is None where it depends on data that no dump records.
    """

    name: str
    using: str
    in_loop: bool
    declaration: str | None
    first_op: int
    view: View
    buffer: str | None
    tensors: tuple[int, ...] = ()

    @property
    def spelled(self) -> str:
        """The declaration, with an ellipsis for arguments that are not known."""
        return self.declaration or f"{self.using} {self.name}(…);"


class Operand(Struct, frozen=True):
    """The names by which one op knows one tensor."""

    tensor: int
    role: str
    buffer: str | None
    symbol: str | None = None
    loop_symbol: str | None = None
    undetermined: bool = False

    @property
    def declared(self) -> list[str]:
        """Those of its names that it has."""
        return list(filter(None, (self.symbol, self.loop_symbol, self.buffer)))


class Statement(Struct, frozen=True):
    """An op, with its outputs and then its inputs."""

    magic: int
    opcode: str
    operands: tuple[Operand, ...]


@dataclass(frozen=True)
class Failure:
    """Why a function has no kernel, and the magic of the op at which the generator stops."""

    code: str
    op: int | None = None


class GeneratorError(Exception):
    """Ends the pass over one function. Its argument is the code of the `Failure`."""


@dataclass(frozen=True)
class Kernel:
    function: Function
    rules: str
    variant: str
    error: Failure | None = None
    caveats: tuple[str, ...] = ()
    oddities: tuple[str, ...] = ()  # text that the generator really prints, but which is suspect
    buffers: tuple[Buffer, ...] = ()
    usings: tuple[Using, ...] = ()
    tile_tensors: tuple[Symbol, ...] = ()
    ops: tuple[Statement, ...] = ()

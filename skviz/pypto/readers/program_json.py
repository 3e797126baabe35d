"""PyPTO's JSON as it is on disk. Its version stayed "2.0" while the keys changed, so most are
optional. Undeclared fields are skipped unread.

A field that is only shown must never refuse a file, whatever a revision makes of it. Such fields
are `Raw`, and are read by the functions at the end of this module.
"""

from collections.abc import Callable
from typing import TypeVar

from msgspec import DecodeError, Raw, Struct, field
from msgspec.json import Decoder

from skviz.pypto.model.program import Expression, Int64, Shape

T = TypeVar("T")

Range = tuple[Int64, Int64]
Cast = int | tuple[int, Raw]  # a magic, bare or with its slots


class MemoryType(Struct):
    asis: int | None = None


class JsonTensor(Struct):
    magic: Int64
    shape: Shape
    rawtensor: Int64
    mem_type: MemoryType | None = None
    oldest_mem_type: MemoryType | None = field(default=None, name="mem.type")
    mem_range: Raw = Raw()
    life_range: Raw = Raw()
    mem_id: Raw = Raw()
    need_alloc: bool = False
    offset: Shape = ()
    validshape: Shape | None = None
    dynvalidshape: tuple[Expression, ...] = ()


class JsonRawTensor(Struct):
    rawmagic: Int64
    datatype: int
    rawshape: Shape = ()
    symbol: Raw = Raw()
    ori_rawshape: Raw = Raw()


class JsonAttributes(Struct):
    gm_tensor_param_idx_in_call: int | None = None
    GmTensorParamIdxInCallFunc: int | None = None
    workspace_base_offset: int = 0
    op_attr_gm_acc: bool = False
    op_emuop_opc: int | None = None
    op_attr_input_combine_axis: tuple[bool, ...] = ()
    op_attr_output_combine_axis: tuple[bool, ...] = ()
    LOOP_AXES: object = None
    LOOP_GROUP: object = None
    DYN_LOOP_AXES: object = None
    DYN_LOOP_GROUP: object = None


class JsonOperation(Struct):
    opmagic: Int64
    opcode: str
    ioperands: tuple[Int64, ...] = ()
    ooperands: tuple[Int64, ...] = ()
    file: Raw = Raw()
    line: Raw = Raw()
    semantic_label: Raw = Raw()
    subgraphid: Raw = Raw()
    attr: tuple[object, ...] | None = None
    op_attr: JsonAttributes | None = None
    itokens: Raw = Raw()
    calleehash: Raw = Raw()


class JsonFunction(Struct):
    func_magicname: str
    operations: list[JsonOperation]
    tensors: list[JsonTensor] = field(default_factory=list)
    rawtensors: list[JsonRawTensor] = field(default_factory=list)
    incasts: list[Cast] = field(default_factory=list)
    outcasts: list[Cast] = field(default_factory=list)
    graphtype: int | None = None
    rawname: Raw = Raw()
    hash: Raw = Raw()
    funcmagic: int = 0
    parent_funcmagic: int | None = None
    functype: int | None = None
    dynamic: Raw = Raw()


class JsonLoop(Struct):
    begin: Expression
    end: Expression
    step: Expression


class JsonProgram(Struct):
    functions: list[JsonFunction]


class JsonHeading(Struct):
    rawname: str = ""
    functype: int | None = None


class JsonOutline(Struct):
    """The little of a program that names it."""

    functions: list[JsonHeading]


class JsonLabel(Struct):
    """What `pypto.set_semantic_label` leaves. Its `filename`, an absolute path, is not read."""

    label: str = ""


def _lenient(shape: object, default: T) -> Callable[[Raw], T]:
    """A reader of a field that gives `default` if the field is absent or not of this shape."""
    decode: Callable[[Raw], T] = Decoder(shape, strict=False).decode

    def read(raw: Raw) -> T:
        try:
            return decode(raw) if raw else default
        except (DecodeError, UnicodeDecodeError):
            return default

    return read


Label = str | JsonLabel
Addresses = Range | dict[str, Range]

text: Callable[[Raw], str] = _lenient(str, "")
number: Callable[[Raw], int | None] = _lenient(int, None)
text_or_number: Callable[[Raw], str | int] = _lenient(str | int, "")
span: Callable[[Raw], Range | None] = _lenient(Range, None)
addresses: Callable[[Raw], Addresses | None] = _lenient(Addresses, None)
loop: Callable[[Raw], JsonLoop | None] = _lenient(JsonLoop, None)
labels: Callable[[Raw], Label | tuple[Label, ...]] = _lenient(Label | tuple[Label, ...], "")

"""PyPTO's JSON as it is on disk. Its version stayed "2.0" while the keys changed, so most are
optional. Undeclared fields are skipped unread; of a `Raw` one, only the presence matters.
"""

from msgspec import Raw, Struct, field

from skviz.pypto.program import Expression, Int64, Shape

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
    mem_range: Range | dict[str, Range] | None = None
    life_range: Range | None = None
    mem_id: int | None = None
    need_alloc: bool = False
    offset: Shape = ()
    validshape: Shape | None = None
    dynvalidshape: tuple[Expression, ...] = ()


class JsonRawTensor(Struct):
    rawmagic: Int64
    datatype: int
    rawshape: Shape = ()
    symbol: str = ""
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
    file: str = ""
    line: int | None = None
    semantic_label: str | tuple[str, ...] = ""
    subgraphid: int | None = None
    attr: tuple[object, ...] | None = None
    op_attr: JsonAttributes | None = None
    itokens: Raw = Raw()


class JsonFunction(Struct):
    func_magicname: str
    operations: list[JsonOperation]
    tensors: list[JsonTensor] = field(default_factory=list)
    rawtensors: list[JsonRawTensor] = field(default_factory=list)
    incasts: list[Cast] = field(default_factory=list)
    outcasts: list[Cast] = field(default_factory=list)
    graphtype: int | None = None
    rawname: str = ""
    hash: str | int = ""
    funcmagic: int = 0
    parent_funcmagic: int | None = None
    functype: int | None = None


class JsonProgram(Struct):
    functions: list[JsonFunction]

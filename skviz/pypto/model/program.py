"""A PyPTO program, cut down to the fields that skviz uses. Session files store it as it is."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from skviz.common.html_form import HasHtmlForm
from skviz.errors import InputError, UsageError
from skviz.inputs import limits
from skviz.pypto.model.naming import full_name
from skviz.pypto.model.task_record import TaskRecord
from skviz.text import msg, tr

LEAF_GRAPH = 3
ENTRY_FUNCTION, STATIC_FUNCTION, KERNEL_FUNCTION, LOOP_FUNCTION = range(4)
MAX_DIMENSIONS = 64

Int64 = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Shape = Annotated[tuple[Int64, ...], Meta(max_length=MAX_DIMENSIONS)]
Expression = tuple[int | str, ...]  # flat, in prefix form
RuleSet = Literal["2026.08", "0.2.0"]


class RawTensor(Struct, frozen=True, omit_defaults=True):
    """A block of storage. A tensor is a part of one."""

    magic: Int64
    datatype: int
    shape: Shape = ()
    name: str = ""


class Tensor(Struct, frozen=True, omit_defaults=True):
    magic: Int64
    raw: Int64
    shape: Shape
    memory: int | None = None
    offset: Shape = ()
    valid_shape: Shape | None = None  # None where it equals `shape`
    dynamic_shape: tuple[Expression, ...] = ()
    addresses: tuple[Int64, Int64] | None = None  # first byte and end byte
    old_layout: bool = False  # the addresses were recorded for each subgraph
    lifetime: tuple[Int64, Int64] | None = None  # only on the tensor that owns the storage
    storage: int | None = None
    allocates: bool = False


class Copy(Struct, frozen=True, omit_defaults=True):
    """What a copy moves: a shape given outright, or the parameter slot that holds one."""

    shape: Shape = ()
    slot: int | None = None


class Attributes(Struct, frozen=True, omit_defaults=True):
    """The attributes of an op that steer the code generator."""

    copy: Copy | None = None
    parameter: int | None = None
    parameter_0_2_0: int | None = None  # release 0.2.0 reads another key
    workspace_offset: int = 0
    accumulates_in_gm: bool = False
    extracts: bool = False
    folded_inputs: tuple[int, ...] = ()
    folded_outputs: tuple[int, ...] = ()
    loop_axes: bool = False
    dynamic_loop_axes: bool = False
    has_loop_marks: bool = False


class Operation(Struct, frozen=True, omit_defaults=True):
    magic: Int64
    opcode: str
    inputs: tuple[Int64, ...] = ()
    outputs: tuple[Int64, ...] = ()
    file: str = ""
    line: int | None = None
    label: str = ""
    attributes: Attributes = Attributes()

    @property
    def source(self) -> str:
        """The line of Python that made the op, or nothing if the compiler inserted it."""
        return f"{self.file}:{self.line}" if self.file and self.line else self.file


class Function(Struct, frozen=True, omit_defaults=True):
    name: str
    raw_name: str = ""
    magic: int = 0
    hash: str = ""
    graph_type: int | None = None
    static: bool = False
    rules: RuleSet = "2026.08"  # of the code generator that goes with the dump
    has_tokens: bool = True  # dumps from before 2026-06-29 lack them
    operations: tuple[Operation, ...] = ()
    tensors: tuple[Tensor, ...] = ()
    raw_tensors: tuple[RawTensor, ...] = ()
    incasts: tuple[int, ...] = ()
    outcasts: tuple[int, ...] = ()
    starts_outside_subgraph: bool = False  # `format_1.py` needs to know
    function_type: int | None = None
    callees: tuple[str, ...] = ()  # a hash for each of its calls
    trips: int | None = None  # of a loop whose bounds are constant

    @property
    def is_leaf(self) -> bool:
        """Whether it runs on one core. The oldest dumps tell only by the name."""
        return "leaf" in self.name if self.graph_type is None else self.graph_type == LEAF_GRAPH


class Program(Struct, HasHtmlForm, frozen=True, omit_defaults=True):
    functions: tuple[Function, ...]
    """Empty if a run was opened without its program."""
    run: TaskRecord | None = None
    run_fault: str = ""
    """Why the files of a run that lie beside the program could not be read."""

    def __post_init__(self) -> None:
        count = sum(len(function.operations) for function in self.functions)
        limits.require_within(limits.NODES, count, msg("ops"), tr("the program"))

    @property
    def kernel_name(self) -> str:
        """The name of the Python function that was compiled, if the dump says."""
        names = (each.raw_name for each in self.functions if each.function_type == KERNEL_FUNCTION)
        return next(names, "").removeprefix("TENSOR_")

    @property
    def leaves(self) -> tuple[Function, ...]:
        return tuple(function for function in self.functions if function.is_leaf)

    def function(self, name: str) -> Function:
        """The first function, leaf or not, with this name, a shorter form of it, or this hash."""
        names = [function.name for function in self.functions]
        if (found := full_name(name, names)) is not None:
            return self.functions[names.index(found)]
        for function in (*self.leaves, *self.functions):
            if name and name == function.hash:
                return function
        raise UsageError(
            tr(
                "no function is named {0} or has that hash; `skviz tiles` lists the leaves",
                repr(name),
            )
        )

    def select(self, name: str | None) -> tuple[Function, ...]:
        """The function with this name or, without one, every leaf."""
        if name:
            return (self.function(name),)
        if self.run and not self.functions:
            raise InputError(tr("it holds a run but no program.json; try `skviz tasks`"))
        if not self.leaves:
            raise InputError(
                tr(
                    "it holds no leaf function; open the program.json of a finished compilation, "
                    "or a dump with LEAF in its name"
                )
            )
        return self.leaves


def missing_operands(function: Function, operations: list[Operation]) -> list[int]:
    """What the operations mention but the tables lack, or whose raw tensor they lack."""
    raws = {raw.magic for raw in function.raw_tensors}
    known = {tensor.magic for tensor in function.tensors if tensor.raw in raws}
    return sorted({magic for op in operations for magic in op.inputs + op.outputs} - known)


def operands_of(
    function: Function, operations: list[Operation]
) -> dict[int, tuple[Tensor, RawTensor]]:
    """What the operations mention, by magic, in order of first mention, inputs first."""
    tensors = {tensor.magic: tensor for tensor in function.tensors}
    raws = {raw.magic: raw for raw in function.raw_tensors}
    magics = (magic for op in operations for magic in op.inputs + op.outputs)
    return {magic: (tensors[magic], raws[tensors[magic].raw]) for magic in magics}

"""Cutting `program.json`, or the dump of a pass, down to a `Program`."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import PureWindowsPath

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.pypto.model.program import (
    KERNEL_FUNCTION,
    LEAF_GRAPH,
    MAX_DIMENSIONS,
    STATIC_FUNCTION,
    Attributes,
    Copy,
    Function,
    Operation,
    Program,
    RawTensor,
    RuleSet,
    Tensor,
)
from skviz.pypto.readers import program_json
from skviz.text import msg

_KEPT_PATH_PARTS = 3
_SLOT = 2  # the first half of a pair whose second is a parameter slot


def kernel_name(file: File) -> str:
    """The name of the Python function that was compiled, or nothing if the file does not say."""
    try:
        functions = file.json(program_json.JsonOutline, msg("a PyPTO program")).functions
    except InputError:
        return ""
    names = (each.rawname for each in functions if each.functype == KERNEL_FUNCTION)
    return next(names, "").removeprefix("TENSOR_")


def read_program(file: File) -> Program:
    functions = file.json(
        program_json.JsonProgram, msg("a PyPTO program"), node_key="opmagic"
    ).functions
    from_release = any(raw.ori_rawshape for function in functions for raw in function.rawtensors)
    rules: RuleSet = "0.2.0" if from_release else "2026.08"
    kinds = {function.funcmagic: function.functype for function in functions}
    return Program(tuple(_function(function, rules, kinds) for function in functions))


def _function(
    found: program_json.JsonFunction, rules: RuleSet, kinds: dict[int, int | None]
) -> Function:
    if found.parent_funcmagic in kinds:
        static = kinds[found.parent_funcmagic] == STATIC_FUNCTION
    else:
        static = not any(tensor.dynvalidshape for tensor in found.tensors)
    has_kernel = found.graphtype == LEAF_GRAPH
    position, subgraph = _first_subgraph(found.operations)
    return Function(
        name=found.func_magicname,
        raw_name=program_json.text(found.rawname),
        magic=found.funcmagic,
        hash=str(program_json.text_or_number(found.hash)),
        graph_type=found.graphtype,
        static=static,
        rules=rules,
        has_tokens=all(op.itokens for op in found.operations),
        operations=tuple(_operation(op, has_kernel) for op in found.operations),
        tensors=tuple(_tensor(tensor, has_kernel, subgraph) for tensor in found.tensors),
        raw_tensors=tuple(
            RawTensor(raw.rawmagic, raw.datatype, raw.rawshape, program_json.text(raw.symbol))
            for raw in found.rawtensors
        ),
        incasts=_magics(found.incasts),
        outcasts=_magics(found.outcasts),
        starts_outside_subgraph=position > 0,
        function_type=found.functype,
        callees=tuple(
            str(program_json.text_or_number(op.calleehash))
            for op in found.operations
            if op.calleehash
        ),
        trips=_trips(program_json.loop(found.dynamic)),
    )


def _trips(loop: program_json.JsonLoop | None) -> int | None:
    match loop and (loop.begin, loop.end, loop.step):
        case ((0, int(begin)), (0, int(end)), (0, int(step))) if step:
            return max(0, -((begin - end) // step))
    return None


def _first_subgraph(operations: list[program_json.JsonOperation]) -> tuple[int, int | None]:
    """The position of the first op that is in a subgraph, and its id. Inserted ops have -1."""
    for position, op in enumerate(operations):
        subgraph = program_json.number(op.subgraphid)
        if subgraph is not None and subgraph >= 0:
            return position, subgraph
    return 0, None


def _magics(casts: list[program_json.Cast]) -> tuple[int, ...]:
    return tuple(cast if isinstance(cast, int) else cast[0] for cast in casts)


def _tensor(found: program_json.JsonTensor, has_kernel: bool, subgraph: int | None) -> Tensor:
    memory = found.mem_type or found.oldest_mem_type
    ranges, lifetime = program_json.addresses(found.mem_range), program_json.span(found.life_range)
    return Tensor(
        magic=found.magic,
        raw=found.rawtensor,
        shape=found.shape,
        memory=memory.asis if memory else None,
        offset=found.offset if has_kernel else (),
        valid_shape=found.validshape if has_kernel and found.validshape != found.shape else None,
        dynamic_shape=found.dynvalidshape if has_kernel else (),
        addresses=ranges.get(str(subgraph)) if isinstance(ranges, dict) else ranges,
        old_layout=isinstance(ranges, dict),
        lifetime=None if lifetime == (-1, -1) else lifetime,
        storage=program_json.number(found.mem_id),
        allocates=found.need_alloc,
    )


def _operation(found: program_json.JsonOperation, has_kernel: bool) -> Operation:
    return Operation(
        magic=found.opmagic,
        opcode=found.opcode,
        inputs=found.ioperands,
        outputs=found.ooperands,
        file=shareable_path(program_json.text(found.file)),
        line=program_json.number(found.line),
        label=_label(program_json.labels(found.semantic_label)),
        attributes=_attributes(found) if has_kernel else Attributes(),
    )


def _label(found: program_json.Label | tuple[program_json.Label, ...]) -> str:
    if isinstance(found, tuple):
        return ", ".join(filter(None, map(_label, found)))
    return found if isinstance(found, str) else found.label


@lru_cache(maxsize=256)
def shareable_path(text: str) -> str:
    """The end of a source file's path, without any folder that could be named after a user.

    >>> shareable_path("/data/li/softmax.py"), shareable_path("models/glm/attention.py")
    ('softmax.py', 'models/glm/attention.py')
    """
    path = PureWindowsPath(text)  # which splits at either kind of slash
    parts = path.parts
    if "site-packages" in parts:
        parts = parts[parts.index("site-packages") + 1 :]
    elif path.anchor or text.startswith("~") or {"..", "home", "Users"}.intersection(parts):
        parts = (path.name,)
    return "/".join(parts[-_KEPT_PATH_PARTS:])


def _attributes(op: program_json.JsonOperation) -> Attributes:
    found = op.op_attr or program_json.JsonAttributes()
    marks = (found.LOOP_AXES, found.LOOP_GROUP, found.DYN_LOOP_AXES, found.DYN_LOOP_GROUP)
    return Attributes(
        copy=None if op.attr is None else _copy(op.attr),
        parameter=found.gm_tensor_param_idx_in_call,
        parameter_0_2_0=found.GmTensorParamIdxInCallFunc,
        workspace_offset=found.workspace_base_offset,
        accumulates_in_gm=found.op_attr_gm_acc,
        extracts=found.op_emuop_opc == 0,
        folded_inputs=_positions(found.op_attr_input_combine_axis),
        folded_outputs=_positions(found.op_attr_output_combine_axis),
        loop_axes=bool(found.LOOP_AXES),
        dynamic_loop_axes=bool(found.DYN_LOOP_AXES),
        has_loop_marks=any(mark is not None for mark in marks),
    )


def _positions(flags: tuple[bool, ...]) -> tuple[int, ...]:
    return tuple(position for position, flag in enumerate(flags) if flag)


def _copy(attr: tuple[object, ...]) -> Copy:
    """A copy's `attr` is two numbers, a rank, and that many offset pairs and then shape pairs."""
    match attr:
        case (_, _, int(rank), *pairs) if 0 < rank <= MAX_DIMENSIONS:
            shape_pairs = pairs[2 * rank : 4 * rank]
        case _:
            return Copy()
    match shape_pairs:
        case [kind, int(slot), *_] if kind == _SLOT:
            return Copy(slot=slot - rank - 1)
    return Copy(shape=tuple(_plain_integers(shape_pairs[1::2])))


def _plain_integers(expressions: list[object]) -> Iterator[int]:
    for expression in expressions:
        match expression:
            case [0, int(size)] if 0 <= size < 2**63:
                yield int(size)

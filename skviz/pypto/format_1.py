"""A program as release 0.1.0 read it, since that release filed notes under its digest."""

from msgspec.structs import replace

from skviz.pypto.model.program import Function, Program


def as_format_1(program: Program) -> Program:
    if not program.functions:
        return program  # a run alone, which the release could not open
    return Program(tuple(map(_function, program.functions)))


def _function(function: Function) -> Function:
    tensors = function.tensors
    if function.starts_outside_subgraph:
        # The release looked addresses up under the first op's subgraph, and found none.
        tensors = tuple(
            replace(tensor, addresses=None) if tensor.old_layout else tensor for tensor in tensors
        )
    return replace(
        function,
        tensors=tensors,
        starts_outside_subgraph=False,
        function_type=None,
        callees=(),
        trips=None,
    )

"""A program as release 0.1.0 read it, since that release filed notes under its digest."""

from msgspec.structs import replace

from skviz.pypto.model.program import Function, Program


def as_format_1(program: Program) -> Program:
    return Program(tuple(map(_function, program.functions)))


def _function(function: Function) -> Function:
    if not function.starts_outside_subgraph:
        return function
    # The release looked addresses up under the first op's subgraph, and found none.
    tensors = tuple(
        replace(tensor, addresses=None) if tensor.old_layout else tensor
        for tensor in function.tensors
    )
    return replace(function, tensors=tensors, starts_outside_subgraph=False)

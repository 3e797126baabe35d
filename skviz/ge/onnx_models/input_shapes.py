"""`--input-shape`, which is spelled as for atc."""

import re
from collections.abc import Mapping

import onnx

from skviz.errors import UsageError
from skviz.ge.model.nesting import OpenInput
from skviz.ge.onnx_models.walking import STANDARD_DOMAINS, bodies_of
from skviz.text import tr

OPEN = -1

_FIXED = re.compile(r"[0-9]{1,18}")
_LEFT_OPEN = re.compile(r"-1|[0-9]+~(?:[0-9]+|-1)")

Shapes = Mapping[str, tuple[int, ...]]


def parse_shapes(text: str) -> Shapes:
    """A range leaves its dimension open, as -1 does.

    >>> parse_shapes("x:0:1,3; mask:1~8,128;flag:")
    {'x:0': (1, 3), 'mask': (-1, 128), 'flag': ()}
    """
    shapes = {}
    for entry in filter(str.strip, text.split(";")):
        name, colon, listed = entry.rpartition(":")
        numbers = [number.strip() for number in listed.split(",")] if listed.strip() else []
        are_valid = all(_FIXED.fullmatch(each) or _LEFT_OPEN.fullmatch(each) for each in numbers)
        if not (colon and name.strip() and are_valid):
            raise UsageError(
                tr("--input-shape takes entries such as ids:1,128, not {0}", repr(entry.strip()))
            )
        if name.strip() in shapes:
            raise UsageError(tr("--input-shape names {0} twice", repr(name.strip())))
        shapes[name.strip()] = tuple(int(n) if _FIXED.fullmatch(n) else OPEN for n in numbers)
    return shapes


def open_inputs(graph: onnx.GraphProto) -> list[OpenInput]:
    found = []
    for name, described in _inputs(graph).items():
        dimensions = tuple(
            dim.dim_value if _is_fixed(dim) else str(dim.dim_param) for dim in described.shape.dim
        )
        if not described.HasField("shape"):
            found.append(OpenInput(name, None))
        elif any(isinstance(each, str) for each in dimensions):
            found.append(OpenInput(name, dimensions))
    return found


def apply_shapes(model: onnx.ModelProto, shapes: Shapes) -> None:
    """Fix the inputs, and forget what the model says about shapes that follow from them."""
    inputs = _inputs(model.graph)
    named: dict[str, int] = {}
    changes_fixed = False
    for name, shape in shapes.items():
        described = _input(inputs, name, len(shape))
        for dim, size in zip(described.shape.dim, shape, strict=False):
            changes_fixed |= _is_fixed(dim) and dim.dim_value != size
            if dim.dim_param and size != OPEN:
                named[dim.dim_param] = size
        described.shape.Clear()
        described.shape.SetInParent()
        for size in shape:
            described.shape.dim.add(dim_value=None if size == OPEN else size)
    for graph in (model.graph, *bodies_of(model.graph)) if shapes else ():
        _forget_shapes(graph, {} if changes_fixed else named, keeps_custom=not changes_fixed)


def _inputs(graph: onnx.GraphProto) -> dict[str, onnx.TypeProto.Tensor]:
    weights = {tensor.name for tensor in graph.initializer}
    return {
        str(value.name): value.type.tensor_type
        for value in graph.input
        if value.name not in weights and value.type.HasField("tensor_type")
    }


def _input(
    inputs: Mapping[str, onnx.TypeProto.Tensor], name: str, rank: int
) -> onnx.TypeProto.Tensor:
    if name not in inputs:
        raise UsageError(
            tr("the model has no input {0}; its inputs are {1}", repr(name), ", ".join(inputs))
        )
    described, declared = inputs[name], len(inputs[name].shape.dim)
    if described.HasField("shape") and declared != rank:
        raise UsageError(
            tr("the input {0} has {1:dimension/dimensions}, not {2}", repr(name), declared, rank)
        )
    return described


def _forget_shapes(graph: onnx.GraphProto, named: Mapping[str, int], keeps_custom: bool) -> None:
    """Nothing can infer a custom operator's outputs, so those keep what the model declares."""
    custom = (node for node in graph.node if node.domain not in STANDARD_DOMAINS)
    kept = {value for node in custom for value in node.output} if keeps_custom else set()
    for value in (*graph.value_info, *graph.output):
        if value.name in kept:
            for dim in value.type.tensor_type.shape.dim:
                if dim.dim_param in named:
                    dim.dim_value = named[dim.dim_param]
        elif value.type.HasField("tensor_type"):
            value.type.tensor_type.ClearField("shape")


def _is_fixed(dim: onnx.TensorShapeProto.Dimension) -> bool:
    return dim.HasField("dim_value") and dim.dim_value >= 0

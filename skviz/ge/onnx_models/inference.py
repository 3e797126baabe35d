"""The shapes that onnx's inference leaves open because they depend on computed values.

Exporters compute a Reshape's target with Shape, Gather and Concat. So each node with an open shape
is inferred again, in order, with the values of those of its inputs that do not depend on data.
"""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from contextlib import suppress

import onnx
from onnx import helper

from skviz.ge.onnx_models.tensors import shape_of
from skviz.ge.onnx_models.values import Types, Values
from skviz.ge.onnx_models.walking import bodies_of

LOOP_CONTROLS = 2
"""A Loop's trip count and condition come before the values that it carries."""


def infer_shapes(model: onnx.ModelProto) -> onnx.ModelProto:
    """onnx's own inference. Whatever stops it, the shapes that the model declares still hold."""
    with suppress(Exception):
        return onnx.shape_inference.infer_shapes(model)
    return model


def complete_shapes(model: onnx.ModelProto) -> None:
    """Write every shape that does not depend on data into the model."""
    opsets = {each.domain: each.version for each in model.opset_import}
    opsets.setdefault("", opsets.get("ai.onnx", 1))
    _complete(model.graph, ChainMap(), Values(opsets), model)


def are_complete(graph: onnx.GraphProto) -> bool:
    """Whether `complete_shapes` has nothing to add, as in most models with fixed inputs."""
    described = {value.name: value.type for value in (*graph.value_info, *graph.output)}
    outputs = (name for node in graph.node for name in node.output if name)
    are_fixed = all(shape_of(described.get(name)) is not None for name in outputs)
    return are_fixed and next(bodies_of(graph), None) is None


def _complete(
    graph: onnx.GraphProto,
    outer_types: Types,
    outer_values: Values,
    model: onnx.ModelProto,
) -> Types:
    declared = {value.name: value for value in (*graph.value_info, *graph.output, *graph.input)}
    types = outer_types.new_child(_stated_types(graph, outer_types))
    values = outer_values.within(graph, types)
    for node in graph.node:
        found = _of_bodies(node, types, values, model)
        if not found and _open_outputs(node, types):
            found = _of_node(node, types, values, model)
        for name, inferred in found.items():
            if name and shape_of(types.get(name)) is None and _says_more(inferred, types.get(name)):
                types[name] = inferred
                (declared.get(name) or graph.value_info.add(name=name)).type.CopyFrom(inferred)
        values.add(node)
    return types


def _stated_types(graph: onnx.GraphProto, outer: Types) -> dict[str, onnx.TypeProto]:
    types = {
        value.name: value.type
        for value in (*graph.value_info, *graph.output, *graph.input)
        if value.type.WhichOneof("value") and shape_of(outer.get(value.name)) is None
    }
    for tensor in graph.initializer:
        types[tensor.name] = helper.make_tensor_type_proto(tensor.data_type, tensor.dims)
    for sparse in graph.sparse_initializer:
        dense = helper.make_tensor_type_proto(sparse.values.data_type, sparse.dims)
        types[sparse.values.name] = dense
    return types


def _open_outputs(node: onnx.NodeProto, types: Types) -> list[str]:
    return [name for name in node.output if name and shape_of(types.get(name)) is None]


def _says_more(inferred: onnx.TypeProto, stated: onnx.TypeProto | None) -> bool:
    def fixed(described: onnx.TypeProto) -> int:
        shape = described.tensor_type.shape
        is_ranked = described.tensor_type.HasField("shape")
        return is_ranked + sum(dim.HasField("dim_value") for dim in shape.dim)

    if not inferred.WhichOneof("value"):
        return False
    is_sequence = not inferred.HasField("tensor_type")
    return stated is None or is_sequence or fixed(inferred) > fixed(stated)


def _of_node(
    node: onnx.NodeProto, types: Types, values: Values, model: onnx.ModelProto
) -> Mapping[str, onnx.TypeProto]:
    inputs = {name: types.get(name) for name in node.input if name}
    # A custom operator has no schema, and a wrong input shape makes the inference raise.
    with suppress(Exception):
        domain = "" if node.domain == "ai.onnx" else node.domain
        schema = onnx.defs.get_schema(node.op_type, values.opsets[domain], domain)
        known = {name: each for name, each in inputs.items() if each is not None}
        data = values.of_inputs(node)
        found = onnx.shape_inference.infer_node_outputs(
            schema, node, known, data, opset_imports=list(model.opset_import)
        )
        if any(shape_of(each) is None for each in found.values()):
            found |= values.types_by_running(node)
        return found
    return {}


def _of_bodies(
    node: onnx.NodeProto, types: Types, values: Values, model: onnx.ModelProto
) -> Mapping[str, onnx.TypeProto]:
    """Complete its bodies, and give what follows from them for its own outputs."""
    bodies = {each.name: each.g for each in node.attribute if each.type == each.GRAPH}
    if node.op_type == "Loop" and "body" in bodies:
        return _of_loop(node, bodies["body"], types, values, model)
    results = {name: _results(body, types, values, model) for name, body in bodies.items()}
    if node.op_type != "If" or results.keys() != {"then_branch", "else_branch"}:
        return {}
    condition = values.get(node.input[0]) if node.input else None
    if condition is not None and condition.size == 1:
        taken = results["then_branch" if condition.item() else "else_branch"]
        return {name: each for name, each in zip(node.output, taken, strict=False) if each}
    both = zip(node.output, *results.values(), strict=False)
    return {name: one for name, one, other in both if one and _are_alike(one, other)}


def _of_loop(
    node: onnx.NodeProto,
    body: onnx.GraphProto,
    types: Types,
    values: Values,
    model: onnx.ModelProto,
) -> Mapping[str, onnx.TypeProto]:
    """Suppose that the carried values keep their first shapes, and accept that if they do."""
    first = [types.get(name) for name in node.input[LOOP_CONTROLS:]]
    trial = onnx.GraphProto()
    trial.CopyFrom(body)
    for value, described in zip(trial.input[LOOP_CONTROLS:], first, strict=False):
        if described is not None:
            value.type.CopyFrom(described)
    for value in trial.input[:LOOP_CONTROLS]:
        value.type.tensor_type.shape.SetInParent()
    carried = _results(trial, types, values, model)[1 : 1 + len(first)]
    if len(carried) != len(first) or not all(map(_are_alike, first, carried)):
        return {}
    body.CopyFrom(trial)
    return {name: each for name, each in zip(node.output, first, strict=False) if each}


def _results(
    body: onnx.GraphProto, types: Types, values: Values, model: onnx.ModelProto
) -> Sequence[onnx.TypeProto | None]:
    inner = _complete(body, types, values, model)
    return [inner.get(value.name) for value in body.output]


def _are_alike(one: onnx.TypeProto | None, other: onnx.TypeProto | None) -> bool:
    return shape_of(one) is not None and shape_of(one) == shape_of(other)

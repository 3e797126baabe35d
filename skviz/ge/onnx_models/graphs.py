"""An ONNX model as the graphs that GE might start from.

This is an approximation: GE's own importer also rewrites and fuses operators.
"""

from collections import ChainMap
from collections.abc import Iterable
from typing import NamedTuple

import onnx

from skviz.errors import InputError
from skviz.ge.model.dump import GraphDump, Op, Tensor
from skviz.text import tr

_SAME_NAME = (
    *("FLOAT", "FLOAT16", "BFLOAT16", "DOUBLE", "COMPLEX64", "COMPLEX128", "BOOL", "STRING"),
    *("INT4", "INT8", "INT16", "INT32", "INT64", "UINT8", "UINT16", "UINT32", "UINT64"),
)
_DATA_TYPES = {
    **{getattr(onnx.TensorProto, name): name for name in _SAME_NAME},
    onnx.TensorProto.FLOAT8E4M3FN: "FLOAT8_E4M3FN",
    onnx.TensorProto.FLOAT8E5M2: "FLOAT8_E5M2",
}
_UNKNOWN = Tensor("UNDEFINED", (-1,))
_OMITTED = Tensor("INT8", (0,))


class _Node(NamedTuple):
    """A node in terms of values, before it has a name of its own."""

    name: str
    type: str
    inputs: Iterable[str] = ()
    outputs: Iterable[str] = ()
    bodies: Iterable[onnx.AttributeProto] = ()


def graphs_of(model: onnx.ModelProto) -> tuple[GraphDump, ...]:
    """With the types that the model states."""
    for value in _captured(model.graph):
        raise InputError(tr("the value {0} is used but never defined", repr(value)))

    graphs = []
    pending = [(str(model.graph.name), model.graph, ChainMap[str, Tensor]())]
    while pending:
        name, graph, outer_types = pending.pop()
        types = outer_types.new_child(_types(graph, outer_types))
        dump, bodies = _graph(name, graph, types)
        graphs.append(dump)
        pending += [(body_name, body, types) for body_name, body in reversed(bodies)]
    return tuple(graphs)


def _graph(
    graph_name: str, graph: onnx.GraphProto, types: ChainMap[str, Tensor]
) -> tuple[GraphDump, list[tuple[str, onnx.GraphProto]]]:
    """One graph, and the bodies of its nodes with their names."""
    nodes = _nodes(graph)
    names = _unique(str(node.name) for node in nodes)  # a name that is not UTF-8 comes as bytes
    entries = {
        value: f"{name}:{slot}"
        for name, node in zip(names, nodes, strict=True)
        for slot, value in enumerate(node.outputs)
    }
    ops = []
    bodies: list[tuple[str, onnx.GraphProto]] = []
    for name, node in zip(names, nodes, strict=True):
        inputs = tuple(entries[value] if value else "" for value in node.inputs)
        outputs = tuple(types.get(value, _UNKNOWN) if value else _OMITTED for value in node.outputs)
        called = {f"{graph_name}/{name}/{body.name}": body.g for body in node.bodies}
        ops.append(Op(name, str(node.type), inputs, len(inputs), outputs, subgraphs=tuple(called)))
        bodies += called.items()
    return GraphDump(graph_name, tuple(ops)), bodies


def _nodes(graph: onnx.GraphProto) -> list[_Node]:
    weights = _weights(graph)
    inputs = [value.name for value in graph.input if value.name not in weights]
    nodes = [_Node(value, "Data", outputs=[value]) for value in (*inputs, *_captured(graph))]
    nodes += [_Node(value, "Const", outputs=[value]) for value in weights]
    for index, node in enumerate(graph.node):
        name = node.name or f"{node.op_type}_{index}"
        nodes.append(_Node(name, node.op_type, _input_slots(node), node.output, _bodies(node)))
    return [*nodes, _Node("Node_Output", "NetOutput", [value.name for value in graph.output])]


def _bodies(node: onnx.NodeProto) -> list[onnx.AttributeProto]:
    return [attribute for attribute in node.attribute if attribute.type == attribute.GRAPH]


def _input_slots(node: onnx.NodeProto) -> list[str]:
    captured = dict.fromkeys(value for body in _bodies(node) for value in _captured(body.g))
    return [*node.input, *captured]


def _captured(graph: onnx.GraphProto) -> list[str]:
    """The values that a graph uses but does not define. Protobuf bounds how deep bodies nest."""
    defined = {"", *(value for node in graph.node for value in node.output)}
    defined.update(value.name for value in graph.input)
    defined.update(_weights(graph))
    used = [value for node in graph.node for value in _input_slots(node)]
    used += [value.name for value in graph.output]
    return [value for value in dict.fromkeys(used) if value not in defined]


def _unique(names: Iterable[str]) -> list[str]:
    """Give each name that is already taken the first free suffix of `#2`, `#3`, and so on."""
    last_suffix: dict[str, int] = {}
    for name in names:
        free = name
        while free in last_suffix:
            last_suffix[name] += 1
            free = f"{name}#{last_suffix[name]}"
        last_suffix[free] = 1
    return list(last_suffix)


def _weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    dense = ((tensor, tensor.dims) for tensor in graph.initializer)
    sparse = ((each.values, each.dims) for each in graph.sparse_initializer)
    return {
        tensor.name: Tensor(_DATA_TYPES.get(tensor.data_type, "UNDEFINED"), tuple(dims))
        for tensor, dims in (*dense, *sparse)
    }


def _types(graph: onnx.GraphProto, outer_types: ChainMap[str, Tensor]) -> dict[str, Tensor]:
    types = _weights(graph)
    for value in (*graph.input, *graph.output, *graph.value_info):
        if value.type.tensor_type.HasField("shape") or value.name not in outer_types:
            types.setdefault(value.name, _tensor(value.type.tensor_type))
    return types


def _tensor(described: onnx.TypeProto.Tensor) -> Tensor:
    dtype = _DATA_TYPES.get(described.elem_type, "UNDEFINED")
    if not described.HasField("shape"):
        return Tensor(dtype, (-1,))
    shape = (dim.dim_value if dim.HasField("dim_value") else -1 for dim in described.shape.dim)
    return Tensor(dtype, tuple(shape))

"""An ONNX model as the graphs that GE might start from.

This is an approximation: GE's own importer also rewrites and fuses operators.
"""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import onnx

from skviz.errors import InputError
from skviz.ge.model.dump import GraphDump, Op, Tensor
from skviz.ge.onnx_models.tensors import UNKNOWN, data_type_name, tensor_of
from skviz.text import tr

_OMITTED = Tensor("INT8", (0,))


class _Node(NamedTuple):
    """A node in terms of values, before it has a name of its own."""

    name: str
    type: str
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    bodies: Sequence["_Body"] = ()


class _Body(NamedTuple):
    """A graph, under the name of the attribute that holds it."""

    name: str
    nodes: Sequence[_Node]
    captured: Sequence[str]
    """The values that it uses but does not define."""
    weights: Mapping[str, Tensor]
    described: Sequence[onnx.ValueInfoProto]


def graphs_of(model: onnx.ModelProto) -> tuple[GraphDump, ...]:
    """With the types that the model states."""
    root = _body(str(model.graph.name), model.graph)
    for value in root.captured:
        raise InputError(tr("the value {0} is used but never defined", repr(value)))

    graphs = []
    pending = [(root.name, root, ChainMap[str, Tensor]())]
    while pending:
        name, body, outer_types = pending.pop()
        types = _types(body, outer_types)
        dump, called = _graph(name, body.nodes, types)
        graphs.append(dump)
        pending += [(inner_name, inner, types) for inner_name, inner in reversed(called)]
    return tuple(graphs)


def _graph(
    graph_name: str, nodes: Sequence[_Node], types: Mapping[str, Tensor]
) -> tuple[GraphDump, list[tuple[str, _Body]]]:
    """One graph, and the bodies of its nodes with their names."""
    names = _unique(str(node.name) for node in nodes)  # a name that is not UTF-8 comes as bytes
    entries = {
        value: f"{name}:{slot}"
        for name, node in zip(names, nodes, strict=True)
        for slot, value in enumerate(node.outputs)
    }
    ops = []
    bodies: list[tuple[str, _Body]] = []
    for name, node in zip(names, nodes, strict=True):
        inputs = tuple(entries[value] if value else "" for value in node.inputs)
        outputs = tuple(types.get(value, UNKNOWN) if value else _OMITTED for value in node.outputs)
        called = {f"{graph_name}/{name}/{body.name}": body for body in node.bodies}
        ops.append(Op(name, str(node.type), inputs, len(inputs), outputs, subgraphs=tuple(called)))
        bodies += called.items()
    return GraphDump(graph_name, tuple(ops)), bodies


def _body(name: str, graph: onnx.GraphProto) -> _Body:
    """Protobuf bounds how deep bodies nest."""
    weights = _weights(graph)
    inputs = [value.name for value in graph.input if value.name not in weights]
    rest = [_Node(value, "Const", outputs=[value]) for value in weights]
    rest += [_node(index, node) for index, node in enumerate(graph.node)]
    rest.append(_Node("Node_Output", "NetOutput", [value.name for value in graph.output]))
    defined = {"", *inputs, *(value for node in rest for value in node.outputs)}
    used = dict.fromkeys(value for node in rest for value in node.inputs)
    captured = [value for value in used if value not in defined]
    given = [_Node(value, "Data", outputs=[value]) for value in (*inputs, *captured)]
    described = (*graph.input, *graph.output, *graph.value_info)
    return _Body(name, given + rest, captured, weights, described)


def _node(index: int, node: onnx.NodeProto) -> _Node:
    """What its bodies capture are further inputs of its own."""
    bodies = [_body(each.name, each.g) for each in node.attribute if each.type == each.GRAPH]
    inputs = node.input[:]
    if bodies:
        inputs += dict.fromkeys(value for body in bodies for value in body.captured)
    name = node.name or f"{node.op_type}_{index}"
    return _Node(name, node.op_type, inputs, node.output[:], bodies)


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
        tensor.name: Tensor(data_type_name(tensor.data_type), tuple(dims))
        for tensor, dims in (*dense, *sparse)
    }


def _types(body: _Body, outer_types: ChainMap[str, Tensor]) -> ChainMap[str, Tensor]:
    types = dict(body.weights)
    for value in body.described:
        if value.name not in outer_types or value.type.tensor_type.HasField("shape"):
            types.setdefault(value.name, tensor_of(value.type))
    return outer_types.new_child(types)

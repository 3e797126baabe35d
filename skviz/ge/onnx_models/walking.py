"""The parts of an ONNX model that may be nested. Protobuf bounds how deep they go."""

from collections.abc import Iterator

import onnx

STANDARD_DOMAINS = ("", "ai.onnx", "ai.onnx.ml")

Holder = onnx.GraphProto | onnx.FunctionProto


def bodies_of(holder: Holder) -> Iterator[onnx.GraphProto]:
    """The bodies of its nodes, and theirs."""
    for node in holder.node:
        for attribute in node.attribute:
            if attribute.type == attribute.GRAPH:
                yield attribute.g
                yield from bodies_of(attribute.g)


def holders_of(model: onnx.ModelProto) -> Iterator[Holder]:
    """All that has nodes: the graph, the local functions, and their bodies."""
    tops: list[Holder] = [model.graph, *model.functions]
    for top in tops:
        yield top
        yield from bodies_of(top)


def tensors_of(model: onnx.ModelProto) -> Iterator[tuple[str, onnx.TensorProto]]:
    """Every tensor with data, and the name of the value that it gives."""
    for holder in holders_of(model):
        if isinstance(holder, onnx.GraphProto):
            yield from ((tensor.name, tensor) for tensor in holder.initializer)
            for sparse in holder.sparse_initializer:
                yield from _parts(sparse)
        for node in holder.node:
            for attribute in node.attribute:
                if attribute.type == attribute.TENSOR:
                    yield (node.output[0] if node.output else ""), attribute.t
                elif attribute.type == attribute.SPARSE_TENSOR:
                    yield from _parts(attribute.sparse_tensor)
                elif attribute.type == attribute.TENSORS:
                    yield from (("", tensor) for tensor in attribute.tensors)


def _parts(sparse: onnx.SparseTensorProto) -> list[tuple[str, onnx.TensorProto]]:
    return [("", sparse.values), ("", sparse.indices)]

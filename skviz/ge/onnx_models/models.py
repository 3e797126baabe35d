"""The steps from a stored ONNX model to its graphs."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import onnx
import onnx.inliner
from google.protobuf.message import DecodeError

from skviz.errors import InputError
from skviz.ge.model.dump import Dump, GraphDump, OnnxModel
from skviz.ge.model.nesting import Model, build_model
from skviz.ge.onnx_models.graphs import graphs_of
from skviz.ge.onnx_models.inference import are_complete, complete_shapes, infer_shapes
from skviz.ge.onnx_models.input_shapes import apply_shapes, open_inputs, parse_shapes
from skviz.ge.onnx_models.walking import bodies_of, tensors_of
from skviz.inputs import limits
from skviz.text import msg, tr
from skviz.work.progress import stage


class _Opened(NamedTuple):
    model: Model
    as_declared: tuple[GraphDump, ...] | None
    """Its graphs, if nothing but onnx's own inference has gone into them."""


def model_of(stored: OnnxModel, input_shape: str) -> Model:
    return _opened(stored, input_shape).model


def graphs_as_declared(stored: OnnxModel) -> tuple[GraphDump, ...]:
    """With onnx's own inference alone, and local functions as single nodes."""
    return _opened(stored, "").as_declared or graphs_of(infer_shapes(_parsed(stored)))


@lru_cache(maxsize=4)
def _opened(stored: OnnxModel, input_shape: str) -> _Opened:
    model = _parsed(stored)
    is_changed = bool(stored.external or model.functions or input_shape)
    external = dict(stored.external)
    for name, tensor in tensors_of(model) if external else ():
        if tensor.data_location == tensor.EXTERNAL and name in external:
            tensor.data_location, tensor.raw_data = tensor.DEFAULT, external[name]
    model = _inlined(model)
    declared = open_inputs(model.graph)
    apply_shapes(model, parse_shapes(input_shape))
    with stage(tr("Inferring shapes")):
        model = infer_shapes(model)
        if not are_complete(model.graph):
            complete_shapes(model)
            is_changed = True
    graphs = graphs_of(model)
    holders = (model.graph, *bodies_of(model.graph))
    built = replace(
        build_model(Dump("onnx", graphs)),
        open_inputs=declared,
        missing_files=stored.missing_files,
        sparse_weights=sum(len(each.sparse_initializer) for each in holders),
    )
    return _Opened(built, None if is_changed else graphs)


def _parsed(stored: OnnxModel) -> onnx.ModelProto:
    try:
        return onnx.load_model_from_string(stored.content)
    except DecodeError as fault:
        raise InputError(tr("its ONNX model is damaged ({0})", fault)) from fault


def _inlined(model: onnx.ModelProto) -> onnx.ModelProto:
    if not model.functions:
        return model
    limits.require_within(limits.NODES, _inlined_nodes(model), msg("nodes"), tr("the model"))
    try:
        return onnx.inliner.inline_local_functions(model)
    except Exception as fault:
        raise InputError(tr("its local functions cannot be inlined ({0})", fault)) from fault


def _inlined_nodes(model: onnx.ModelProto) -> int:
    """A few functions that each call the next twice make more nodes than any memory holds."""

    def calls(holder: onnx.GraphProto | onnx.FunctionProto) -> Counter[tuple[str, str]]:
        nodes = (node for each in (holder, *bodies_of(holder)) for node in each.node)
        return Counter((node.domain, node.op_type) for node in nodes)

    def size(called: Counter[tuple[str, str]]) -> int:
        return sum(count * sizes.get(name, 1) for name, count in called.items())

    functions = {(each.domain, each.name): calls(each) for each in model.functions}
    sizes: dict[tuple[str, str], int] = {}
    try:
        for name in TopologicalSorter(functions).static_order():
            sizes[name] = size(functions[name]) if name in functions else 1
    except CycleError as fault:
        raise InputError(tr("its local functions call one another in a circle")) from fault
    return size(calls(model.graph))

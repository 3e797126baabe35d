"""The small values of an ONNX model that do not depend on data, each computed on demand."""

import math
import warnings
from collections import ChainMap
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from skviz.ge.memory.folding import is_random
from skviz.ge.onnx_models.tensors import shape_of

MOST_ELEMENTS = 2**16
"""Of any value that is computed."""
MOST_SHAPE_ELEMENTS = 1024
"""Of a value that may bear on a shape."""

Types = ChainMap[str, onnx.TypeProto]
Array = np.ndarray[Any, Any]

_READ_ONLY_A_SHAPE = ("Shape", "Size")
_SIZED_BY_VALUES = ("NonZero", "Unique", "Compress")
"""No inference knows their outputs' shapes, but those are no larger than their inputs."""


class _Source(NamedTuple):
    """What gives a value, and the graph in which its inputs are looked up."""

    giver: onnx.NodeProto | onnx.TensorProto
    scope: "Values"


class Values:
    """Those of one graph, and of the graphs around it."""

    def __init__(self, opsets: Mapping[str, int]) -> None:
        self.opsets = opsets
        self._types: Types = ChainMap()
        self._sources: ChainMap[str, _Source | None] = ChainMap()
        self._computed: dict[str, Array | None] = {}

    def within(self, graph: onnx.GraphProto, types: Types) -> "Values":
        inner = Values(self.opsets)
        inner._types = types
        inner._sources = self._sources.new_child(dict.fromkeys(each.name for each in graph.input))
        for tensor in graph.initializer:
            if tensor.data_location != tensor.EXTERNAL:
                inner._sources[tensor.name] = _Source(tensor, inner)
        return inner

    def add(self, node: onnx.NodeProto) -> None:
        """Take a node whose shapes are settled. Nodes come in order, so no value needs itself."""
        source = _Source(node, self) if self._can_run(node) else None
        for name in node.output:
            self._sources.maps[0].setdefault(name, source)

    def get(self, name: str) -> Array | None:
        """None if it depends on data, is large, or cannot be computed."""
        wanted = self._sources.get(name)
        if wanted is None:
            return None
        pending = [(name, wanted)]
        while pending:
            value, source = pending[-1]
            scope = source.scope
            if value in scope._computed:
                pending.pop()
            elif needed := scope._uncomputed_inputs(source.giver):
                pending += needed
            else:
                scope._computed[value] = None
                scope._computed.update(scope._run(source.giver))
        return wanted.scope._computed[name]

    def of_inputs(self, node: onnx.NodeProto) -> dict[str, onnx.TensorProto]:
        """The values that may bear on the shapes of its outputs."""
        small = (name for name in node.input if self._is_within(name, MOST_SHAPE_ELEMENTS))
        found = {name: self.get(name) for name in small}
        return {
            name: numpy_helper.from_array(value, name)
            for name, value in found.items()
            if value is not None
        }

    def types_by_running(self, node: onnx.NodeProto) -> dict[str, onnx.TypeProto]:
        if node.op_type not in _SIZED_BY_VALUES:
            return {}
        return {
            name: helper.make_tensor_type_proto(
                helper.np_dtype_to_tensor_dtype(value.dtype), value.shape
            )
            for name, value in self._run(node).items()
        }

    def _can_run(self, node: onnx.NodeProto) -> bool:
        if node.op_type in _READ_ONLY_A_SHAPE:
            return bool(node.input) and shape_of(self._types.get(node.input[0])) is not None
        return (
            all(self._sources.get(name) for name in node.input if name)
            and all(self._is_within(name, MOST_ELEMENTS) for name in node.output if name)
            and not is_random(str(node.op_type))
            and all(map(_is_at_hand, node.attribute))
        )

    def _is_within(self, name: str, elements: int) -> bool:
        shape = shape_of(self._types.get(name))
        return shape is not None and math.prod(shape) <= elements

    def _uncomputed_inputs(self, giver: object) -> list[tuple[str, _Source]]:
        if not isinstance(giver, onnx.NodeProto) or giver.op_type in _READ_ONLY_A_SHAPE:
            return []
        sources = ((name, self._sources.get(name)) for name in giver.input)
        return [(name, each) for name, each in sources if each and name not in each.scope._computed]

    def _run(self, giver: onnx.NodeProto | onnx.TensorProto) -> dict[str, Array]:
        # The evaluator lacks some operators, and refuses values that make no sense.
        with suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if isinstance(giver, onnx.TensorProto):
                return {giver.name: numpy_helper.to_array(giver)}
            inputs = {name: self._input(giver, name) for name in giver.input if name}
            if all(value is not None for value in inputs.values()):
                # Imported here, because it takes longer than reading a model with known shapes.
                from onnx.reference import ReferenceEvaluator

                evaluator = ReferenceEvaluator(_as_graph(giver), opsets=dict(self.opsets))
                results = map(np.asarray, evaluator.run(None, inputs))
                return dict(zip(evaluator.output_names, results, strict=False))
        return {}

    def _input(self, node: onnx.NodeProto, name: str) -> Array | None:
        if node.op_type in _READ_ONLY_A_SHAPE:
            return np.broadcast_to(np.int8(0), shape_of(self._types[name]) or ())
        return self.get(name)


def _as_graph(node: onnx.NodeProto) -> onnx.GraphProto:
    """Given a bare node, the evaluator takes the newest version of its operator."""
    inputs, outputs = (
        [onnx.ValueInfoProto(name=name) for name in names if name]
        for names in (node.input, node.output)
    )
    return helper.make_graph([node], "value", inputs, outputs)


def _is_at_hand(attribute: onnx.AttributeProto) -> bool:
    """A body could loop for ever, and the evaluator would look for a dropped weight on disk."""
    is_dropped = attribute.t.data_location == onnx.TensorProto.EXTERNAL
    return not is_dropped and attribute.type not in (attribute.GRAPH, attribute.SPARSE_TENSOR)

"""`ge_onnx_*.pbtxt`: GE's graph dressed as an ONNX model, as protobuf text."""

import msgspec
from onnx import AttributeProto, ModelProto, NodeProto

from skviz.errors import InputError
from skviz.files import File
from skviz.ge.dump import Dump, GraphDump, Op, Tensor
from skviz.ge.readers import text

_UNWANTED = text.any_of(
    text.blocks(
        "attribute",
        "name",
        keep=r"graph|id|stream_id|output_desc_(?:nums|\d+|(?:shape|layout|dtype):\d+)",
    )
)


class _Description(msgspec.Struct):
    dtype: str = "DT_UNDEFINED"
    shape: tuple[int, ...] = ()
    layout: str = ""


def read(file: File, content: str) -> Dump:
    model = ModelProto()
    text.parse(file, content, model, _UNWANTED)
    graphs = []
    pending = [model.graph] if model.HasField("graph") else []
    while pending:
        graph = pending.pop()
        ops = [_op(file, node) for node in graph.node if node.op_type != "subgraph"]
        graphs.append(GraphDump(graph.name, tuple(ops)))
        holders = [node for node in graph.node if node.op_type == "subgraph" and node.attribute]
        pending += [holder.attribute[0].g for holder in reversed(holders)]
    return Dump("ge_onnx", tuple(graphs))


def _op(file: File, node: NodeProto) -> Op:
    attributes = {attribute.name: attribute for attribute in node.attribute}
    numbers = {name: attribute.i for name, attribute in attributes.items()}
    count = numbers.get("output_desc_nums")
    try:
        outputs = None if count is None else _outputs(attributes, count)
    except (ValueError, msgspec.DecodeError) as fault:
        raise InputError(f"{file}: the outputs of {node.name!r} are damaged ({fault})") from fault
    return Op(
        name=node.name,
        type=node.op_type.removeprefix("ge:"),
        inputs=tuple(node.input),
        input_slots=sum(not entry.endswith(":-1") for entry in node.input),
        outputs=outputs,
        id=numbers.get("id"),
        stream=numbers.get("stream_id"),
    )


def _outputs(attributes: dict[str, AttributeProto], count: int) -> tuple[Tensor, ...]:
    if count > len(attributes):
        raise ValueError(f"it claims {count:,}, but does not describe them")
    descriptions = (_description(attributes, slot) for slot in range(count))
    return tuple(
        Tensor(each.dtype.removeprefix("DT_"), each.shape, each.layout.partition(":")[0])
        for each in descriptions
    )


def _description(attributes: dict[str, AttributeProto], slot: int) -> _Description:
    # A node with many outputs has one JSON object for each, instead of an attribute a field.
    if (packed := attributes.get(f"output_desc_{slot}")) is not None:
        return msgspec.json.decode(packed.s, type=_Description)
    dtype, shape, layout = (
        attributes.get(f"output_desc_{field}:{slot}", AttributeProto())
        for field in ("dtype", "shape", "layout")
    )
    return _Description(dtype.s.decode() or "DT_UNDEFINED", tuple(shape.ints), layout.s.decode())

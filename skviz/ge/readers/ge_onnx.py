"""`ge_onnx_*.pbtxt`: GE's graph written in the form of an ONNX model, as protobuf text."""

from typing import Any

import msgspec

from skviz.errors import InputError
from skviz.ge.model.dump import Dump, GraphDump, Op, Slot, Storage, Tensor
from skviz.ge.readers import schema, text
from skviz.inputs.files import File, readable
from skviz.text import tr

_UNWANTED = text.any_of(
    text.blocks(
        "attribute",
        "name",
        keep=r"graph|id|stream_id|output_i|workspace|workspace_bytes"
        r"|output_desc_(?:nums|\d+|(?:shape|layout|dtype|size|reuse_input(?:_index)?):\d+)",
    )
)


class _Description(msgspec.Struct):
    dtype: str = "DT_UNDEFINED"
    shape: tuple[int, ...] = ()
    layout: str = ""


def read(file: File, content: str) -> Dump:
    model: Any = schema.new_model(schema.GE_ONNX, schema.number_data_types(()))
    text.parse(file, content, model, _UNWANTED)
    graphs = []
    pending = [model.graph] if model.HasField("graph") else []
    while pending:
        graph = pending.pop()
        ops = [_op(file, node) for node in graph.node if node.op_type != b"subgraph"]
        graphs.append(GraphDump(readable(graph.name), tuple(ops)))
        holders = [node for node in graph.node if node.op_type == b"subgraph" and node.attribute]
        pending += [holder.attribute[0].g for holder in reversed(holders)]
    return Dump("ge_onnx", tuple(graphs))


def _op(file: File, node: Any) -> Op:
    name, inputs = readable(node.name), tuple(map(readable, node.input))
    attributes = {readable(attribute.name): attribute for attribute in node.attribute}
    numbers = {key: attribute.i for key, attribute in attributes.items()}
    count = numbers.get("output_desc_nums")
    try:
        outputs = None if count is None else _outputs(attributes, count)
    except (ValueError, msgspec.DecodeError) as fault:
        raise InputError(
            tr("{0}: the outputs of {1} are damaged ({2})", file, repr(name), fault)
        ) from fault
    return Op(
        name=name,
        type=readable(node.op_type).removeprefix("ge:"),
        inputs=inputs,
        input_slots=sum(not entry.endswith(":-1") for entry in inputs),
        outputs=outputs,
        id=numbers.get("id"),
        stream=numbers.get("stream_id"),
        storage=_storage(attributes, len(outputs or ())),
    )


def _storage(attributes: dict[str, Any], count: int) -> Storage | None:
    def numbers(key: str) -> dict[int, int]:
        return dict(enumerate(attributes[key].ints)) if key in attributes else {}

    def number(field: str, slot: int) -> int:
        attribute = attributes.get(f"output_desc_{field}:{slot}")
        return 0 if attribute is None else int(attribute.i)

    offsets, starts = numbers("output_i"), numbers("workspace")
    outputs = tuple(
        Slot(
            offsets.get(slot),
            max(number("size", slot), 0),
            alias_of=number("reuse_input_index", slot) if number("reuse_input", slot) else None,
        )
        for slot in range(count)
    )
    sizes = numbers("workspace_bytes").items()
    workspaces = tuple(Slot(starts.get(place), size) for place, size in sizes if size > 0)
    is_empty = not workspaces and all(slot == Slot() for slot in outputs)
    return None if is_empty else Storage(outputs, workspaces)


def _outputs(attributes: dict[str, Any], count: int) -> tuple[Tensor, ...]:
    if count > len(attributes):
        raise ValueError(tr("it claims {0:count}, but does not describe them", count))
    descriptions = (_description(attributes, slot) for slot in range(count))
    return tuple(
        Tensor(each.dtype.removeprefix("DT_"), each.shape, each.layout.partition(":")[0])
        for each in descriptions
    )


def _description(attributes: dict[str, Any], slot: int) -> _Description:
    # A node with many outputs has one JSON object for each, instead of an attribute a field.
    if (packed := attributes.get(f"output_desc_{slot}")) is not None:
        return msgspec.json.decode(packed.s, type=_Description)
    dtype, shape, layout = (
        attributes.get(f"output_desc_{field}:{slot}") for field in ("dtype", "shape", "layout")
    )
    return _Description(
        dtype=dtype.s.decode() if dtype and dtype.s else "DT_UNDEFINED",
        shape=tuple(shape.ints) if shape else (),
        layout=layout.s.decode() if layout else "",
    )

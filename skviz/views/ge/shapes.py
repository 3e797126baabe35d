"""The form that asks for an ONNX model's dynamic dimensions."""

from typing import NamedTuple

from skviz.ge.model.nesting import Model
from skviz.text import tr


class Field(NamedTuple):
    name: str
    label: str
    value: str
    is_list: bool = False
    """All the dimensions of an input whose rank is not known."""


class ShapeForm(NamedTuple):
    fields: list[Field]
    setting: str
    """The value for `input_shape`, with `{name}` for each field."""


def shape_form(model: Model) -> ShapeForm | None:
    """One field for each named dimension, however many inputs have it."""
    fields: dict[object, Field] = {}

    def field(key: object, label: str, sizes: tuple[int, ...], is_list: bool = False) -> str:
        value = ",".join(map(str, sizes)) if min(sizes, default=-1) >= 0 else ""
        return (
            "{" + fields.setdefault(key, Field(f"d{len(fields)}", label, value, is_list)).name + "}"
        )

    entries = []
    for name, dimensions in model.open_inputs:
        shape = _present_shape(model, name)
        if dimensions is None:
            label = tr("Shape of {0}", name)
            entries.append(f"{name}:{field((name,), label, shape, True)}")
            continue
        parts = []
        for axis, dimension in enumerate(dimensions):
            if isinstance(dimension, int):
                parts.append(str(dimension))
            else:
                label = dimension or tr("{0}, dimension {1}", name, axis)
                parts.append(field(dimension or (name, axis), label, shape[axis : axis + 1]))
        entries.append(f"{name}:{','.join(parts)}")
    return ShapeForm(list(fields.values()), ";".join(entries)) if entries else None


def _present_shape(model: Model, name: str) -> tuple[int, ...]:
    root = model.root
    outputs = root.ops[root.places[name]].outputs if name in root.places else None
    return outputs[0].shape if outputs else ()

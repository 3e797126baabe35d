"""What an op in GE's own schema says about its memory."""

from collections.abc import Sequence
from typing import Any

from skviz.ge.model.dump import Slot, Storage
from skviz.ge.readers.attributes import Attributes

REFERENCE = b"reference"
OUTPUT_TYPES = b"_output_memory_type"
WORKSPACE_TYPES = (b"tvm_workspace_type", b"_workspace_type")
REUSES_INPUT = b"_output_reuse_input"
JOINS, SPLITS = b"_no_padding_continuous_input", b"_no_padding_continuous_output"
IN_PLACE = b"_output_inplace_ability"
NO_REUSE = b"no_reuse_mem_flag"
BATCH = b"_batch_label"
OF_VARIABLE = b"ref_var_src_var_name"
INPUT_NAMES = (b"_input_name_key", b"_input_name_value")
OUTPUT_NAMES = (b"_output_name_key", b"_output_name_value")

KEYS = (
    *(REFERENCE, OUTPUT_TYPES, *WORKSPACE_TYPES, REUSES_INPUT, JOINS, SPLITS),
    *(IN_PLACE, NO_REUSE, BATCH, OF_VARIABLE),
)
KEYS_FOR_REFERENCES = (*INPUT_NAMES, *OUTPUT_NAMES)
"""Every op has them, but only one with `REFERENCE` needs them."""

_ELSEWHERE = (17, 32768, 65536)
"""The second arena, and two memories on the chip."""
_NOTHING = Storage()
_PLAIN = Slot()


def storage_of(op: Any, attributes: Attributes, of_outputs: Sequence[Attributes]) -> Storage | None:
    joins = attributes.flag(REUSES_INPUT) and attributes.flag(JOINS)
    outputs = tuple(_outputs(op, attributes, of_outputs, joins))
    storage = Storage(
        outputs if any(slot != _PLAIN for slot in outputs) else (),
        _workspaces(op, attributes),
        joins_inputs=joins,
        forbids_reuse=attributes.flag(NO_REUSE),
        batch=attributes.text(BATCH),
    )
    return None if storage == _NOTHING else storage


def _outputs(
    op: Any, attributes: Attributes, of_outputs: Sequence[Attributes], joins: bool
) -> list[Slot]:
    offsets = dict(enumerate(op.output_i))
    types = dict(enumerate(attributes.numbers(OUTPUT_TYPES)))
    in_place = {pair[0]: pair[1] for pair in attributes.pairs(IN_PLACE)}
    aliases = _references(op, attributes) if attributes.flag(REFERENCE) else {}
    splits = attributes.flag(REUSES_INPUT) and attributes.flag(SPLITS)
    slots = []
    for slot, tensor in enumerate(op.output_desc):
        # A flag that came from working in place holds for the recorded order alone.
        if tensor.reuse_input and slot not in in_place:
            aliases[slot] = tensor.reuse_input_index
        alias = None if joins else 0 if splits else aliases.get(slot)
        is_elsewhere = types.get(slot) in _ELSEWHERE or OF_VARIABLE in of_outputs[slot]
        reserved = max(tensor.size, 0)
        slots.append(Slot(offsets.get(slot), reserved, alias, in_place.get(slot), is_elsewhere))
    return slots


def _references(op: Any, attributes: Attributes) -> dict[int, int]:
    """For each output that has an input's name, that input."""

    def slots(tensors: Sequence[Any], keys: tuple[bytes, bytes]) -> dict[bytes, int]:
        named = {tensor.name: slot for slot, tensor in enumerate(tensors) if tensor.name}
        listed = zip(attributes.strings(keys[0]), attributes.numbers(keys[1]), strict=False)
        return named | dict(listed)

    inputs, outputs = slots(op.input_desc, INPUT_NAMES), slots(op.output_desc, OUTPUT_NAMES)
    return {slot: inputs[name] for name, slot in outputs.items() if name in inputs}


def _workspaces(op: Any, attributes: Attributes) -> tuple[Slot, ...]:
    if not op.workspace_bytes:
        return ()
    offsets = dict(enumerate(op.workspace))
    elsewhere = {
        place
        for key in WORKSPACE_TYPES
        for place, kind in enumerate(attributes.numbers(key))
        if kind in _ELSEWHERE
    }
    return tuple(
        Slot(offsets.get(place), size, is_elsewhere=place in elsewhere)
        for place, size in enumerate(op.workspace_bytes)
        if size > 0
    )

"""What an op's attributes say about its memory, as GE prints them."""

from textwrap import indent

import pytest

from skviz.discovery import find_entry
from skviz.ge.model.dump import Slot, Storage


def block(field, *lines):
    return "\n".join([f"{field} {{", *(indent(line, "  ") for line in lines), "}"])


def attribute(key, value="b: true"):
    return block("attr", f'key: "{key}"', block("value", value))


def output(*lines):
    return block("output_desc", *lines, "dtype: DT_FLOAT", block("shape", "dim: 8"))


IN_PLACE = attribute(
    "_output_inplace_ability",
    block("list_list_int", block("list_list_i", "list_i: 0", "list_i: 1")),
)
REUSES = attribute("_output_reuse_input")
TAKES_INPUT = ("reuse_input: true", "reuse_input_index: 1")
NAMED_INPUTS = [block("input_desc", f'name: "{name}"') for name in ("value", "var")]


@pytest.mark.parametrize("is_on_one_line", [False, True])
@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ([output()], None),
        ([output(*TAKES_INPUT)], Storage((Slot(alias_of=1),))),
        ([IN_PLACE, output()], Storage((Slot(may_overwrite=1),))),
        ([IN_PLACE, output(*TAKES_INPUT)], Storage((Slot(may_overwrite=1),))),
        (
            [attribute("reference"), *NAMED_INPUTS, output('name: "var"'), output('name: "y"')],
            Storage((Slot(alias_of=1), Slot())),
        ),
        (
            [REUSES, attribute("_no_padding_continuous_input"), output(*TAKES_INPUT)],
            Storage(joins_inputs=True),
        ),
        (
            [REUSES, attribute("_no_padding_continuous_output"), output(), output()],
            Storage((Slot(alias_of=0), Slot(alias_of=0))),
        ),
        ([attribute("_no_padding_continuous_output"), output()], None),
        ([attribute("no_reuse_mem_flag"), output()], Storage(forbids_reuse=True)),
        ([attribute("_batch_label", 's: "Batch_1"'), output()], Storage(batch="Batch_1")),
        (
            [output(attribute("ref_var_src_var_name", 's: "w"'))],
            Storage((Slot(is_elsewhere=True),)),
        ),
    ],
)
def test_storage_is_read_from_attributes(tmp_path, fields, expected, is_on_one_line):
    text = block("graph", 'name: "g"', block("op", 'name: "x"', 'type: "Op"', *fields)) + "\n"
    path = tmp_path / "ge_proto_00001_Build.txt"
    path.write_text(" ".join(text.split()) if is_on_one_line else text)

    (op,) = find_entry(path).read().graphs[0].ops
    assert op.storage == expected
    assert {tensor.shape for tensor in op.outputs} == {(8,)}

"""`.om` files, written here in both layouts."""

import struct

import pytest

from skviz import ge
from skviz.export import FORMATS
from skviz.ge.readers import schema
from tests.export.unpacking import all_text

COMMAND = b"atc --model=/home/alice/secret.onnx --topo_sorting_mode=2 --framework=5"


def model_bytes(*, is_compressed):
    model = schema.new_model(schema.GE_BINARY, {0: "UNDEFINED", 1: "FLOAT"})
    graph = model.graph.add(name=b"main")
    for name, source, offset in ((b"x", None, 8704), (b"a", b"x", 0), (b"y", b"a", 13312)):
        op = graph.op.add(name=name, type=b"Relu" if source else b"Data", output_i=[offset])
        op.output_desc.add(dtype=1, layout=b"ND", size=4128).shape.dim.append(1024)
        op.input.append(source + b":0" if source else b"")
        op.input_desc.add()
    graph.op.add(name=b"out", type=b"NetOutput", input=[b"y:0"]).input_desc.add()
    graph.op[1].workspace.append(4608)
    graph.op[1].workspace_bytes.append(4000)
    if is_compressed:
        keys = [*(b"unused%d" % n for n in range(127)), b"memory_size", b"atc_cmdline"]
        model.attr.add(key=b"attr_name_enum").value.list.s.extend(keys)
        model.attr.add(key=b"attrs_use_string_value").value.list.b.extend([False] * 128 + [True])
        model.attr.add(key=b"attr_value_enum").value.list.s.extend([b"", COMMAND])
        model.attr.add(key=b"\0\1\2").value.i = 18_000
        model.attr.add(key=b"\0\2\2").value.i = 1
    else:
        model.attr.add(key=b"memory_size").value.i = 18_000
        model.attr.add(key=b"atc_cmdline").value.s = COMMAND
    return model.SerializeToString()


def om_bytes(*, is_new):
    weights, model = b"\xff" * 100, model_bytes(is_compressed=is_new)
    header = bytearray(b"IMOD".ljust(256, b"\0"))
    header[184] = is_new
    count, entry = ("<I4x", "<I4xQQ") if is_new else ("<I", "<III")
    table = struct.pack(entry, 1, 0, len(weights)) + struct.pack(entry, 0, len(weights), len(model))
    return bytes(header) + struct.pack(count, 2) + table + weights + model


@pytest.fixture(params=[False, True], ids=["old", "new"])
def om(request, tmp_path):
    (tmp_path / "model.om").write_bytes(om_bytes(is_new=request.param))
    return tmp_path / "model.om"


def test_it_gives_the_arena_and_the_flags(om):
    answer = ge.advise(ge.load(om))

    assert (answer.placement.arena_bytes, answer.placement.reusable_bytes) == (18_000, 8704)
    assert (answer.recorded_bytes, answer.model.recorded.sorting_mode) == (4608 + 4096, 2)


def test_it_is_known_by_its_content(om):
    assert ge.load(om.rename(om.with_name("renamed.bin"))).format == "om"


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.suffix)
def test_no_export_holds_the_command_line(skviz, tmp_path, form):
    (tmp_path / "model.om").write_bytes(om_bytes(is_new=True))

    skviz("export", tmp_path / "model.om", "-o", tmp_path / f"out{form.suffix}")

    assert "alice" not in all_text(tmp_path / f"out{form.suffix}")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: content[:100],
        lambda content: content[:262],
        lambda content: content[:-10],
        lambda content: content[:256] + bytes(byte ^ 0x5A for byte in content[256:]),
        lambda content: content[:-200] + b"\xff" * 200,
    ],
)
def test_a_damaged_or_encrypted_one_gets_one_line(skviz, om, spoil):
    om.write_bytes(spoil(om.read_bytes()))

    assert "damaged, cut short or encrypted" in skviz("topo", om).refusal

"""Small files of each kind that users have, through `skviz topo`."""

import shutil
from pathlib import Path

import pytest

from skviz.samples import sample_path

CASES = Path(__file__).parent / "cases"
MIB = 2**20


@pytest.fixture
def topo(skviz):
    return lambda name, *flags: skviz("topo", CASES / name, *flags, "--json").json


@pytest.mark.parametrize(
    ("name", "peak"),
    [
        ("reshape_alias.onnx", 4 * MIB + 512),
        ("local_function.onnx", 64 * MIB + 16384 + 1024),
        ("if_body.onnx", 8 * MIB + 1024),
        ("static_shape_reshape.onnx", 0),
        ("external_small.onnx", 0),
        ("ge_proto_00001_oo_level_O1.txt", 68 * MIB + 512),
        ("export.air", 4 * MIB + 512),
        ("dynamo_optimized_graph_1.txt", 4 * MIB + 512),
    ],
)
def test_every_size_is_known_and_the_peak_is_true(topo, name, peak):
    report = topo(name)

    assert (report["unknown_sizes"], report["best"]["peak_bytes"]) == (0, peak)


def test_a_captured_value_is_no_new_input(topo):
    assert topo("if_body.onnx")["resident_bytes"] == 4 * MIB + 1 + 4


def test_o1_makes_stable_rdfs_the_recorded_setting(topo):
    assert topo("ge_proto_00001_oo_level_O1.txt")["recorded"]["mode"] == "stable-rdfs"


def test_sparse_weights_are_read_with_a_note(topo):
    assert "importer ignores sparse weights" in " ".join(topo("sparse_initializer.onnx")["notes"])


def test_dynamic_inputs_are_asked_for(skviz, topo):
    assert topo("dynamic_batch.onnx")["best"] is None
    assert "--input-shape x:BATCH,1024" in skviz("topo", CASES / "dynamic_batch.onnx").out
    assert topo("dynamic_batch.onnx", "--input-shape", "x:8,1024")["unknown_sizes"] == 0


@pytest.mark.parametrize(
    ("name", "shape", "cause"),
    [
        ("dynamic_batch.onnx", "y:1,1024", "no input 'y'; its inputs are x"),
        ("dynamic_batch.onnx", "x:1", "has 2 dimensions, not 1"),
        ("dynamic_batch.onnx", "x:one,1024", "entries such as ids:1,128"),
        ("dynamic_batch.onnx", "x:1,2;x:1,2", "twice"),
        ("export.air", "arg0_1:1,1", "is for ONNX models"),
    ],
)
def test_a_wrong_input_shape_is_refused(skviz, name, shape, cause):
    assert cause in skviz("topo", CASES / name, "--input-shape", shape).refusal


def test_a_session_takes_other_input_shapes(skviz, tmp_path):
    session = tmp_path / "model.skviz"
    skviz("export", CASES / "dynamic_batch.onnx", "--input-shape", "x:1,1024", "-o", session)

    def resident(*flags):
        return skviz("topo", session, *flags, "--json").json["resident_bytes"]

    assert resident("--input-shape", "x:3,1024") - resident() == 2 * 2 * 4096


def test_a_missing_external_file_is_named(skviz, tmp_path):
    report = skviz("topo", shutil.copy(CASES / "external_small.onnx", tmp_path), "--json").json

    assert report["best"] is None
    assert "external_small.bin could not be read" in report["headline"]


def test_a_stage_before_shape_inference_says_so(topo):
    report = topo("ge_proto_00000_graph_1_PreRunBegin.txt")

    assert report["best"] is None
    assert report["headline"] == "Shapes are not inferred yet, so open a later stage."


def test_torchairs_pbtxt_points_to_its_txt(skviz):
    assert "TorchAir's .pbtxt; open its dynamo_*.txt" in (
        skviz("topo", CASES / "dynamo_optimized_graph_1.pbtxt").refusal
    )


def test_a_compiled_graph_leads_with_what_ge_allocated(skviz):
    report = skviz("topo", "--sample", "built", "--json").json

    assert report["placement"] == {"arena_bytes": 6_689_280, "reusable_bytes": 6_293_504}
    assert report["recorded_order"]["peak_bytes"] == 1_049_088 + 2 * 2_097_664
    assert skviz("topo", "--sample", "built").out.startswith(
        "GE allocated 6.7 MB, of which 395.8 kB is inputs and outputs, 5.2 MB live tensors, and"
    )


def test_on_several_streams_packing_cannot_be_told(skviz, tmp_path):
    text = sample_path("built").read_text().replace("    id: 3\n", "    id: 3\n    stream_id: 1\n")
    (tmp_path / "built.txt").write_text(text)

    out = " ".join(skviz("topo", tmp_path).out.split())

    assert "and 6.3 MB reusable. The estimate does not hold, since this graph runs on 2" in out


def test_a_folder_of_stages_opens_on_the_last_as_ge_proto(skviz, tmp_path):
    for name in (
        "00002_graph_1_PreRunBegin",
        "00009_graph_1_AfterBuildModel",
        "00010_graph_1_Build",
    ):
        shutil.copy(sample_path("cycle"), tmp_path / f"ge_proto_{name}.txt")
        (tmp_path / f"ge_onnx_{name}.pbtxt").write_text("")

    def opened(*choice):
        return skviz("topo", tmp_path, *choice, "--json").json["file"]

    assert opened() == opened("--choose", "Build") == "ge_proto_00010_graph_1_Build.txt"
    assert opened("--choose", "PreRun") == "ge_proto_00002_graph_1_PreRunBegin.txt"
    assert skviz("compare", tmp_path, "--choose", "PreRun", "--choose", "Build").status == 0

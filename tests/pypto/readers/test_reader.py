import contextlib
import re
import zipfile

import msgspec
import pytest
from hypothesis import given, settings

from skviz import SkvizError
from skviz.discovery import find_entries
from skviz.inputs.sources import open_source
from skviz.pypto import Program, kernel_symbols, load, placements, schedule
from skviz.pypto.engine import ENGINE
from skviz.pypto.readers.programs import shareable_path
from skviz.pypto.reports.json_data import kernel_json, schedule_json
from skviz.samples import sample_path
from skviz.views.pypto import VIEW
from tests import packing
from tests.pypto.builder import L1, Leaf, add_of_exp, document_of, read, saved
from tests.pypto.strategies import damaged

SOFTMAX = sample_path("softmax")


def test_a_program_survives_a_round_trip_through_json():
    program = load(sample_path("matmul"))
    assert msgspec.json.decode(msgspec.json.encode(program), type=Program) == program


def test_in_an_output_folder_the_program_hides_the_dumps_of_its_passes(tmp_path):
    (tmp_path / "Pass_36").mkdir()
    saved(tmp_path / "Pass_36", add_of_exp("stage_leaf"), name="After_LEAF.json")
    saved(tmp_path, add_of_exp("final_leaf"))

    assert load(tmp_path).leaves[0].name == "final_leaf"
    assert load(tmp_path / "Pass_36").leaves[0].name == "stage_leaf"


def test_a_program_hides_neither_its_copy_nor_dumps_elsewhere(tmp_path):
    names = ["a/program (1).json", "a/program.json", "b/mine.json"]
    packing.saved(tmp_path, dict.fromkeys(names, SOFTMAX.read_bytes()))

    assert [entry.label for entry in find_entries(tmp_path)] == names


def test_an_archive_of_two_output_folders_needs_a_choice(tmp_path):
    path = tmp_path / "output.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(SOFTMAX, "output_1/program.json")
        archive.write(sample_path("matmul"), "output_2/program.json")

    assert load(path, choose="output_1") == load(SOFTMAX)
    with pytest.raises(SkvizError, match="holds 2 dumps"):
        load(path)


def test_the_oldest_layout_has_dotted_keys_bare_casts_and_no_graph_type():
    leaf = Leaf()
    tile = leaf.load(L1)
    del leaf.json["graphtype"]
    leaf.json["outcasts"] = [tile]
    leaf.json["tensors"][1]["mem.type"] = leaf.json["tensors"][1].pop("mem_type")

    (function,) = read(document_of(leaf)).leaves

    assert (function.tensors[1].memory, function.outcasts) == (L1, (tile,))


def test_addresses_by_subgraph_are_read_for_the_leafs_own():
    leaf = Leaf()
    leaf.op("VEC_DUP", [], [leaf.tile(mem_range={"0": [0, 64], "3": [64, 128]})], subgraphid=3)
    assert leaf.function.tensors[0].addresses == (64, 128)


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("/home/li/k.py", "k.py"),
        ("/data/li/project/k.py", "k.py"),
        ("C:\\Users\\li\\k.py", "k.py"),
        ("~li/k.py", "k.py"),
        ("../li/k.py", "k.py"),
        ("/home/li/env/lib/site-packages/pypto/operator.py", "pypto/operator.py"),
        ("a/b/c/k.py", "b/c/k.py"),
        ("", ""),
    ],
)
def test_a_source_path_keeps_nothing_that_could_name_a_user(path, kept):
    leaf = Leaf()
    leaf.op("VEC_DUP", [], [leaf.tile()], file=path)
    assert leaf.function.operations[0].file == shareable_path(path) == kept


@pytest.fixture
def one_damaged_leaf(tmp_path):
    damaged_leaf = Leaf()
    damaged_leaf.apply("EXP", 77)
    return saved(tmp_path, damaged_leaf, add_of_exp("sound"))


@pytest.mark.parametrize("command", ["tiles", "symbols"])
def test_a_missing_operand_is_refused_with_the_files_name(skviz, one_damaged_leaf, command):
    assert re.search(
        r"program\.json: .*missing from `tensors`", skviz(command, one_damaged_leaf).refusal
    )


def test_the_app_still_shows_the_other_leaves(one_damaged_leaf):
    program = load(one_damaged_leaf)
    catalogue = VIEW.prepare(program)
    damaged_run = VIEW.run(catalogue, {"function": program.leaves[0].name})

    assert "1 other leaf has no estimate" in VIEW.run(catalogue, {}).answer()
    assert "tensor 77 is missing" in damaged_run.answer()


@settings(max_examples=200)
@given(damaged(SOFTMAX.read_text()))
def test_damage_gives_a_result_or_a_refusal(document):
    with contextlib.suppress(SkvizError):
        for leaf in read(document).functions:
            assert all(placement.used >= 0 for placement in placements(leaf))
            msgspec.json.encode(kernel_json(kernel_symbols(leaf)))
            msgspec.json.encode(schedule_json(leaf, schedule(leaf, back_pressure=True)))


def test_addresses_by_subgraph_are_found_when_an_inserted_op_comes_first():
    leaf = Leaf()
    tile = leaf.tile(mem_range={"0": [0, 64], "3": [64, 128]})
    leaf.op("UB_ALLOC", [], [tile], subgraphid=-1)
    leaf.op("VEC_DUP", [], [tile], subgraphid=3)
    program = read(document_of(leaf))

    assert placements(program.leaves[0])[0].top == 128
    assert ENGINE.as_format_1(program).leaves[0].tensors[0].addresses is None


LABEL = {"label": "gate", "filename": "/home/li/secret/k.py", "lineno": 20}


@pytest.mark.parametrize(
    ("written", "shown"),
    [(LABEL, "gate"), ("gate", "gate"), (["up", "", LABEL], "up, gate"), (None, ""), (7, "")],
)
def test_a_label_is_read_in_every_form_and_without_its_path(written, shown):
    leaf = Leaf()
    leaf.op("VEC_DUP", [], [leaf.tile()], semantic_label=written)

    assert leaf.function.operations[0].label == shown
    assert b"secret" not in msgspec.json.encode(leaf.function)


@pytest.mark.parametrize("odd", [None, True, 1.5, "x", [], [[1], 2], {"label": {}}, 2**70])
def test_a_field_that_is_only_shown_never_refuses_a_file(odd):
    leaf = add_of_exp()
    cycles = leaf.schedule().program_order.timeline.total_cycles
    shown = {
        "operations": ("file", "line", "semantic_label", "subgraphid"),
        "tensors": ("mem_range", "life_range", "mem_id"),
        "rawtensors": ("symbol",),
    }
    leaf.json |= {"rawname": odd, "hash": odd}
    for table, fields in shown.items():
        for row in leaf.json[table]:
            row |= dict.fromkeys(fields, odd)

    assert leaf.schedule().program_order.timeline.total_cycles == cycles


@pytest.mark.parametrize("command", ["tiles", "symbols"])
def test_a_leaf_is_chosen_by_its_hash(skviz, tmp_path, command):
    wanted = add_of_exp("wanted_leaf1_5")
    wanted.json["hash"] = "16787801517571374531"
    path = saved(tmp_path, add_of_exp(), wanted)

    report = skviz(command, path, "--function", "16787801517571374531", "--json").json

    assert [function["name"] for function in report["functions"]] == ["wanted_leaf1_5"]


def saved_kernel(folder, name):
    kernel = Leaf(f"TENSOR_{name}_2")
    kernel.json |= {"rawname": f"TENSOR_{name}", "functype": 2, "graphtype": 0}
    folder.mkdir()
    return saved(folder, add_of_exp(f"{name}_leaf0_4"), kernel)


def test_a_program_is_called_after_its_kernel(tmp_path):
    saved_kernel(tmp_path / "output_1", "rms_norm")
    packing.saved(tmp_path, {"output_2/program.json": b'{"functions": ['})

    files = open_source(tmp_path, lambda name: True).candidates

    assert list(map(ENGINE.caption, files)) == ["rms_norm", ""]


def test_several_programs_are_offered_and_chosen_by_kernel_name(skviz, tmp_path):
    saved_kernel(tmp_path / "output_1", "rms_norm")
    saved_kernel(tmp_path / "output_2", "rms_norm_fused")

    assert "rms_norm_fused (output_2/program.json)" in skviz("tiles", tmp_path).refusal
    assert load(tmp_path, choose="rms_norm").leaves[0].name == "rms_norm_leaf0_4"
    assert load(tmp_path, choose="fused").leaves[0].name == "rms_norm_fused_leaf0_4"

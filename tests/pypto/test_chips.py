import pytest

from skviz import pypto
from skviz.pypto.model.chips import A2A3, choose_chip
from skviz.pypto.model.oversize import find_oversize
from tests.pypto.builder import DDR, L0C, L1, UB, Leaf, add_of_exp, document_of, read, saved

KIB = 1024
L0AMX = 21


def placing(memory, kib, opcode="VEC_DUP"):
    leaf = Leaf("wide_leaf1_5")
    leaf.op(opcode, [], [leaf.tile(memory, mem_range=[0, kib * KIB])])
    return leaf


@pytest.mark.parametrize(
    ("leaf", "chip"),
    [
        (placing(UB, 192), "A2A3"),
        (placing(UB, 224), "A5"),
        (placing(L0C, 256), "A5"),
        (placing(L0AMX, 1), "A5"),
        (placing(UB, 1, "L0C_COPY_UB"), "A5"),
        (placing(L1, 600), "KirinX90"),
    ],
)
def test_a_finished_program_fits_its_own_chip(leaf, chip):
    program = read(document_of(add_of_exp(), leaf))

    assert choose_chip(program).chip.name == chip
    assert all(placement.fits for placement in pypto.placements(program.leaves[1]))


def test_a_named_chip_overrides_the_evidence(skviz, tmp_path):
    path = saved(tmp_path, placing(UB, 224))

    assert "not fit" not in skviz("tiles", path).out
    assert "does not fit on A2A3: UB reaches 224" in skviz("tiles", path, "--chip", "a2a3").out


def unplaced(rows, inputs=1):
    """Each row is 1 KiB."""
    leaf = Leaf()
    tiles = [leaf.load(shape=(rows, 256), mem_range=[0, 0]) for _ in range(inputs)]
    leaf.op("ADD", tiles, [leaf.tile(DDR)], file="/home/li/k.py", line=7)
    return leaf


def test_the_tiles_of_one_op_must_fit_together():
    found = find_oversize(unplaced(100, inputs=2).function, A2A3)

    assert (found.tiles, found.bytes, found.source) == ((2, 4), 200 * KIB, "k.py:7")
    assert find_oversize(unplaced(96, inputs=2).function, A2A3) is None


def test_a_failed_compilation_opens_on_its_last_leaf_dump_and_names_the_tile(skviz, tmp_path):
    stages = {"After_009_Early": 1, "After_030_AddAlloc": 2, "Before_031_OoOSchedule": 256}
    for stage, rows in stages.items():
        folder = tmp_path / f"Pass_{stage.partition('_')[2][1:]}"
        folder.mkdir()
        saved(folder, unplaced(rows), name=f"{stage}_TENSOR_k_5_LEAF_program_id_00_42.json")
        saved(folder, Leaf("whole"), name=f"{stage}_TENSOR_k_5.json")

    assert "tile 2 needs 256 KiB of a 192 KiB UB, at k.py:7" in " ".join(
        skviz("tiles", tmp_path).out.split()
    )
    assert skviz("tiles", tmp_path, "--json").json["functions"][0]["fits"] is False


def test_an_estimate_names_the_release_whose_model_it_is(skviz):
    assert "PyPTO 0.2.0" in skviz("tiles", "--sample", "softmax").out.splitlines()[0]


@pytest.mark.parametrize(("storages", "fits"), [((1, 1), True), ((1, 2), False)])
def test_an_output_counts_unless_it_takes_the_storage_of_an_input(storages, fits):
    leaf = Leaf()
    source, result = (leaf.tile(shape=(100, 256), mem_id=each) for each in storages)
    leaf.op("UB_ALLOC", [], [source])
    leaf.op("EXP", [source], [result])
    assert (find_oversize(leaf.function, A2A3) is None) is fits

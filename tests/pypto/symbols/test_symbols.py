import pytest

from skviz.pypto.symbols.expression import spell
from skviz.pypto.symbols.kernel import Failure
from tests.pypto.builder import DDR, FP16, L0A, L1, Leaf, add_of_exp

CUBE = (2, 16, 64)


def load_exp_store():
    leaf = Leaf()
    leaf.store(leaf.apply("EXP", leaf.load()))
    return leaf


def names(things):
    return [thing.name for thing in things]


def symbols_of(kernel, position):
    return [operand.symbol for operand in kernel.ops[position].operands]


def test_every_operand_spends_a_number_so_gaps_are_reuses():
    kernel = load_exp_store().kernel()
    assert names(kernel.tile_tensors) == ["ubTensor_0", "gmTensor_1", "ubTensor_2", "gmTensor_4"]
    assert symbols_of(kernel, 1) == ["ubTensor_2", "ubTensor_0"]
    assert kernel.caveats == ()


def test_declarations_of_a_dynamic_kernel():
    kernel = load_exp_store().kernel()
    assert kernel.buffers[1].declarations == (
        "float *UB_S4096_E8192_T = (float *)get_imm(0x1000); // size: 0x1000",
    )
    assert kernel.usings[0].declaration == (
        "using UBTileTensorFP32Dim2_0 = TileTensor<float, LocalLayout2Dim<16, 64>, Hardware::UB>;"
    )
    assert kernel.tile_tensors[0].declaration == (
        "UBTileTensorFP32Dim2_0 ubTensor_0((uint64_t)UB_S0_E4096_T, (Shape2Dim(16, 64)));"
    )
    assert kernel.tile_tensors[1].declaration is None


def test_the_main_block_has_its_extents_in_the_type():
    kernel = load_exp_store().kernel(main_block=True)
    assert "StaticLayout2Dim<16, 64, 16, 64>" in kernel.usings[0].declaration
    assert kernel.tile_tensors[0].declaration.endswith("ubTensor_0((uint64_t)UB_S0_E4096_T);")


def test_tensors_with_one_view_of_one_buffer_share_a_symbol():
    leaf = Leaf()
    loaded = leaf.load()
    in_place = leaf.apply("EXP", loaded, mem_range=[0, 4096])
    assert leaf.kernel().tile_tensors[0].tensors == (loaded, in_place)


def test_a_buffer_keeps_the_type_of_its_first_tensor_and_knows_its_overlaps():
    leaf = Leaf()
    loaded = leaf.load()
    leaf.apply("CAST", loaded, datatype=FP16, mem_range=[0, 4096])
    leaf.apply("EXP", loaded, mem_range=[4095, 5000])
    leaf.apply("EXP", loaded, mem_range=[5000, 6000])

    first, second, third = leaf.kernel().buffers

    assert first.declarations[0].startswith("float *")
    assert (first.overlaps, second.overlaps, third.overlaps) == ((second.name,), (first.name,), ())


def test_an_op_that_takes_pointers_adds_a_declaration_and_gets_no_symbols():
    leaf = Leaf()
    leaf.apply("ROWMAX", leaf.load())
    kernel = leaf.kernel()
    assert kernel.buffers[0].declarations[0].startswith("float __ubuf__ *UB_S0_E4096 =")
    assert symbols_of(kernel, 1) == [None, None]


@pytest.mark.parametrize(("rules", "printed"), [("2026.08", False), ("0.2.0", True)])
def test_an_offset_in_l1_is_printed_only_by_the_release(rules, printed):
    leaf = Leaf()
    leaf.load(L1, offset=[2, 3])
    declaration = leaf.kernel(rules=rules).tile_tensors[0].declaration
    assert ("((float *)L1_S0_E4096_T + 131)" in declaration) is printed


def test_a_move_out_of_l1_drops_the_offset_and_so_gets_a_twin_symbol():
    leaf = Leaf()
    leaf.op("L1_TO_L0A", [leaf.load(L1)], [leaf.tile(L0A)], attr=[])
    assert symbols_of(leaf.kernel(), 1) == ["l0aTensor_2", "l1Tensor_3"]


def test_folding_merges_the_last_two_dimensions():
    leaf = Leaf()
    tile = leaf.tile(dynvalidshape=[[1, "sym_a"], [0, 64]], offset=[1, 2])
    leaf.op("VEC_DUP", [], [tile], op_attr={"op_attr_output_combine_axis": [True]})
    view = leaf.kernel().tile_tensors[0].view
    assert (view.raw, view.extents, view.offset) == ((1, 1024), (1, "(64 * sym_a)"), (0, 66))


def test_a_gm_operand_that_may_equal_an_earlier_one_is_undetermined():
    leaf = Leaf()
    spill = leaf.tile(DDR)
    leaf.op("COPY_OUT", [leaf.apply("VEC_DUP")], [spill])
    leaf.apply("COPY_IN", spill)
    kernel = leaf.kernel()
    assert kernel.ops[2].operands[1].undetermined
    assert kernel.caveats == ("gm_sharing_unknown",)


def test_the_release_declares_parameters_and_shares_spills():
    leaf = Leaf()
    leaf.load()
    leaf.json["operations"][0]["attr"] = [0, 0, 2, 2, 2, 2, 3, 2, 4, 2, 5]
    spill = leaf.tile(DDR, rawtensor=1056964608)
    leaf.json["rawtensors"][-1] |= {"rawmagic": 1056964608, "datatype": FP16, "ori_rawshape": []}
    copy = {"attr": [0, 0, 2, 1, [0, 0], 1, [0, 0], 1, [0, 16], 1, [0, 64]]}
    leaf.op("COPY_OUT", [2], [spill], op_attr={"workspace_base_offset": 32}, **copy)
    leaf.op("COPY_IN", [spill], [leaf.tile()], op_attr={"workspace_base_offset": 32}, **copy)

    kernel = leaf.kernel()
    _, parameter, spilled, _ = kernel.tile_tensors

    assert (kernel.rules, kernel.caveats) == ("0.2.0", ("numbers_relative",))
    assert "(__gm__ float*)GET_PARAM_ADDR(param, 0, 1)" in parameter.declaration
    assert "(__gm__ float*)((__gm__ uint8_t*)GMStackBase + 32)" in spilled.declaration
    assert "Shape2Dim(16, 64), Stride2Dim(64, 1)" in spilled.declaration
    assert symbols_of(kernel, 2)[1] == spilled.name


def test_each_variant_reads_its_own_loop_marks():
    leaf = Leaf()
    leaf.op("EXP", [leaf.load(shape=CUBE)], [leaf.tile(shape=CUBE)], op_attr={"DYN_LOOP_AXES": "x"})
    in_loop = ["ubTensor_2_low2DimInLoop", "ubTensor_0_low2DimInLoop"]
    assert names(leaf.kernel().tile_tensors)[3:] == in_loop
    assert names(leaf.kernel(main_block=True).tile_tensors)[3:] == []


def test_a_dump_from_before_loops_are_marked_or_without_tokens_has_caveats():
    leaf = Leaf()
    leaf.apply("EXP", leaf.load(shape=CUBE), shape=CUBE)
    del leaf.json["operations"][0]["itokens"]
    assert leaf.kernel().caveats == ("loop_marks_absent", "revision_uncertain")


def test_text_that_is_not_cpp_is_kept_and_flagged():
    leaf = Leaf()
    leaf.load(dynvalidshape=[[2, 14, 0, 1, 0, 2], [2, 19, 0, 1, 0, 2, 0, 3]])
    assert leaf.kernel().oddities == ("not_cpp", "expression_cut")


@pytest.mark.parametrize(
    ("code", "tile"),
    [
        ("SYMBOL_NOT_FOUND", {"need_alloc": False}),
        ("OPERAND_TYPE_UNSUPPORTED", {"memory": 13}),
        ("TENSOR_DIM_EXCEEDED", {"shape": (1,) * 7}),
        ("BAD_EXPRESSION", {"dynvalidshape": [[2, 3, 0, 1]]}),
    ],
)
def test_the_generator_stops_at_an_operand_that_it_cannot_name(code, tile):
    leaf = add_of_exp()
    leaf.apply("EXP", 2, **tile)
    assert leaf.kernel().error == Failure(code, 10006)


def test_one_tensor_folded_on_one_side_only_is_a_conflict_except_in_the_release():
    leaf = Leaf()
    tile = leaf.load()
    op = leaf.op("EXP", [tile], [tile], op_attr={"op_attr_input_combine_axis": [True]})
    assert leaf.kernel().error == Failure("TENSOR_MAGIC_CONFLICT", op)
    assert leaf.kernel(rules="0.2.0").error is None


def test_a_dump_from_before_allocation_has_no_names():
    leaf = Leaf()
    leaf.load(need_alloc=False)
    assert leaf.kernel().error == Failure("NOT_ALLOCATED")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ((0, 2**64 - 1), -1),
        ((2, 1, 1, "ARG_n"), "(-ARG_n)"),
        ((2, 16, 2, 1, "RUNTIME_F", 0, 1), "(RUNTIME_F(1))"),
        ((2, 16, 3, 1, "f", 0, 1, 0, 2), "(((Call3EntryType)VALUE_f)(1, 2))"),
        ((2, 17, 3, 0, 1, 0, 2, 0, 3), "(RUNTIME_Min(1, RUNTIME_Min(2, 3)))"),
    ],
)
def test_expressions_are_spelled_not_evaluated(expression, text):
    assert spell(expression) == (text, True)


def test_a_deeply_nested_expression_needs_no_recursion():
    assert spell((2, 2) * 3000 + (0, 1))[0] == "(!" * 3000 + "1" + ")" * 3000

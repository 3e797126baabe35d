from skviz.pypto import placements
from skviz.pypto.model.placement import fullest
from tests.pypto.builder import L0C, L1, Leaf, overfull


def placed(leaf, addresses, lifetime, storage):
    return leaf.apply("VEC_DUP", mem_range=addresses, life_range=lifetime, mem_id=storage)


def test_tiles_that_share_storage_are_one_block_with_its_owners_lifetime():
    leaf = Leaf()
    borrower = placed(leaf, [0, 64], [-1, -1], storage=9)
    owner = placed(leaf, [0, 64], [5, 20], storage=9)

    (block,) = placements(leaf.function)[0].blocks

    assert (block.born, block.dies, block.tensors) == (5, 20, (owner, borrower))


def test_use_is_the_most_that_is_live_at_once():
    leaf = Leaf()
    placed(leaf, [0, 64], [0, 10], storage=1)
    placed(leaf, [64, 96], [0, 20], storage=2)
    placed(leaf, [96, 112], [10, 20], storage=3)

    (ub,) = placements(leaf.function)

    assert (ub.used, ub.top, ub.has_lifetimes) == (96, 112, True)


def test_without_lifetimes_a_block_lasts_from_its_first_op_to_its_last():
    (ub,) = placements(overfull().function)
    assert [(block.born, block.dies) for block in ub.blocks] == [(0, 3), (1, 3), (2, 4)]
    assert not ub.has_lifetimes
    assert not ub.fits


def test_l0c_is_held_to_the_hardwares_capacity_not_the_models():
    leaf = Leaf()
    leaf.load(L1, (256, 256))
    leaf.load(L0C, (256, 256))
    worst = fullest(placements(leaf.function, "A2A3"))
    assert (worst.memory.name, worst.fits) == ("L0C", False)


def test_tiles_without_addresses_have_no_placement():
    leaf = Leaf()
    leaf.load(mem_range=[0, 0])
    assert placements(leaf.function) == []

"""What cannot fit on chip under any placement. The compiler stops there, and places nothing."""

from collections import defaultdict
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from skviz.pypto.model.chips import Chip
from skviz.pypto.model.hardware import ELEMENT_BYTES, Memory, memory_of
from skviz.pypto.model.opcodes import is_dropped
from skviz.pypto.model.program import Function, Operation

_HALF_BYTE_TYPES = {0, 9, 22, 23}
"""The cost model counts a whole byte for each."""


class Oversize(NamedTuple):
    """One tile, or the tiles that one op needs at once."""

    memory: Memory
    tiles: tuple[int, ...]
    bytes: int
    op: Operation
    source: str
    """The op's source line or, if the compiler inserted it, that of the next to use the tile."""


def find_oversize(leaf: Function, chip: Chip) -> Oversize | None:
    """The first tile that is too large or, failing that, the first op."""
    found = list(_oversizes(leaf, chip))
    return min(found, key=lambda each: len(each.tiles) > 1, default=None)


def _oversizes(leaf: Function, chip: Chip) -> Iterator[Oversize]:
    tensors = {tensor.magic: tensor for tensor in leaf.tensors}
    datatypes = {raw.magic: raw.datatype for raw in leaf.raw_tensors}
    ops = [op for op in leaf.operations if not is_dropped(op.opcode)]
    # An output may take an input's storage, which is settled only once there are ALLOC ops.
    sharing_is_known = any("ALLOC" in op.opcode for op in leaf.operations)
    sides = [(op, op.inputs + op.outputs) for op in ops]
    if not sharing_is_known:
        sides = [(op, side) for op in ops for side in (op.inputs, op.outputs)]
    for op, operands in sides:
        needs: dict[Memory, dict[int | None, tuple[int, int]]] = defaultdict(dict)
        for tensor in filter(None, map(tensors.get, operands)):
            stores = needs[memory_of(tensor.memory)]
            need = _bytes(tensor.shape, datatypes.get(tensor.raw, -1)), tensor.magic
            store = tensor.raw if tensor.storage in (None, -1) else tensor.storage
            stores[store] = max(need, stores.get(store, need))
        for memory, stores in needs.items():
            sized = chip.sized(memory)
            if sized.capacity and sum(size for size, _ in stores.values()) > sized.capacity:
                alone = [need for need in stores.values() if need[0] > sized.capacity]
                sizes, tiles = zip(*(alone[:1] or stores.values()), strict=True)
                yield Oversize(sized, tiles, sum(sizes), op, op.source or _source(ops, tiles[0]))


def _bytes(shape: tuple[int, ...], datatype: int) -> int:
    """At least so many: a dynamic dimension counts as 1."""
    size = prod(max(each, 1) for each in shape) * ELEMENT_BYTES.get(datatype, 0)
    return size // 2 if datatype in _HALF_BYTE_TYPES else size


def _source(ops: list[Operation], tile: int) -> str:
    return next((op.source for op in ops if op.source and tile in op.inputs + op.outputs), "")

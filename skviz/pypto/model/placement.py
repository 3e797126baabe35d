"""Where the compiler put each tile on chip. Only this record says whether a leaf fits."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from skviz.pypto.model.chips import chip_named, infer_chip
from skviz.pypto.model.hardware import MEMORIES, Memory, memory_of
from skviz.pypto.model.program import Function, Tensor


@dataclass(frozen=True)
class Block:
    """One allocation: bytes `start` to `end`, from `born` to `dies`, and the tensors in it."""

    start: int
    end: int
    born: int
    dies: int
    tensors: tuple[int, ...]


@dataclass(frozen=True)
class Placement:
    """The blocks of one memory."""

    memory: Memory
    blocks: tuple[Block, ...]
    has_lifetimes: bool
    """Whether times are on the compiler's own clock. If not, they are positions in the op list."""

    @property
    def top(self) -> int:
        return max(block.end for block in self.blocks)

    @cached_property
    def used(self) -> int:
        """The most bytes that are live at once or, without lifetimes, the highest address."""
        if not self.has_lifetimes:
            return self.top
        changes = [(block.born, block.end - block.start) for block in self.blocks]
        changes += [(block.dies, block.start - block.end) for block in self.blocks]
        return min(self.top, max(accumulate(change for _, change in sorted(changes))))

    @property
    def share(self) -> float:
        """`used` as a part of the capacity, or 0 where that is not known."""
        return self.used / self.memory.capacity if self.memory.capacity else 0

    @property
    def reach(self) -> int:
        """The bytes to set against the capacity: for an overflow, the highest address."""
        return self.used if self.fits else self.top

    @property
    def reach_share(self) -> float:
        """`reach` as a part of the capacity: over 1 for an overflow."""
        return self.reach / self.memory.capacity if self.memory.capacity else 0

    @property
    def fits(self) -> bool:
        return self.memory.capacity is None or self.top <= self.memory.capacity


def placements(function: Function, chip: str | None = None) -> list[Placement]:
    """One for each on-chip memory in use. There are none before the compiler has placed tiles.

    The capacities are those of `chip` or, without one, of the chip that the function suggests.
    """
    sized = (chip_named(chip) if chip else infer_chip([function])).sized
    uses: dict[int, list[int]] = defaultdict(list)
    for position, op in enumerate(function.operations):
        for magic in op.inputs + op.outputs:
            uses[magic].append(position)
    placed: dict[Memory, list[Tensor]] = defaultdict(list)
    for tensor in function.tensors:
        if tensor.addresses and 0 <= tensor.addresses[0] < tensor.addresses[1]:
            placed[memory_of(tensor.memory)].append(tensor)
    on_chip = (memory for memory in MEMORIES.values() if memory.on_chip)
    found = (_placement(sized(memory), placed[memory], uses) for memory in on_chip)
    return [placement for placement in found if placement.blocks]


def fullest(found: list[Placement]) -> Placement | None:
    """A memory that overflows if there is one, and otherwise that with the least room."""
    return max(found, key=lambda placement: (not placement.fits, placement.share), default=None)


def _placement(memory: Memory, tensors: list[Tensor], uses: dict[int, list[int]]) -> Placement:
    sharing: dict[object, list[Tensor]] = defaultdict(list)
    for tensor in tensors:
        sharing[tensor.addresses if tensor.storage is None else tensor.storage].append(tensor)
    groups = [group for group in sharing.values() if any(t.magic in uses for t in group)]
    has_lifetimes = all(any(map(_owns, group)) for group in groups)
    blocks = []
    for group in groups:
        group.sort(key=_owns, reverse=True)
        ranges = [tensor.addresses for tensor in group if tensor.addresses]
        positions = [position for tensor in group for position in uses.get(tensor.magic, ())]
        recorded = group[0].lifetime if has_lifetimes else None
        born, dies = recorded or (min(positions), max(positions) + 1)
        start, end = min(start for start, _ in ranges), max(end for _, end in ranges)
        blocks.append(Block(start, end, born, dies, tuple(tensor.magic for tensor in group)))
    return Placement(memory, tuple(blocks), has_lifetimes)


def _owns(tensor: Tensor) -> bool:
    return tensor.lifetime is not None and tensor.lifetime[0] < tensor.lifetime[1]

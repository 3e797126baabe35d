"""The chips' on-chip memories, and which chip a program is for.

No field of a dump names the chip. But the compiler refuses a leaf that does not fit, so what a
program has placed fits its own chip.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from skviz.errors import UsageError
from skviz.pypto.model.hardware import KIB, Memory, memory_of
from skviz.pypto.model.program import Function, Program
from skviz.text import tr


@dataclass(frozen=True, eq=False)
class Chip:
    name: str
    kibs: Mapping[str, int]

    def sized(self, memory: Memory) -> Memory:
        """The memory with its capacity on this chip."""
        size = self.kibs.get(memory.name)
        return replace(memory, capacity=size and size * KIB)


def _chip(name: str, *kibs: int) -> Chip:
    return Chip(name, dict(zip(("UB", "L1", "L0A", "L0B", "L0C", "BT"), kibs, strict=True)))


A2A3 = _chip("A2A3", 192, 512, 64, 64, 128, 1)
A5 = _chip("A5", 248, 512, 64, 64, 256, 4)
KIRIN_X90 = _chip("KirinX90", 128, 1024, 64, 64, 128, 1)
KIRIN_9030 = _chip("Kirin9030", 128, 512, 32, 32, 64, 1)
CHIPS = {chip.name: chip for chip in (A2A3, A5, KIRIN_X90, KIRIN_9030)}
"""The likeliest first."""

_A5_MEMORIES = {"L0AMX", "L0BMX"}
_MOVES_THAT_A2A3_LACKS = ("L0C_COPY_UB", "UB_COPY_L1", "L1_COPY_UB")


class ChosenChip(NamedTuple):
    chip: Chip
    basis: Literal["named", "inferred", "assumed"]


def choose_chip(program: Program, name: str | None = None) -> ChosenChip:
    if name is not None:
        return ChosenChip(chip_named(name), "named")
    is_split = program.run is not None and program.run.splits_mixed_leaves
    chip = A5 if is_split else infer_chip(program.leaves)
    return ChosenChip(chip, "assumed" if chip is A2A3 else "inferred")


def chip_named(name: str) -> Chip:
    if name not in CHIPS:
        raise UsageError(tr("unknown chip {0}: choose one of {1}", repr(name), ", ".join(CHIPS)))
    return CHIPS[name]


def infer_chip(leaves: Sequence[Function]) -> Chip:
    """The likeliest of the chips that contradict the least of what the leaves do."""
    tops: dict[str, int] = {}
    for tensor in (tensor for leaf in leaves for tensor in leaf.tensors):
        name = memory_of(tensor.memory).name
        tops[name] = max(tops.get(name, 0), tensor.addresses[1] if tensor.addresses else 0)
    if not _A5_MEMORIES.isdisjoint(tops):
        return A5
    opcodes = {op.opcode for leaf in leaves for op in leaf.operations}
    moves_directly = any(opcode.startswith(_MOVES_THAT_A2A3_LACKS) for opcode in opcodes)

    def contradictions(chip: Chip) -> int:
        too_small = sum(tops.get(name, 0) > size * KIB for name, size in chip.kibs.items())
        return too_small + (moves_directly and chip is A2A3)

    return min(CHIPS.values(), key=contradictions)

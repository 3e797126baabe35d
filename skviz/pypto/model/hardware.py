"""An AI core as the cost model sees it: pipes, memories and element types."""

from dataclasses import dataclass
from enum import IntEnum


class Pipe(IntEnum):
    """Works on one item at a time. Items due at one cycle retire in this order."""

    TILE_ALLOC = 0
    VECTOR_BMU = 1
    CUBE_BMU_L1 = 2
    CUBE_BMU_L0A = 3
    CUBE_BMU_L0B = 4
    CUBE_BMU_L0C = 5
    MTE_IN = 6
    MTE1 = 7
    VECTOR_ALU = 8
    CUBE = 9
    MTE_OUT = 10
    PIPE_S = 11
    SIM_CALL = 12
    PIPE_FIX = 13

    @property
    def hardware(self) -> str:
        """What users call it: the hardware pipe, or the memory that it hands out."""
        return _HARDWARE_NAMES[self]


_HARDWARE_NAMES = {
    Pipe.TILE_ALLOC: "DDR",
    Pipe.VECTOR_BMU: "UB",
    Pipe.CUBE_BMU_L1: "L1",
    Pipe.CUBE_BMU_L0A: "L0A",
    Pipe.CUBE_BMU_L0B: "L0B",
    Pipe.CUBE_BMU_L0C: "L0C",
    Pipe.MTE_IN: "MTE2",
    Pipe.MTE1: "MTE1",
    Pipe.VECTOR_ALU: "V",
    Pipe.CUBE: "M",
    Pipe.MTE_OUT: "MTE3",
    Pipe.PIPE_S: "S",
    Pipe.SIM_CALL: "CALL",
    Pipe.PIPE_FIX: "FIX",
}


@dataclass(frozen=True)
class Memory:
    """Where a tile lives. `capacity` is in bytes. Here it is A2A3's; `chips.py` has others."""

    name: str
    pipe: Pipe = Pipe.TILE_ALLOC
    on_chip: bool = True
    capacity: int | None = None


KIB = 1024

MEMORIES = {
    0: Memory("UB", Pipe.VECTOR_BMU, capacity=192 * KIB),
    1: Memory("L1", Pipe.CUBE_BMU_L1, capacity=512 * KIB),
    2: Memory("L0A", Pipe.CUBE_BMU_L0A, capacity=64 * KIB),
    3: Memory("L0B", Pipe.CUBE_BMU_L0B, capacity=64 * KIB),
    4: Memory("L0C", Pipe.CUBE_BMU_L0C, capacity=128 * KIB),
    5: Memory("FIX"),
    12: Memory("BT"),
    15: Memory("DDR", on_chip=False),
    21: Memory("L0AMX"),
    22: Memory("L0BMX"),
}
OTHER_MEMORY = Memory("other", on_chip=False)

# The buffer pipes, and what the cost model lets each hand out: twice the hardware's L0C.
MODEL_CAPACITY = {memory.pipe: memory.capacity for memory in MEMORIES.values() if memory.capacity}
MODEL_CAPACITY[Pipe.CUBE_BMU_L0C] *= 2


def memory_of(code: int | None) -> Memory:
    return OTHER_MEMORY if code is None else MEMORIES.get(code, OTHER_MEMORY)


INT16, INT32, FP16, FP32 = 2, 3, 6, 7

_TYPES_BY_WIDTH = {
    1: (0, 1, 5, 9, 10, 11, 15, 17, 18, 19, 20, 21, 22, 23),
    2: (INT16, FP16, 8, 12),
    4: (INT32, FP32, 13),
    8: (4, 14, 16),
}
ELEMENT_BYTES = {code: width for width, codes in _TYPES_BY_WIDTH.items() for code in codes}

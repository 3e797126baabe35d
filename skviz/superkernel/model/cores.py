"""Core counts: what a kernel needs, and whether needs fit a device."""

from collections.abc import Iterable
from enum import Enum
from functools import lru_cache, reduce
from typing import NamedTuple


class Cores(NamedTuple):
    """A number of cube and of vector cores. Sums, maxima and fits go by component.

    >>> Cores(8, 16).plus(Cores(20, 0)).fits(Cores(24, 48))
    False
    """

    cube: int
    vector: int

    def plus(self, other: "Cores") -> "Cores":
        return Cores(self.cube + other.cube, self.vector + other.vector)

    def widest(self, other: "Cores") -> "Cores":
        if other.cube <= self.cube and other.vector <= self.vector:
            return self
        if self.cube <= other.cube and self.vector <= other.vector:
            return other
        return Cores(max(self.cube, other.cube), max(self.vector, other.vector))

    def fits(self, room: "Cores") -> bool:
        return self.cube <= room.cube and self.vector <= room.vector

    def fits_beside(self, other: "Cores", room: "Cores") -> bool:
        return self.cube + other.cube <= room.cube and self.vector + other.vector <= room.vector


NO_CORES = Cores(0, 0)


def widest_of(needs: Iterable[Cores]) -> Cores:
    return reduce(Cores.widest, needs, NO_CORES)


class KernelType(str, Enum):
    AIC_ONLY = "AIC_ONLY"
    AIV_ONLY = "AIV_ONLY"
    MIX_1_1 = "MIX_1_1"
    MIX_1_2 = "MIX_1_2"
    DEFAULT = "DEFAULT"


CORES_PER_BLOCK = {
    KernelType.AIC_ONLY: Cores(1, 0),
    KernelType.AIV_ONLY: Cores(0, 1),
    KernelType.MIX_1_1: Cores(1, 1),
    KernelType.MIX_1_2: Cores(1, 2),
    KernelType.DEFAULT: NO_CORES,
}


@lru_cache(maxsize=1024)
def cores_for(kernel_type: KernelType, blocks: int) -> Cores:
    """The cores that a launch of this type and block count occupies."""
    cube, vector = CORES_PER_BLOCK[kernel_type]
    return Cores(cube * blocks, vector * blocks)


def half_up(vector: int) -> int:
    """The cube cores that come with this many vector cores."""
    return (vector + 1) // 2

"""Launch shapes: the type and block count that a super kernel is launched with.

A list of kernels is summed up as a `Demand`, which does not depend on their
order and takes constant time to extend by one kernel.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import Literal, NamedTuple

from skviz.superkernel.model.cores import NO_CORES, Cores, KernelType, cores_for, half_up
from skviz.superkernel.model.footprints import Footprint
from skviz.superkernel.model.graph import Graph


class Shape(NamedTuple):
    type: KernelType
    blocks: int

    @property
    def cores(self) -> Cores:
        return cores_for(self.type, self.blocks)


class Pin(NamedTuple):
    """An exact kernel's demand for just so many cores of one kind."""

    core: Literal["cube", "vector"]
    cores: int

    def offered_by(self, shape: Shape) -> int:
        return shape.cores.cube if self.core == "cube" else shape.cores.vector

    def is_met_by(self, shape: Shape) -> bool:
        return self.offered_by(shape) == self.cores


class Demand(NamedTuple):
    widest: Cores = NO_CORES
    has_mix_1_2: bool = False
    pins: frozenset[Pin] = frozenset()

    def including(self, kernel: Footprint) -> "Demand":
        return _extend(self, kernel)


def pin_of(need: Cores) -> Pin:
    if need.vector and not need.cube:
        return Pin("vector", need.vector)
    return Pin("cube", need.cube)


@lru_cache(maxsize=4096)
def _extend(demand: Demand, kernel: Footprint) -> Demand:
    return Demand(
        demand.widest.widest(kernel.need),
        demand.has_mix_1_2 or kernel.kernel_type is KernelType.MIX_1_2,
        demand.pins | {pin_of(kernel.need)} if kernel.is_exact else demand.pins,
    )


def demand_of(graph: Graph, nodes: Iterable[int]) -> Demand:
    return _demand_of(graph.footprints_among(nodes))


@lru_cache(maxsize=4096)
def _demand_of(footprints: frozenset[Footprint]) -> Demand:
    kernels = (footprint for footprint in footprints if footprint.is_real)
    return reduce(_extend, kernels, Demand())


def shapes_to_try(demand: Demand) -> tuple[Shape, ...]:
    cube, vector = demand.widest
    paired = Shape(KernelType.MIX_1_2, max(cube, half_up(vector)))
    if not cube and not vector:
        return ()
    if demand.has_mix_1_2:
        return (paired,)
    if not cube:
        return (Shape(KernelType.AIV_ONLY, vector),)
    if not vector:
        return (Shape(KernelType.AIC_ONLY, cube),)
    if vector <= cube:
        return (Shape(KernelType.MIX_1_1, cube), paired)
    return (paired, Shape(KernelType.MIX_1_1, vector))


@lru_cache(maxsize=4096)
def shape_for(demand: Demand, device: Cores) -> Shape | None:
    """The first shape that fits the device and meets every pin, if there is one.

    >>> shape_for(Demand(Cores(8, 10)), device=Cores(24, 48)).cores
    Cores(cube=8, vector=16)
    """
    for shape in shapes_to_try(demand):
        if shape.cores.fits(device) and all(pin.is_met_by(shape) for pin in demand.pins):
            return shape
    return None


def shape_of(graph: Graph, nodes: Iterable[int], device: Cores) -> Shape | None:
    return shape_for(demand_of(graph, nodes), device)

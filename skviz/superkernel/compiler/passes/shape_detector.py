"""The lock detector of `2026.08`: it counts a piece's launch shape, not its kernels."""

from skviz.superkernel.compiler.passes.lock_detector import LockDetector, Refusal
from skviz.superkernel.model.cores import NO_CORES, Cores
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.model.shapes import Demand, shape_for, shape_of


class ShapeDetector(LockDetector):
    def begin_scope(self, scope: Scope) -> None:
        graph = self.graph
        needing_cores = (
            at
            for at in reversed(range(scope.lo, scope.hi))
            if graph.is_real[scope.pool[at]] and graph.needs[scope.pool[at]] != NO_CORES
        )
        self._last_needing_cores = next(needing_cores, -1)

    def judges(self, piece: Scope) -> bool:
        # Any part of a scope that has a shape has one too, unless it needs no cores.
        return piece.lo <= self._last_needing_cores

    def begin_piece(self) -> None:
        super().begin_piece()
        self._demand = Demand()

    def need_of(self, piece: Scope) -> Cores | None:
        shape = shape_of(self.graph, piece.nodes, self.state.device)
        return shape.cores if shape else None

    def admit_kernel(self, kernel: int) -> None:
        if not self.graph.is_real[kernel]:
            return
        self._demand = self._demand.including(self.graph.footprints[kernel])
        shape = shape_for(self._demand, self.state.device)
        own = shape.cores if shape else NO_CORES
        if own != self.own and not own.fits_beside(self.outside, self.state.device):
            raise Refusal(None, kernel, own)
        self.own = own

    def meet_kernel(self, kernel: int) -> None:
        if self.graph.is_real[kernel]:
            super().meet_kernel(kernel)

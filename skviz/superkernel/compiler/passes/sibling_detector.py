"""The lock detector of `2026.09`.

It adds the sibling check, and its walk reserves the whole shape of a super kernel that it meets.
"""

from skviz.superkernel.compiler.passes.lock_detector import Refusal
from skviz.superkernel.compiler.passes.shape_detector import ShapeDetector
from skviz.superkernel.compiler.passes.sibling_chains import Group
from skviz.superkernel.compiler.passes.siblings import Siblings, Watch
from skviz.superkernel.compiler.state import State
from skviz.superkernel.model.cores import NO_CORES, Cores
from skviz.superkernel.model.evidence import Admission, Crowd
from skviz.superkernel.model.reasons import DeadlockDetail
from skviz.superkernel.model.scopes import Scope


class SiblingDetector(ShapeDetector):
    def __init__(self, state: State, scopes: list[Scope]) -> None:
        super().__init__(state, scopes)
        self._siblings = Siblings(state.graph, state.device)
        for scope in scopes:
            self._siblings.add(scope)

    def begin_scope(self, scope: Scope) -> None:
        super().begin_scope(scope)
        self._siblings.remove(scope)

    def begin_piece(self) -> None:
        super().begin_piece()
        self._watches: dict[int, Watch] = {}
        # By the cores held, which seldom change: the watches that a recheck must look at.
        self._tight: dict[Cores, list[Watch]] = {}

    def settle(self, piece: Scope) -> None:
        super().settle(piece)
        self._siblings.add(piece)

    def admit_kernel(self, kernel: int) -> None:
        before = self.own
        super().admit_kernel(kernel)
        if self.own != before and (crowd := self._recheck()):
            raise Refusal(DeadlockDetail.NOTIFY_INSUFFICIENT_CORES, crowd=crowd)

    def admit_wait(self, wait: int) -> Admission:
        admission = super().admit_wait(wait)
        notify = self.graph.events[wait].notify
        walked = (self.graph.nodes[branch.start].stream for branch in self.walk)
        if notify is not None and (watch := self._siblings.watch(wait, notify, walked)):
            is_tight = self._siblings.is_tight(watch, self._held)
            if is_tight and (crowd := self._check(watch)):
                raise Refusal(DeadlockDetail.NOTIFY_INSUFFICIENT_CORES, crowd=crowd)
            if notify not in self._watches:
                self._remember(notify, watch)
        return admission

    def reserve(
        self, detail: DeadlockDetail, node: int, need: Cores, holder: Scope | None = None
    ) -> None:
        super().reserve(detail, node, need, holder)
        if crowd := self._recheck():
            raise Refusal(detail, node, need, holder, crowd)

    def meet_kernel(self, kernel: int) -> None:
        piece = self.settled.get(kernel)
        if piece and self.graph.is_real[kernel]:
            detail = DeadlockDetail.KERNEL_INSUFFICIENT_CORES
            self.reserve(detail, kernel, self.carried_by(piece) or NO_CORES, piece)
        else:
            super().meet_kernel(kernel)

    @property
    def _held(self) -> Cores:
        return self.own.plus(self.outside)

    def _remember(self, notify: int, watch: Watch) -> None:
        self._watches[notify] = watch
        for held, tight in self._tight.items():
            if self._siblings.is_tight(watch, held):
                tight.append(watch)

    def _recheck(self) -> Crowd | None:
        held = self._held
        if held not in self._tight:
            watches = self._watches.values()
            self._tight[held] = [each for each in watches if self._siblings.is_tight(each, held)]
        return next(filter(None, map(self._check, self._tight[held])), None)

    def _check(self, watch: Watch) -> Crowd | None:
        tails = {stream: self.graph.nodes[node].position for stream, node in self.latest.items()}
        return self._siblings.crowd(watch, Group(self.heads, tails), self._held)

"""The lock detector of `2026.09`.

It adds the sibling check, and its walk reserves the whole shape of a super kernel that it meets.
"""

from skviz.superkernel.cores import NO_CORES, Cores
from skviz.superkernel.evidence import Admission, Crowd, Judgement
from skviz.superkernel.passes.lock_detector import Refusal
from skviz.superkernel.passes.shape_detector import ShapeDetector
from skviz.superkernel.passes.siblings import Group, Siblings, Watch
from skviz.superkernel.reasons import DeadlockDetail
from skviz.superkernel.scopes import Scope
from skviz.superkernel.state import State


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
        self._tails: dict[int, int] = {}
        self._watches: dict[int, Watch] = {}

    def judge(self, index: int) -> Judgement | None:
        judgement = super().judge(index)
        node = self.graph.nodes[index]
        self._tails[node.stream] = node.position
        return judgement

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
        if notify is not None and (siblings := self._siblings.of(notify)):
            walked = frozenset(self.graph.nodes[branch.start].stream for branch in self.walk)
            watch = Watch(wait, walked, siblings)
            if crowd := self._check(watch):
                raise Refusal(DeadlockDetail.NOTIFY_INSUFFICIENT_CORES, crowd=crowd)
            self._watches.setdefault(notify, watch)
        return admission

    def reserve(
        self, detail: DeadlockDetail, node: int, need: Cores, holder: Scope | None = None
    ) -> None:
        super().reserve(detail, node, need, holder)
        if crowd := self._recheck():
            raise Refusal(detail, node, need, holder, crowd)

    def meet_kernel(self, kernel: int) -> None:
        settled = self.settled.get(kernel)
        if settled and self.graph.is_real[kernel]:
            detail = DeadlockDetail.KERNEL_INSUFFICIENT_CORES
            self.reserve(detail, kernel, settled.need or NO_CORES, settled.scope)
        else:
            super().meet_kernel(kernel)

    def _recheck(self) -> Crowd | None:
        return next(filter(None, map(self._check, self._watches.values())), None)

    def _check(self, watch: Watch) -> Crowd | None:
        group = Group(self.heads, self._tails)
        return self._siblings.crowd(watch, group, self.own.plus(self.outside))

"""The lock detector of `2026.07`.

A super kernel keeps its cores while it waits. If the work that it waits for needs cores that are
then not free, neither finishes. So the detector admits a piece's nodes one at a time, and keeps
*own* (what the piece holds) plus *outside* (the widest work that it waits for) within the device.
"""

from dataclasses import dataclass

from skviz.common.trace import Action
from skviz.superkernel.compiler.state import State
from skviz.superkernel.model.compiler_options import UNPAIRED_VALUE_WAITS
from skviz.superkernel.model.cores import NO_CORES, Cores, widest_of
from skviz.superkernel.model.evidence import Admission, Branch, Crowd, Judgement
from skviz.superkernel.model.nodes import KERNEL, NOTIFY, WAIT
from skviz.superkernel.model.reasons import DeadlockDetail
from skviz.superkernel.model.scopes import Scope


@dataclass
class Refusal(Exception):  # noqa: N818 (a verdict, not an error)
    """Ends a check at once. The fields are those of `Judgement`."""

    detail: DeadlockDetail | None
    culprit: int | None = None
    need: Cores | None = None
    holder: Scope | None = None
    crowd: Crowd | None = None


class LockDetector:
    """One detector is used for one run of the deadlock pass."""

    own: Cores
    outside: Cores
    heads: dict[int, int]
    """The piece's streams, each with the position of its first node there."""
    latest: dict[int, int]
    """And with its last node so far."""
    walk: list[Branch]

    def __init__(self, state: State, scopes: list[Scope]) -> None:
        self.state = state
        self.graph = state.graph
        self.settled: dict[int, Scope] = {}
        """By node, the pieces that this run of the pass has finished."""
        self._streams: dict[Scope, frozenset[int]] = {}
        self._carried: dict[Scope, Cores | None] = {}

    def begin_scope(self, scope: Scope) -> None:
        """Called before the first piece of each scope."""

    def judges(self, piece: Scope) -> bool:
        return True

    def begin_piece(self) -> None:
        self.own = self.outside = NO_CORES
        self.heads, self.latest = {}, {}
        self._seen: set[int] = set()
        self._outside_nodes: dict[str, int] = {}

    def first_refusal(self, piece: Scope) -> tuple[Judgement, int | None] | None:
        """The first node that it does not admit, and where in the pool the latest wait is."""
        self.begin_piece()
        graph, pool, heads, latest = self.graph, piece.pool, self.heads, self.latest
        waits, footprints, stream_of = graph.waits, graph.footprints, graph.stream_of
        latest_wait = None
        met = set()  # a second kernel of one footprint changes nothing
        try:
            for at in range(piece.lo, piece.hi):
                index = pool[at]
                if index in waits:
                    latest_wait = at
                    self._judge_wait(index)
                elif footprints[index] not in met:
                    met.add(footprints[index])
                    self.admit_kernel(index)
                stream = stream_of[index]
                if stream not in heads:
                    heads[stream] = graph.nodes[index].position
                latest[stream] = index
        except Refusal as refusal:
            return self._refused(index, refusal), latest_wait
        return None

    def _judge_wait(self, wait: int) -> None:
        self.walk = []
        admission = self.admit_wait(wait)
        judgement = Judgement(wait, admission, self.own, self.outside, tuple(self.walk))
        self.state.note(Action.VERDICT, admission.value, wait, judgement)

    def _refused(self, index: int, refusal: Refusal) -> Judgement:
        return Judgement(
            index,
            admission=None,
            own=self.own,
            outside=self.outside,
            walk=tuple(self.walk) if index in self.graph.waits else (),
            detail=refusal.detail,
            culprit=refusal.culprit,
            need=refusal.need,
            holder=refusal.holder,
            outside_nodes=tuple(dict.fromkeys(self._outside_nodes.values())),
            crowd=refusal.crowd,
        )

    def settle(self, piece: Scope) -> None:
        self.settled.update(dict.fromkeys(piece.nodes, piece))

    def carried_by(self, piece: Scope) -> Cores | None:
        """What a settled piece's notifies carry: they fire only when all of it runs."""
        if piece not in self._carried:
            self._carried[piece] = self.need_of(piece)
        return self._carried[piece]

    def need_of(self, piece: Scope) -> Cores | None:
        return widest_of(set(map(self.graph.needs.__getitem__, piece.nodes)))

    def admit_kernel(self, kernel: int) -> None:
        """Other tasks but waits come here too, as kernels that need no cores."""
        need = self.graph.needs[kernel]
        if need.fits(self.own):
            return
        if not need.fits_beside(self.outside, self.state.device):
            raise Refusal(None, kernel, need)
        self.own = self.own.widest(need)

    def admit_wait(self, wait: int) -> Admission:
        graph = self.graph
        notify = graph.events[wait].notify
        if notify is None:
            bypass = self.state.options.value_breaker_bypass
            if graph.nodes[wait].value_task and bypass & UNPAIRED_VALUE_WAITS:
                return Admission.BYPASSED
            raise Refusal(DeadlockDetail.NOTIFY_NOT_IN_GRAPH, wait)
        if not self.heads:
            raise Refusal(DeadlockDetail.FIRST_WAIT)
        if graph.nodes[notify].stream in self.heads:
            return Admission.NOTIFY_ON_OWN_STREAM
        if self._is_ordered_before(notify):
            return Admission.NOTIFY_ORDERED_BEFORE
        self._reserve_carried(notify)
        self._walk_from(notify, wait)
        return Admission.WALK_FITS

    def reserve(
        self, detail: DeadlockDetail, node: int, need: Cores, holder: Scope | None = None
    ) -> None:
        """Make room for outside work, or refuse with `detail`."""
        if not need.fits_beside(self.own, self.state.device):
            raise Refusal(detail, node, need, holder)
        if need.cube > self.outside.cube:
            self._outside_nodes["cube"] = node
        if need.vector > self.outside.vector:
            self._outside_nodes["vector"] = node
        self.outside = self.outside.widest(need)

    def meet_kernel(self, kernel: int) -> None:
        self.reserve(DeadlockDetail.KERNEL_INSUFFICIENT_CORES, kernel, self.graph.needs[kernel])

    def _reserve_carried(self, notify: int) -> None:
        piece = self.settled.get(notify)
        if piece and (need := self.carried_by(piece)):
            self.reserve(DeadlockDetail.NOTIFY_INSUFFICIENT_CORES, notify, need, piece)

    def _is_ordered_before(self, index: int) -> bool:
        piece = self.settled.get(index)
        if piece is None:
            return False
        if piece not in self._streams:
            self._streams[piece] = frozenset(map(self.graph.stream_of.__getitem__, piece.nodes))
        return not self._streams[piece].isdisjoint(self.heads)

    def _walk_from(self, notify: int, wait: int) -> None:
        """Reserve the work that must run before `notify` can fire, all on other streams."""
        queued = [Branch(notify, notify, wait, None)]
        while queued:
            branch = queued.pop()
            self._seen.add(branch.start)
            end = branch.start
            try:
                while (index := self._next_to_meet(end)) is not None:
                    end = index
                    if not self._meet(index, queued):
                        break
                    self._seen.add(index)
            finally:
                self.walk.append(Branch(branch.start, end, branch.wait, branch.parent))

    def _next_to_meet(self, index: int) -> int | None:
        previous = self.graph.previous(index)
        if previous is None or previous in self._seen or self._is_ordered_before(previous):
            return None
        return previous

    def _meet(self, index: int, queued: list[Branch]) -> bool:
        """Handle a node on the walk, and say whether the branch goes on past it."""
        graph = self.graph
        node = graph.nodes[index]
        if node.type is KERNEL:
            self.meet_kernel(index)
        elif node.type is NOTIFY:
            self._reserve_carried(index)
            waits = graph.events[index].waits
            if not waits:
                return False
            first = graph.nodes[waits[0]]
            return first.position >= self.heads.get(first.stream, 0)
        elif node.type is WAIT:
            notify = graph.events[index].notify
            if notify is None:
                raise Refusal(DeadlockDetail.NOTIFY_NOT_IN_GRAPH, index)
            stream = graph.nodes[notify].stream
            if stream != node.stream and stream not in self.heads:
                queued.append(Branch(notify, notify, index, len(self.walk)))
        return True

"""What became of a node, and why."""

from functools import cached_property

from msgspec.structs import replace

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.causes.cuts import cause_of_cut, cores_phrase
from skviz.superkernel.causes.ends import cause_of_failure
from skviz.superkernel.causes.obstacles import Obstacles
from skviz.superkernel.compiler.rounds import MAX_ROUNDS
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.cores import NO_CORES
from skviz.text.phrases import Phrase


def compilation_failure(run: Run) -> Cause | None:
    if run.unrecoverable:
        return cause_of_failure(run, run.unrecoverable)
    if run.failure is None:
        return None
    status, _, kernel, step = run.failure
    need = run.graph.needs[kernel]
    kind = Kind.KERNEL_WITHOUT_CORES if need == NO_CORES else Kind.KERNEL_TOO_WIDE
    cores = (cores_phrase(need), cores_phrase(run.device))
    phrase = (f"why.{kind.value}", kernel, status.value, *cores)
    return Cause(kind, phrase, (kernel,), run.graph.nodes[kernel].short_name, step)


def never_reached(run: Run) -> Cause | None:
    """Why the last initial split gave up early, if it did."""
    last = run.rounds[-1]
    nodes = tuple(stop.node for stop in last.unfinished if stop.node is not None)
    if not nodes:
        return None
    count = len(run.graph.nodes) - len(last.order)
    if last.stalled_at is None:
        return Cause(Kind.NEVER_REACHED, ("why.held_in_cycle", nodes, count), nodes)
    notify = run.graph.events[last.stalled_at].notify
    phrase = ("why.stall", last.stalled_at, notify, count)
    return Cause(Kind.NEVER_REACHED, phrase, (last.stalled_at,))


def round_cap(run: Run) -> Cause | None:
    if not run.hit_round_cap:
        return None
    last = [node for node, verdict in run.demotions.items() if verdict.scope.round == MAX_ROUNDS]
    return Cause(Kind.ROUND_CAP, ("why.ROUND_CAP", MAX_ROUNDS, last), tuple(last[:1]))


class Fates:
    def __init__(self, run: Run, obstacles: Obstacles) -> None:
        self._run = run
        self._obstacles = obstacles
        self._failures = [cause_of_failure(run, scope) for scope in run.scopes]

    def of(self, index: int) -> Cause:
        run = self._run
        if not run.standings[index].fusible:
            return self._obstacles.unfusible(index)
        if not run.compiles:
            return Cause(Kind.COMPILATION_FAILED, ("why.COMPILATION_FAILED", index), (index,))
        place = run.scope_of.get(index)
        if place is not None:
            return self._failures[place] or self._fused(index, place)
        if run.options.per_op:
            return Cause(Kind.PER_OP, ("why.per_op_skips", index), (index,))
        return self._left_out.get(index) or self._for_the_rest

    def _fused(self, index: int, place: int) -> Cause:
        scope = self._run.scopes[place]
        assert scope.post is not None
        code = "why.FUSED" if index in scope.post.kept else "why.dissolved"
        phrase: Phrase = (code, index, (f"scope:{place}", ("scope", place)))
        if reason := self._run.standings[index].reason:
            phrase = ("then", phrase, ("why.stale_reason", reason.value))
        return Cause(Kind.FUSED, phrase, (index,), step=scope.post.step)

    @cached_property
    def _left_out(self) -> dict[int, Cause]:
        run, last = self._run, self._run.rounds[-1]
        causes = {}
        for cut in last.cuts:
            if cut.removed is not None:
                causes[cut.removed] = replace(cause_of_cut(run, cut), is_decisive=False)
        for verdict in last.runs_left_out:
            phrase = ("why.RUN_LEFT_OUT", verdict.run)
            cause = Cause(Kind.RUN_LEFT_OUT, phrase, tuple(verdict.run), step=verdict.step)
            causes.update(dict.fromkeys(verdict.run, cause))
        return causes

    @cached_property
    def _for_the_rest(self) -> Cause:
        cause = round_cap(self._run) or never_reached(self._run)
        assert cause is not None
        return cause

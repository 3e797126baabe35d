"""Every scope of every round as a band, and the final scopes."""

from collections.abc import Iterable, Iterator, Sequence

from skviz.common.trace import Span
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.evidence import StreamState
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.model.shapes import demand_of
from skviz.superkernel.runs.checked_run import CheckedRun, CountedScope
from skviz.text.phrases import Text
from skviz.views.scene import NO_NODE, Band
from skviz.views.superkernel.glyphs import cores_label
from skviz.views.superkernel.sentences import SENTENCES

SCOPE = "scope:"


class Bands:
    def __init__(self, checked: CheckedRun, spans: Iterable[Span], last_step: int) -> None:
        """`spans` are those of the scopes to show before the last step."""
        self._run = checked.run
        self.members: list[int] = []
        self._offsets: dict[int, int] = {}
        earlier = (self._of_span(span, last_step) for span in spans)
        self.bands = [band for bands in earlier for band in bands if band.start < band.stop]
        for place, scope in enumerate(checked.scopes):
            self.bands.append(self._final(place, scope, last_step))

    def _offset(self, pool: Sequence[int]) -> int:
        """The pieces of a scope share its pool, which is therefore sent once."""
        if id(pool) not in self._offsets:
            self._offsets[id(pool)] = len(self.members)
            self.members += pool
        return self._offsets[id(pool)]

    def _of_span(self, span: Span, last_step: int) -> Iterator[Band]:
        scope: Scope = span.value
        offset = self._offset(scope.pool)
        low, high = offset + scope.lo, offset + scope.hi
        names = self._names(scope.flags)
        start = span.start
        if scope.parent is None and scope.end_step is not None and scope.end_step > start:
            yield Band(start, scope.end_step, low, high, ("band.growing", names), grows=True)
            start = scope.end_step
        flag, trigger = self._flag(*_ending(scope))
        title = ("band.earlier", names, high - low)
        yield Band(start, min(span.stop, last_step), low, high, title, flag=flag, trigger=trigger)

    def _final(self, place: int, scope: CountedScope, step: int) -> Band:
        low = len(self.members)
        self.members += scope.nodes
        is_ours = scope.replayed and scope.agrees is not False
        ending = _ending(scope.replayed) if scope.replayed and is_ours else scope[1:3]
        flag, trigger = self._flag(*ending)
        names = self._names(self._run.regions.flags[scope.nodes[0]])
        need = launch_label(self._run, scope) if scope.is_fused else ("band.not_fused",)
        recorded = [] if scope.scope_id is None else [f"scopeId {scope.scope_id}", scope.name]
        return Band(
            step,
            step + 1,
            low,
            len(self.members),
            ("band.final", place, names, need),
            selection=f"{SCOPE}{place}",
            failed=not scope.is_fused and bool(self._run.graph.real_kernels(scope.nodes)),
            flag=flag,
            trigger=trigger,
            search=" ".join(filter(None, recorded)),
        )

    def _names(self, flags: int) -> str:
        return ", ".join(self._run.regions.names_in(flags))

    def _flag(self, reason: str, trigger: int | None) -> tuple[Text, int]:
        if trigger is None:
            return "", NO_NODE
        label = (f"flag.{reason}",) if f"flag.{reason}" in SENTENCES else reason
        return ("flag", label, self._run.graph.nodes[trigger].id), trigger


def launch_label(run: Run, scope: CountedScope) -> str:
    """The cores of its launch shape or, under rules without shapes, of its widest kernels."""
    if shape := scope.launch or (scope.replayed and scope.replayed.launch):
        return cores_label(shape.cores)
    return cores_label(demand_of(run.graph, scope.nodes).widest)


def _ending(scope: Scope) -> tuple[str, int | None]:
    """Its reason and trigger, also where the compiler reports none."""
    if scope.ending:
        return scope.ending.reason.value, scope.ending.trigger
    if scope.break_info.trigger is not None:
        return scope.break_reason.value, scope.break_info.trigger
    others = (stop.node for stop in scope.stops if stop.state is StreamState.STOPPED_FLAGS_DIFFER)
    return "OTHER_REGION", min((node for node in others if node is not None), default=None)

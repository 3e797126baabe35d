"""Where fusion measurably lost time, grouped across the model's layers."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from skviz.superkernel.causes.launch_hazards import launch_of
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.attached import TimedLaunch
from skviz.superkernel.model.cores import Cores, widest_of
from skviz.superkernel.profiles.times import OnAndOff, ScopeTime, Times, ends_of
from skviz.superkernel.profiles.verdicts import TimeVerdict
from skviz.superkernel.runs.super_kernels import Fused

STARVED_FACTOR = 2
"""A starved kernel takes at least this many times as long as without fusion."""


class Place(NamedTuple):
    scope: ScopeTime
    """The super kernel to blame."""
    time: OnAndOff
    starved: int | None = None
    """The kernel whose `time` that is; otherwise it is the super kernel's own."""


class Loss(NamedTuple):
    """Super kernels of the same operators that are slower than their parts, or starve a kernel."""

    places: Sequence[Place]
    """The worst first."""

    @property
    def microseconds(self) -> float:
        """The sum over its places. Streams overlap, so a replay need not gain as much."""
        return -sum(place.time.gain or 0 for place in self.places)

    @property
    def kernels(self) -> list[int]:
        """Those that the remedy excludes."""
        return sorted({kernel for place in self.places for kernel in place.scope.fused.kernels})


def losses(times: Times) -> list[Loss]:
    """The greatest first."""
    if not all(times.span):
        return []
    nodes = times.checked.run.graph.nodes
    groups: dict[object, list[Place]] = defaultdict(list)
    for scope in times.scopes.values():
        if scope.verdict is TimeVerdict.REGRESSED:
            operators = tuple(nodes[kernel].short_name for kernel in scope.fused.kernels)
            groups[operators].append(Place(scope, scope.time))
    for place in _starved(times):
        assert place.starved is not None
        groups[nodes[place.starved].short_name].append(place)
    found = [Loss(sorted(each, key=lambda place: place.time.gain or 0)) for each in groups.values()]
    return sorted(found, key=lambda loss: -loss.microseconds)


def _starved(times: Times) -> Iterator[Place]:
    """Kernels that are far slower, and overlap a super kernel beside which they do not fit."""
    run, super_kernels = times.checked.run, _ByTime(times)
    for kernel, launch in times.on.items():
        time = times.kernel(kernel)
        if not (time.on and time.off and time.verdict is TimeVerdict.REGRESSED):
            continue
        if time.on.median < STARVED_FACTOR * time.off.median:
            continue
        for scope, other in super_kernels.near(launch):
            both = run.graph.needs[kernel].plus(launch_cores(run, scope.fused))
            if not both.fits(run.device) and _mostly_overlap(launch, other):
                yield Place(scope, time, kernel)
                break


class _ByTime:
    """The super kernels that were timed, for finding those that ran near a launch."""

    def __init__(self, times: Times) -> None:
        pairs = ((each, times.super_kernel_launch(each.fused)) for each in times.scopes.values())
        timed = [(scope, launch) for scope, launch in pairs if launch]
        self._timed = sorted(timed, key=lambda pair: min(pair[1].starts))
        self._starts = [min(launch.starts) for _, launch in self._timed]
        self._reach = list(accumulate((max(ends_of(launch)) for _, launch in self._timed), max))

    def near(self, launch: TimedLaunch) -> list[tuple[ScopeTime, TimedLaunch]]:
        """All that overlap it in any replay, and perhaps more, in the order of the scopes."""
        first = bisect_right(self._reach, min(launch.starts))
        stop = bisect_left(self._starts, max(ends_of(launch)))
        return sorted(self._timed[first:stop], key=lambda pair: pair[0].fused.place)


def launch_cores(run: Run, fused: Fused) -> Cores:
    scope = fused.scope
    if scope.launch or not scope.replayed:
        needs = (run.graph.needs[kernel] for kernel in fused.kernels)
        return scope.launch.cores if scope.launch else widest_of(needs)
    return launch_of(run, scope.replayed)


def _mostly_overlap(a: TimedLaunch, b: TimedLaunch) -> bool:
    extents = zip(a.starts, ends_of(a), b.starts, ends_of(b), strict=True)
    count = sum(a_start < b_end and b_start < a_end for a_start, a_end, b_start, b_end in extents)
    return 2 * count > len(a.starts)

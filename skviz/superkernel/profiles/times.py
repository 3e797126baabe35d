"""What the profiles of a run say of it. Nodes are indices here, and nothing is predicted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import add, sub
from typing import NamedTuple

from skviz.common.html_form import HasHtmlForm
from skviz.superkernel.model.attached import Attached, Member, Profile, TimedLaunch
from skviz.superkernel.model.scopes import runs_of
from skviz.superkernel.profiles.verdicts import Sample, TimeVerdict, judge
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.runs.super_kernels import Fused, super_kernels_of


class OnAndOff(NamedTuple):
    """A time with SuperKernel on, and that of the same work with it off."""

    on: Sample | None
    off: Sample | None

    @property
    def verdict(self) -> TimeVerdict:
        return judge(self.on, self.off)

    @property
    def gain(self) -> float | None:
        """In microseconds; negative if fusion lost time."""
        return self.off.median - self.on.median if self.on and self.off else None


class ScopeTime(NamedTuple):
    fused: Fused
    time: OnAndOff
    """Its super kernel's duration, and the span of its kernels without fusion."""

    @property
    def verdict(self) -> TimeVerdict:
        return self.time.verdict


def ends_of(launch: TimedLaunch) -> list[int]:
    return list(map(add, launch.starts, launch.durations))


@dataclass(frozen=True, repr=False)
class Times(HasHtmlForm):
    checked: CheckedRun

    def __repr__(self) -> str:
        return f"<Times: {self.span.on} with SuperKernel, {self.span.off} without>"

    @property
    def attached(self) -> Attached:
        """Empty for a what-if, whose scopes never ran."""
        return Attached() if self.checked.run.is_what_if else self.checked.dump.attached

    @cached_property
    def span(self) -> OnAndOff:
        """Of one replay of the graph, from its first start to its last end."""
        profiles = (self.attached.profile, self.attached.baseline)
        return OnAndOff(*(Sample(profile.spans) if profile else None for profile in profiles))

    @cached_property
    def scopes(self) -> dict[int, ScopeTime]:
        """For each super kernel, by its scope's position."""
        found = {}
        for fused in super_kernels_of(self.checked):
            launch = self.super_kernel_launch(fused)
            on = Sample(launch.durations) if launch else None
            time = OnAndOff(on, self._unfused_span(fused.kernels))
            found[fused.place] = ScopeTime(fused, time)
        return found

    def kernel(self, node: int) -> OnAndOff:
        """Inside a super kernel, only `sk_prof` times a kernel: see `inside`."""
        launches = (self.on.get(node), self.off.get(node))
        alone = (each if each and not each.is_super_kernel else None for each in launches)
        return OnAndOff(*(Sample(launch.durations) if launch else None for launch in alone))

    def inside(self, node: int) -> Sample | None:
        member = self.members.get(node)
        return Sample(member.durations) if member else None

    @cached_property
    def on(self) -> dict[int, TimedLaunch]:
        """For each kernel, its own launch or its super kernel's."""
        return self._by_kernel(self.attached.profile)

    @cached_property
    def off(self) -> dict[int, TimedLaunch]:
        return self._by_kernel(self.attached.baseline)

    @cached_property
    def members(self) -> dict[int, Member]:
        index_of = self.checked.run.graph.index_of
        return {
            index_of[each.node]: each for each in self.attached.members if each.node in index_of
        }

    def super_kernel_launch(self, fused: Fused) -> TimedLaunch | None:
        """None unless the profile has a super kernel of just these kernels."""
        launch = self.on.get(fused.kernels[0])
        is_same = launch and list(launch.kernels) == self.checked.run.graph.ids(fused.kernels)
        return launch if launch and is_same and launch.is_super_kernel else None

    @cached_property
    def gaps(self) -> dict[int, float]:
        """With SuperKernel on: by a launch's node id, the median pause after it on its stream."""
        graph, profile = self.checked.run.graph, self.attached.profile
        launches = {each.node: each for each in profile.launches} if profile else {}
        gaps = {}
        for stream in graph.streams:
            in_order = [launches[node] for node in graph.ids(stream) if node in launches]
            for earlier, later in pairwise(in_order):
                pauses = list(map(sub, later.starts, ends_of(earlier)))
                gaps[earlier.node] = max(0.0, Sample(pauses).median)
        return gaps

    def _by_kernel(self, profile: Profile | None) -> dict[int, TimedLaunch]:
        index_of = self.checked.run.graph.index_of
        return {
            index_of[kernel]: launch
            for launch in (profile.launches if profile else ())
            for kernel in launch.kernels
            if kernel in index_of
        }

    def _unfused_span(self, kernels: Sequence[int]) -> Sample | None:
        if not all(kernel in self.off for kernel in kernels):
            return None
        # A stream runs one kernel at a time, so only its first and its last can bound the span.
        runs = runs_of(self.checked.run.graph, kernels).values()
        starts = map(min, zip(*(self.off[run[0]].starts for run in runs), strict=True))
        ends = map(max, zip(*(ends_of(self.off[run[-1]]) for run in runs), strict=True))
        return Sample(list(map(sub, ends, starts)))

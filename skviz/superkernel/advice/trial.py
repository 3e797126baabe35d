"""Remedies that have been replayed."""

import sys
from collections.abc import Mapping
from functools import reduce
from typing import Any, NamedTuple

from skviz.common.options import Settings, merge_settings
from skviz.superkernel.advice.remedy import (
    Allowed,
    Effort,
    Remedy,
    added_code,
    combined,
    snippet_of,
)
from skviz.superkernel.causes.crowding import crowded_kernels
from skviz.superkernel.compiler.run import Launches, Run
from skviz.text.phrases import Phrase, Text


class SideEffects(NamedTuple):
    """What fewer launches may cost in time."""

    largest: int
    """The kernels of the largest super kernel."""
    spanning: int
    """The super kernels that hold kernels of several streams."""
    crowding: int
    """Those that may keep a kernel of another stream waiting for cores."""

    @classmethod
    def of(cls, run: Run) -> "SideEffects":
        graph = run.graph
        fused = [graph.real_kernels(scope.nodes) for scope in run.scopes if scope.is_fused]
        streams = ({graph.nodes[kernel].stream for kernel in kernels} for kernels in fused)
        spanning = sum(len(each) > 1 for each in streams)
        return cls(max(map(len, fused), default=0), spanning, len(crowded_kernels(run)))


class Trial(NamedTuple):
    """Remedies, one on top of another, and what a replay of them gives."""

    remedies: tuple[Remedy, ...]
    launches: Launches
    """What is sure, whatever the dump hides."""
    if_fusible: Launches | None = None
    """Fewer, if the kernels that it uncovers prove not to be in task groups."""
    needs: Allowed = frozenset()
    lines: tuple[Text, ...] = ()
    """All that must be written for it."""
    options: Mapping[str, Mapping[str, Any]] = {}
    """The complete dictionaries, as torch_npu takes them."""
    side_effects: SideEffects | None = None
    """Known for those that could become the plan."""
    worst_case: Mapping[str, Any] = {}
    """With `if_fusible`, the edits that put the kernels in doubt in task groups."""

    @property
    def changes(self) -> Settings:
        """The settings that replay to `launches`."""
        return merge_settings(self.worst_case, combined(self.remedies))

    @property
    def changes_if_fusible(self) -> Settings:
        return combined(self.remedies)

    @property
    def title(self) -> Phrase:
        titles = [remedy.title for remedy in self.remedies] or [("remedy.nothing",)]
        return reduce(lambda first, second: ("remedy.both", first, second), titles)

    @property
    def effort(self) -> Effort:
        efforts = (remedy.effort for remedy in self.remedies)
        return max(efforts, key=list(Effort).index, default=Effort.TODAY)

    @property
    def snippet(self) -> str:
        """What to write, as a diff. Lines that begin with `#` say where."""
        return snippet_of(self.lines)

    @property
    def unwrapped_lines(self) -> list[str]:
        """For a panel, which wraps the comments itself."""
        return snippet_of(self.lines, sys.maxsize).splitlines()

    @property
    def added_code(self) -> str:
        return added_code(self.snippet)

    @property
    def risks(self) -> list[Phrase]:
        risks = list(dict.fromkeys(remedy.risk for remedy in self.remedies))
        return [risk for risk in risks if risk != ("risk.none",)] or risks

    @property
    def cost(self) -> tuple[float, float, int]:
        """Fewer sure launches are better, then fewer at best, and then fewer changes."""
        return (
            count_of(self.launches),
            count_of(self.if_fusible or self.launches),
            len(self.remedies),
        )


def count_of(launches: Launches) -> float:
    """A compilation that fails is worse than any number."""
    return float("inf") if launches.after is None else launches.after

"""Why a scope cannot take in a node: it is unfusible, or in other regions."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from msgspec.structs import replace

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.causes.cuts import cause_of_cut, region_names
from skviz.superkernel.causes.entry_points import EntryPoints
from skviz.superkernel.compiler.classify import bypass_bit
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.nodes import NodeType
from skviz.superkernel.model.reasons import Reason
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.steps import RunVerdict
from skviz.text.phrases import Text

_RULED_OUT = (Reason.NOT_IN_SCOPE, Reason.IN_UNFUSIBLE_SCOPE, Reason.EXCEED_SCOPE_MAX)


@lru_cache(maxsize=4096)
def family(region: str) -> str:
    """The pattern that a region's name shares with those of the other layers.

    >>> family("layer_12")
    'layer_*'
    """
    return re.sub(r"\d+", "*", region)


def is_nested(flags: int, others: int) -> bool:
    """Whether one set of regions holds all of the other."""
    return flags & others in (flags, others)


class Obstacles:
    """Finds the cause for each node of one run, and remembers it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._unfusible: dict[int, Cause] = {}
        self._first_kernels = run.regions.first_kernels(run.graph.nodes)
        self._entry_points = EntryPoints(run.graph)

    def in_the_way(self, index: int, scope: Scope) -> Cause:
        """Why a scope cannot take a node that is unfusible or has other flags."""
        standing = self._run.standings[index]
        is_outside = standing.reason is Reason.NOT_IN_SCOPE and scope.flags
        if standing.fusible or is_outside:
            return self.other_regions(index, scope)
        return self.unfusible(index)

    def other_regions(self, index: int, scope: Scope) -> Cause:
        run, flags = self._run, scope.flags
        theirs = run.regions.flags[index]
        if not theirs:
            return self._outside_regions(index, scope)
        differing = tuple(run.regions.names_in(flags ^ theirs))
        kind = Kind.NESTED_REGION if flags and is_nested(flags, theirs) else Kind.OTHER_REGION
        phrase = ("why.other_regions", index, region_names(run, theirs), region_names(run, flags))
        subject = ", ".join(sorted(set(map(family, differing))))
        return Cause(kind, phrase, (index,), subject, regions=differing)

    def _outside_regions(self, index: int, scope: Scope) -> Cause:
        """The end of the scope's region is the cause only for the nodes that come right after."""
        run, gaps = self._run, self._gaps
        following = bisect_right(gaps, scope.pool[scope.hi - 1])
        is_next = bisect_right(gaps, index) == following + 1
        if is_next and (ended := scope.flags & run.regions.flags[gaps[following] - 1]):
            phrase = ("why.REGION_END", region_names(run, ended), index)
            return Cause(Kind.REGION_END, phrase, (index,))
        outside = ("why.outside_regions", index, region_names(run, scope.flags))
        return Cause(Kind.NOT_IN_SCOPE, outside, (index,))

    @cached_property
    def _gaps(self) -> list[int]:
        """The first node of each stretch that follows the named regions and lies outside them."""
        pairs = enumerate(pairwise(self._run.regions.flags), start=1)
        return [index for index, (before, here) in pairs if before and not here]

    def unfusible(self, index: int) -> Cause:
        if index not in self._unfusible:
            if self._run.standings[index].reason is Reason.ISOLATED_EVENT:
                self._unfusible[index] = self._isolated(index, self._run.demotions[index])
            else:
                self._unfusible[index] = self._in_itself(index)
        return self._unfusible[index]

    def _in_itself(self, index: int) -> Cause:
        run = self._run
        node, reason = run.graph.nodes[index], run.standings[index].reason
        if reason is Reason.DEFAULT_NODE:
            verdict = run.demotions[index]
            phrase = ("why.DEFAULT_NODE", index, verdict.scope.round, verdict.run)
            return Cause(Kind.DEFAULT_NODE, phrase, (index,))
        if reason is Reason.OP_UNSUPPORT:
            return self._entry_points.cause(index)
        if reason in _RULED_OUT:
            subject = self._excluded_subject(index) if reason is Reason.IN_UNFUSIBLE_SCOPE else ""
            return Cause(Kind(reason.value), (f"why.{reason.value}", index), (index,), subject)
        if node.value_task and node.type is not NodeType.RESET:
            bit = bypass_bit(run.graph.events[index])
            return Cause(Kind.VALUE_TASK, ("why.VALUE_TASK", index, bit), (index,))
        without_reason = {NodeType.KERNEL: Kind.NO_BINARY, NodeType.DEFAULT: Kind.DEFAULT_TASK}
        kind = Kind(reason.value) if reason else without_reason.get(node.type, Kind.RESET_TYPE_NODE)
        return Cause(kind, (f"why.{kind.value}", index), (index,), node.short_name)

    def _excluded_subject(self, index: int) -> Text:
        """An unnamed region goes by its first kernel."""
        nodes, region = self._run.graph.nodes, self._run.regions.forbidden_by.get(index)
        first = self._first_kernels.get(region) if region else index
        name = "" if first is None else nodes[first].short_name
        return name or (f"subject.{nodes[index].type.value}",)

    def _isolated(self, index: int, verdict: RunVerdict) -> Cause:
        """An earlier round took it out. The root is whatever left its run without a kernel."""
        phrase = ("why.ISOLATED_EVENT", index, verdict.scope.round, len(verdict.run))
        root = self._beside(verdict)
        if root is None:
            return Cause(Kind.ISOLATED_EVENT, phrase, (index,))
        both = ("then", phrase, root.phrase)
        return replace(root, phrase=both, nodes=(index, *root.nodes), root_phrase=root.gist)

    def _beside(self, verdict: RunVerdict) -> Cause | None:
        run, scope = self._run, verdict.scope
        sides = self._neighbours[verdict.run[0]]
        # A wait is there for the work after it, and a notify for the work before it.
        for index in sides[::-1] if verdict.run[-1] in run.graph.waits else sides:
            if index is None:
                continue
            if not run.standings[index].fusible or run.regions.flags[index] != scope.flags:
                return self.in_the_way(index, scope)
        cut = scope.ending or scope.born_of
        return cause_of_cut(run, cut) if cut else None

    @cached_property
    def _neighbours(self) -> dict[int, tuple[int | None, int | None]]:
        """For each isolated event, the nearest nodes before and after it that are not isolated."""
        graph, standings = self._run.graph, self._run.standings
        neighbours = {}
        for stream in graph.streams:
            for reason, group in groupby(stream, lambda index: standings[index].reason):
                if reason is Reason.ISOLATED_EVENT:
                    events = list(group)
                    sides = graph.previous(events[0]), graph.next(events[-1])
                    neighbours.update(dict.fromkeys(events, sides))
        return neighbours

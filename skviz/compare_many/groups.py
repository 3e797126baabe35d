"""The result of comparing many dumps: the groups of those that are the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from skviz.common.engine import Comparison
from skviz.compare_many.ranks import Absence
from skviz.text import msg, tr

# By whether some dumps were left out, and whether some lack a part.
_ALL_SAME = {
    (False, False): msg("All {0} dumps are the same."),
    (False, True): msg("All {0} dumps are the same in what they record."),
    (True, False): msg("All {0} dumps that could be compared are the same."),
    (True, True): msg("All {0} dumps that could be compared are the same in what they record."),
}
_PROCESSES_SAME = {
    (False, False): msg("The processes are the same."),
    (False, True): msg("The processes are the same in what they record."),
    (True, False): msg("The processes that could be compared are the same."),
    (True, True): msg("The processes that could be compared are the same in what they record."),
}


@dataclass(frozen=True)
class Group:
    """Dumps of one graph that are the same."""

    members: Sequence[int]
    """Positions among the entries that were given."""
    comparison: Comparison | None = None
    """The first of the usual group as A, and this group's first as B. The usual group has one only
    if it is the only group: its first against another."""
    remarks: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """What could not be compared between the first member (A) and some others (B)."""

    @property
    def is_partial(self) -> bool:
        return bool(self.remarks or (self.comparison and self.comparison.skipped))


@dataclass(frozen=True)
class GraphGroups:
    name: str
    """Empty if all the dumps were compared with one another."""
    groups: Sequence[Group]
    """The usual one first: the largest or, of equally large ones, the earliest."""

    @property
    def size(self) -> int:
        return sum(len(group.members) for group in self.groups)


@dataclass(frozen=True)
class Grouping:
    graphs: Sequence[GraphGroups]
    left_out: Mapping[int, str]
    """For each entry that could not be compared, why not."""
    absences: Sequence[Absence] = ()

    @property
    def groups(self) -> list[Group]:
        return [group for graph in self.graphs for group in graph.groups]

    @property
    def differs(self) -> bool:
        return any(graph.groups[1:] for graph in self.graphs)

    def headline(self, not_compared: int) -> str:
        """The result in one line, given the number of places that were not compared."""
        result = self._result(has_left_out=not_compared > 0)
        return tr("{0} Not compared: {1}.", result, not_compared) if not_compared else result

    def not_compared(self, names: Sequence[str], skipped: Mapping[str, str]) -> dict[str, str]:
        """The cause for each name: dumps left out, graphs absent, and places `skipped`."""
        absent = (each.name_beside(names[each.sibling]) for each in self.absences)
        return {
            **{names[place]: why for place, why in self.left_out.items()},
            **dict.fromkeys(absent, tr("this process lacks a graph that another has")),
            **skipped,
        }

    def _result(self, has_left_out: bool) -> str:
        sizes = [graph.size for graph in self.graphs]
        extent = has_left_out, any(group.is_partial for group in self.groups)
        if max(sizes) == 1:
            return (
                tr("No graph is there twice.") if sizes[1:] else tr("Only one dump could be read.")
            )
        if len(sizes) == 1 and self.differs:
            return tr("{0} dumps, in {1} groups that differ.", sizes[0], len(self.groups))
        if len(sizes) == 1:
            return tr(_ALL_SAME[extent], sizes[0])
        odd = ", ".join(graph.name for graph in self.graphs if graph.groups[1:])
        if not odd:
            verdict = tr(_PROCESSES_SAME[extent])
        elif has_left_out:
            verdict = tr("The processes that could be compared differ in {0}.", odd)
        else:
            verdict = tr("The processes differ in {0}.", odd)
        return tr("{0} dumps of {1} graphs. {2}", sum(sizes), len(sizes), verdict)

"""All that differs between two runs, as facts."""

from collections.abc import Sequence
from dataclasses import dataclass

from skviz.common.options import Settings
from skviz.sessions.format import digest
from skviz.superkernel.comparison.alignment import Alignment, align, facts_of, label_of
from skviz.superkernel.comparison.gaps import Gap, gaps_between, lacks_of
from skviz.superkernel.comparison.inputs import (
    Change,
    NodeChange,
    changed_nodes,
    changed_options,
    count_rebuilt,
)
from skviz.superkernel.comparison.parting import Decision, find_parting
from skviz.superkernel.comparison.scopes import ScopeChange, changed_scopes
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.runs.checked_run import CheckedRun, check_run
from skviz.superkernel.verification.verdict import Verdict
from skviz.text import tr
from skviz.work.progress import stage


@dataclass(frozen=True)
class Difference:
    a: CheckedRun
    b: CheckedRun
    alignment: Alignment
    options: Sequence[Change]
    nodes: Sequence[NodeChange]
    rebuilt_kernels: int
    """Another build of a kernel is no difference, unless it has other properties."""
    scopes: Sequence[ScopeChange]
    parting: tuple[Decision, Decision] | None
    gaps: Sequence[Gap]

    @property
    def in_inputs(self) -> bool:
        return bool(self.options or self.nodes)

    @property
    def in_results(self) -> bool:
        return bool(self.scopes) or self.a.launches != self.b.launches

    @property
    def in_logs(self) -> bool:
        """Whether both have logs, which the replay follows on one side only."""
        verdicts = {side.verification.verdict for side in (self.a, self.b)}
        have_logs = all(side.record.has_results for side in (self.a, self.b))
        return have_logs and Verdict.NO_RECORD not in verdicts and len(verdicts) > 1

    @property
    def exists(self) -> bool:
        return self.in_inputs or self.in_results or self.in_logs or self.parting is not None


def difference_of(a: CheckedRun, b: CheckedRun) -> Difference:
    """Both must have been replayed with a trace."""
    assert a.run.trace is not None
    assert b.run.trace is not None
    graphs = a.run.graph, b.run.graph
    with stage(tr("Comparing the runs")):
        alignment = align(*graphs)
        return Difference(
            a,
            b,
            alignment,
            options=changed_options(a, b, alignment),
            nodes=changed_nodes(*graphs, alignment),
            rebuilt_kernels=count_rebuilt(*graphs, alignment),
            scopes=changed_scopes(a.scopes, b.scopes, alignment),
            parting=find_parting(a.run.trace, b.run.trace, alignment),
            gaps=list(gaps_between(a, b)),
        )


def fingerprint(dump: Dump, settings: Settings) -> str:
    """A digest of what is compared, and so of no id, handle or build."""
    checked = check_run(dump, settings)
    graph = checked.run.graph
    nodes = [
        (node.stream, node.position, node.type, node.marker, label_of(node), facts_of(node))
        for node in graph.nodes
    ]
    notifies = sorted((index, event.notify) for index, event in graph.events.items())
    scopes = [(each.nodes, each.reason, each.trigger, each.is_fused) for each in checked.scopes]
    options = checked.run.options, dump.recorded_options
    standing = checked.verification.verdict, lacks_of(checked)
    return digest([options, nodes, notifies, scopes, tuple(checked.launches), standing])

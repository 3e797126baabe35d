"""The super kernels that a device ran: what profiles and fault reports are joined to."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skviz.superkernel.compiler.postprocess import kept_nodes, process, with_waits_delayed
from skviz.superkernel.model.compiler_options import Heap
from skviz.superkernel.runs.checked_run import CheckedRun, CountedScope


class Fused(NamedTuple):
    """Nodes are indices."""

    place: int
    """Among the run's scopes."""
    scope: CountedScope
    main: int
    kernels: Sequence[int]


def super_kernels_of(checked: CheckedRun) -> Iterator[Fused]:
    run = checked.run
    for place, scope in enumerate(checked.scopes):
        kernels = run.graph.real_kernels(scope.nodes)
        if scope.is_fused and kernels:
            post = scope.replayed and scope.replayed.post
            main = (post or process(run.graph, run.rules, scope.nodes)).main
            yield Fused(place, scope, kernels[0] if main is None else main, kernels)


def task_list(checked: CheckedRun, scope: CountedScope) -> list[int]:
    """The nodes that queues, `sk_prof` and fault reports number by their places in this list."""
    run = checked.run
    tasks = kept_nodes(run.graph, scope.nodes)
    return with_waits_delayed(run.graph, tasks) if run.options.heap is Heap.CUSTOM else tasks

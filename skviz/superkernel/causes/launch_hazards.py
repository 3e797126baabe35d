"""Kernels that may hang because their super kernel runs on other cores than they were built for.

Only a kernel's code says whether it does, and the plain tests fit most healthy kernels. So they
serve after a hang, and a dump alone warns only of the kernels that are like known cases.
"""

from collections.abc import Iterable, Iterator

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.causes.cuts import cores_phrase
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.cores import Cores, KernelType
from skviz.superkernel.model.names import STATIC_PREFIX, operator_of
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.model.shapes import demand_of, shapes_to_try

_HAS_HUNG_IN_1_2 = "QuantBatchMatmulV3"


def launch_of(run: Run, scope: Scope) -> Cores:
    """The cores that a scope's super kernel holds."""
    if scope.launch:
        return scope.launch.cores
    footprints = run.graph.footprints_among(scope.nodes)
    if run.options.per_op and not any(each.is_real and each.schedule_mode for each in footprints):
        groups = min(run.device.cube, run.device.vector // 2)
        return Cores(groups, 2 * groups)
    demand = demand_of(run.graph, scope.nodes)
    if not (demand.widest.cube and demand.widest.vector):
        return demand.widest
    return shapes_to_try(demand)[0].cores


def launch_hazards(run: Run, kernels: Iterable[int]) -> Iterator[Cause]:
    """Each of these kernels that is fused, and is narrower than its launch or of another ratio."""
    launches: dict[int, Cores] = {}
    for kernel in kernels:
        node = run.graph.nodes[kernel]
        if node.schedule_mode and node.kernel_type is not KernelType.MIX_1_1:
            continue
        place = run.scope_of.get(kernel)
        if place is None or not run.scopes[place].is_fused:
            continue
        if place not in launches:
            launches[place] = launch_of(run, run.scopes[place])
        need, launch = run.graph.needs[kernel], launches[place]
        is_narrow = 0 < need.cube < launch.cube or 0 < need.vector < launch.vector
        if is_narrow and not node.schedule_mode:
            yield _hazard(Kind.MAY_SYNC_ALL_CORES, kernel, need, launch)
        if node.kernel_type is KernelType.MIX_1_1 and launch.vector == 2 * launch.cube:
            yield _hazard(Kind.MIXED_RATIO, kernel, need, launch)


def _hazard(kind: Kind, kernel: int, need: Cores, launch: Cores) -> Cause:
    phrase = (f"why.{kind.name}", kernel, cores_phrase(need), cores_phrase(launch))
    return Cause(kind, phrase, (kernel,))


def likely_launch_hazards(run: Run) -> Iterator[Cause]:
    nodes = run.graph.nodes
    kernels = run.graph.real_kernels(range(len(nodes)))
    names = {nodes[kernel].name for kernel in kernels}
    static = {name for name in names if name.startswith(STATIC_PREFIX)}
    hand_bound = names - static if static or run.options.per_op else set()
    suspects = {
        Kind.MAY_SYNC_ALL_CORES: hand_bound | {node.name for node in nodes if node.schedule_mode},
        Kind.MIXED_RATIO: hand_bound | {n for n in names if operator_of(n) == _HAS_HUNG_IN_1_2},
    }
    any_suspect = set.union(*suspects.values())
    for cause in launch_hazards(run, (i for i in kernels if nodes[i].name in any_suspect)):
        if nodes[cause.nodes[0]].name in suspects[cause.kind]:
            yield cause

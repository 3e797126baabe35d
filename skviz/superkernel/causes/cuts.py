"""The cause of a cut, from the evidence that its pass left."""

from itertools import pairwise

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.evidence import CoreConflict, Judgement, ShapeConflict
from skviz.superkernel.model.reasons import DeadlockDetail
from skviz.superkernel.model.scopes import Cut
from skviz.superkernel.model.shapes import Shape
from skviz.text.phrases import Phrase

_BETWEEN_SCOPES = (Kind.DEADLOCK_SUPER_KERNELS, Kind.DEADLOCK_SIBLINGS)


def cores_phrase(cores: Cores) -> Phrase:
    if cores.cube and cores.vector:
        return ("cores.both", *cores)
    return ("cores.cube", cores.cube) if cores.cube else ("cores.vector", cores.vector)


def shape_phrase(shape: Shape) -> Phrase:
    return ("shape", shape.type.value, shape.blocks)


def region_names(run: Run, flags: int) -> Phrase:
    return ("code", ", ".join(run.regions.names_in(flags))) if flags else ("no_region",)


def left_kernels(run: Run, cut: Cut) -> list[int]:
    return run.graph.real_kernels(cut.scope.pool[cut.scope.lo : cut.at])


def cause_of_cut(run: Run, cut: Cut) -> Cause:
    evidence = cut.evidence
    regions: tuple[str, ...] = ()
    if isinstance(evidence, CoreConflict):
        kind, phrase, nodes = _core_conflict(cut, evidence)
    elif isinstance(evidence, ShapeConflict):
        kind, phrase, nodes = _shape_conflict(cut, evidence)
    else:
        kind, phrase, nodes = _refusal(run, evidence)
        phrase = ("then", phrase, ("why.wait_removed", cut.removed))
        if cut.removed is not None and cut.removed not in nodes:
            nodes = (cut.removed, *nodes)
        if kind in (Kind.DEADLOCK, *_BETWEEN_SCOPES):
            regions = tuple(run.regions.names_in(cut.scope.flags ^ run.regions.flags[nodes[-1]]))
    subject = "" if kind in _BETWEEN_SCOPES else run.graph.nodes[nodes[-1]].short_name
    return Cause(kind, phrase, nodes, subject, cut.step, cut, regions, cut.parts_work)


def _core_conflict(cut: Cut, conflict: CoreConflict) -> tuple[Kind, Phrase, tuple[int, ...]]:
    needs = (cores_phrase(conflict.need), cores_phrase(conflict.merged))
    phrase = (f"why.{cut.reason.value}", cut.trigger, *needs, conflict.sync_nodes)
    return Kind.SCHEDULE_MODE, phrase, tuple(dict.fromkeys((cut.trigger, *conflict.sync_nodes)))


def _shape_conflict(cut: Cut, conflict: ShapeConflict) -> tuple[Kind, Phrase, tuple[int, ...]]:
    shapes = (shape_phrase(conflict.before), shape_phrase(conflict.candidate))
    pin, pinned_by = conflict.missed, conflict.pinned_by
    if pin is None or pinned_by is None:
        return Kind.NO_COMMON_SHAPE, ("why.NO_COMMON_SHAPE", cut.trigger, *shapes), (cut.trigger,)
    miss = (pinned_by, pin.cores, (f"core.{pin.core}",), pin.offered_by(conflict.candidate))
    others = [node for node in (cut.trigger, *conflict.sync_nodes) if node != pinned_by]
    phrase = ("why.SYNCALL_OP_DROP", cut.trigger, *shapes, *miss)
    return Kind.SCHEDULE_MODE, phrase, (*others, pinned_by)


def witness_nodes(refusal: Judgement) -> tuple[int, ...]:
    """The refused node, each notify and wait on the way, and the culprit."""
    way = [node for branch in refusal.path for node in (branch.wait, branch.start)]
    culprit = () if refusal.culprit is None else (refusal.culprit,)
    return tuple(dict.fromkeys((refusal.node, *way, *culprit)))


def witness_arrows(refusal: Judgement) -> list[tuple[int, int]]:
    """The way back from the culprit to the refused wait, in the direction of execution."""
    return list(pairwise(witness_nodes(refusal)[::-1]))


def _refusal(run: Run, refusal: Judgement) -> tuple[Kind, Phrase, tuple[int, ...]]:
    node, culprit = refusal.node, refusal.culprit
    nodes = witness_nodes(refusal)
    own, device = cores_phrase(refusal.own), cores_phrase(run.device)
    if refusal.crowd:
        return _crowd(run, refusal, nodes)
    if refusal.detail is DeadlockDetail.FIRST_WAIT:
        return Kind.FIRST_WAIT, ("why.FIRST_WAIT", node), nodes
    if refusal.need is None:
        code = "why.NOTIFY_NOT_IN_GRAPH" if culprit == node else "why.depends_on_outside"
        return Kind.NOTIFY_NOT_IN_GRAPH, (code, node, culprit), nodes
    need = cores_phrase(refusal.need)
    if refusal.detail is None:
        total = cores_phrase(refusal.need.plus(refusal.outside))
        outside = (cores_phrase(refusal.outside), refusal.outside_nodes)
        phrase: Phrase = ("why.kernel_refused", node, need, *outside, total, device)
        return Kind.DEADLOCK, phrase, (*refusal.outside_nodes, node)
    total = cores_phrase(refusal.need.plus(refusal.own))
    sums = (node, culprit, own, need, total, device)
    if refusal.holder is None:
        return Kind.DEADLOCK, ("why.KERNEL_INSUFFICIENT_CORES", *sums), nodes
    kernels = run.graph.real_kernels(refusal.holder.nodes)
    if culprit is not None and not run.graph.is_real[culprit]:
        nodes += tuple(sorted(kernels, key=lambda kernel: sum(run.graph.needs[kernel]))[-1:])
    other = ((kernels or refusal.holder.nodes)[0], region_names(run, refusal.holder.flags))
    return Kind.DEADLOCK_SUPER_KERNELS, ("why.other_super_kernel", *sums, *other), nodes


def _crowd(
    run: Run, refusal: Judgement, nodes: tuple[int, ...]
) -> tuple[Kind, Phrase, tuple[int, ...]]:
    assert refusal.crowd is not None
    total = refusal.own.plus(refusal.outside).plus(refusal.crowd.cores)
    firsts, each = [], []
    for scope, shape in refusal.crowd.siblings:
        firsts.append(run.graph.real_kernels(scope.nodes)[0])
        each.append(("why.sibling", firsts[-1], shape_phrase(shape)))
    sums = (cores_phrase(refusal.own), cores_phrase(total), cores_phrase(run.device))
    phrase = ("why.DEADLOCK_SIBLINGS", refusal.node, refusal.crowd.wait, each, *sums)
    return Kind.DEADLOCK_SIBLINGS, phrase, (*nodes, *firsts)

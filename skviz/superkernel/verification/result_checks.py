"""Checking a replay against what the compiler logged after the split: what it fused, and how."""

from collections.abc import Iterator

from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.reasons import PostStatus, Reason
from skviz.superkernel.model.record import (
    Record,
)
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.model.shapes import Shape
from skviz.superkernel.verification.differences import (
    Check,
    Difference,
    break_difference,
    named,
    node_difference,
)
from skviz.text.phrases import Phrase

_OLDER_NAMES = {
    "BINDMAP_IS_EMPTY": Reason.OP_UNSUPPORT,
    "BINDMAP_RESOLVE_FAILED": Reason.OP_UNSUPPORT,
    "TASK_GROUP_NOT_EMPTY": Reason.DYNAMIC_TASK_UNSUPPORT,
    "SIMT_OP_NOT_SUPPORTED": Reason.SIMT_OP_UNSUPPORT,
}
_HIDING_A_TASK_GROUP = {
    *("CAN_FUSE", Reason.OP_UNSUPPORT),
    *(Reason.SIMT_OP_UNSUPPORT, Reason.KERNEL_ATTR_GET_FAILED),
}
"""A kernel's own causes. A dump shows a task group only where there is none of them."""


def result_checks(run: Run, record: Record, notes: list[Phrase]) -> Iterator[Check]:
    fused = [scope for scope in run.scopes if scope.is_fused]
    if (kernels := record.super_kernels) is not None:
        difference = next(_fused_differences(run, record, fused), None)
        if difference is None and len(kernels) < len(fused) and not record.has_all_super_kernels:
            notes.append(("note.may_be_cut_short", len(kernels), len(fused)))
        elif difference is None and len(kernels) != len(fused):
            phrase = ("differs.fused_count", len(kernels), len(fused))
            yield Check("fused_nodes", len(kernels), Difference(phrase))
        else:
            yield Check("fused_nodes", len(kernels), difference)
    if run.rules.has_launch_shapes:
        yield from _shape_check(run, record, fused, notes)
    if record.kernel_reasons is not None:
        yield _reason_check(run, record, notes)


def _fused_differences(run: Run, record: Record, fused: list[Scope]) -> Iterator[Difference]:
    for place, (theirs, scope) in enumerate(zip(record.super_kernels or (), fused, strict=False)):
        assert scope.post is not None
        kept, step = scope.post.kept, scope.post.step
        ending = record.endings[place] if place < len(record.endings) else None
        if list(theirs.kept) != run.graph.ids(kept):
            found = node_difference(run, theirs.kept, kept, scope)
            yield Difference(("differs.kept", place, found.phrase), found.node, step)
        elif ending and ending.status != PostStatus.SUCCESS:
            yield Difference(("differs.post_status", place, ending.status), kept[0], step)
        elif ending and ending.reported and (why := break_difference(run, ending.reported, scope)):
            yield Difference(("differs.kept", place, why), kept[-1], scope.end_step)
    if record.fused_log is not None:
        yield Difference(("differs.fused_log",))


def _shape_check(
    run: Run, record: Record, fused: list[Scope], notes: list[Phrase]
) -> Iterator[Check]:
    """Scopes are paired by their nodes, so that a difference elsewhere does not hide one here."""
    shapes = record.shapes
    listed = [(kernel.scope_id, kernel.kept) for kernel in record.super_kernels or ()]
    if record.split and record.split.final:
        listed += [(scope.scope_id, scope.nodes) for scope in record.split.final]
    replayed = {tuple(run.graph.ids(scope.nodes)): scope for scope in run.scopes}
    replayed |= {tuple(run.graph.ids(scope.post.kept)): scope for scope in fused if scope.post}
    pairs = {
        scope: (shapes[scope_id], scope.launch)
        for scope_id, nodes in listed
        if scope_id in shapes and (scope := replayed.get(nodes)) and scope.launch
    }
    differences = (_shape_difference(scope, *pair) for scope, pair in pairs.items())
    if pairs:
        yield Check("launch_shapes", len(pairs), next(filter(None, differences), None))
    elif listed and fused and not shapes:
        notes.append(("note.no_shapes",))


def _shape_difference(scope: Scope, theirs: tuple[str, int], ours: Shape) -> Difference | None:
    if theirs == ours:
        return None
    first, replayed = scope.nodes[0], ("shape", ours.type.value, ours.blocks)
    phrase = ("differs.launch", first, ("shape", *theirs), replayed)
    return Difference(phrase, first, scope.post.step if scope.post else None)


def _reason_check(run: Run, record: Record, notes: list[Phrase]) -> Check:
    graph = run.graph
    recorded = {entry.node: entry.reason for entry in record.kernel_reasons or ()}
    replayed = {
        graph.nodes[index].id: standing.reason.value if standing.reason else "CAN_FUSE"
        for index, standing in enumerate(run.final_standings)
        if graph.is_real[index] and not standing.fusible
    }
    differences, skipped = [], 0
    for node_id in sorted(recorded.keys() | replayed.keys()):
        theirs, ours = recorded.get(node_id), replayed.get(node_id)
        if _OLDER_NAMES.get(theirs or "", theirs) == ours:
            continue
        if theirs and ours and not _are_comparable(theirs, ours):
            skipped += 1
            continue
        sides = (("unfusible_with", side) if side else ("fusible",) for side in (theirs, ours))
        phrase = ("differs.reason", named(run, node_id), *sides)
        differences.append(Difference(phrase, graph.index_of.get(node_id)))
    if skipped:
        notes.append(("note.reasons_skipped", skipped))
    return Check("kernel_reasons", len(recorded), next(iter(differences), None))


def _are_comparable(recorded: str, replayed: str) -> bool:
    is_task_group = _OLDER_NAMES.get(recorded, recorded) == Reason.DYNAMIC_TASK_UNSUPPORT
    is_sentence = " " in recorded  # as in the logs of June 2026
    return not is_sentence and not (is_task_group and replayed in _HIDING_A_TASK_GROUP)

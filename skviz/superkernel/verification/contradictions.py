"""Where the compiler's logs disagree with one another. No replay is needed to see that."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from skviz.superkernel.model.record import (
    FUSED_LOG,
    OUTCOME_LOG,
    Record,
    RecordedScope,
    SuperKernel,
)
from skviz.text.phrases import Phrase


def contradictions(record: Record) -> Iterator[Phrase]:
    for name in record.miscounted:
        yield ("contradicts.count", name)
    kernels = record.super_kernels or ()
    if record.fused_log is not None:
        yield _between_lists(record.fused_log, kernels)
    if record.split and record.split.final is not None:
        yield from _with_final_scopes(record, record.split.final)
    shapes = {each.scope_id: each.shape for each in record.launches}
    for kernel in kernels:
        if kernel.launch and shapes.get(kernel.scope_id, kernel.launch) != kernel.launch:
            yield ("contradicts.shape", kernel.scope_id)


def _between_lists(fused_log: Sequence[SuperKernel], outcomes: Sequence[SuperKernel]) -> Phrase:
    if len(fused_log) != len(outcomes):
        return ("contradicts.kernel_count", len(fused_log), len(outcomes))
    place, (one, other) = next(
        (place, pair)
        for place, pair in enumerate(zip(fused_log, outcomes, strict=True))
        if pair[0].content != pair[1].content
    )
    pairs = (pair for pair in zip_longest(one.kept, other.kept) if pair[0] != pair[1])
    if nodes := next(pairs, None):
        sides = (("no_node",) if node is None else f"#{node}" for node in nodes)
        return ("contradicts.member", place, *sides)
    return ("contradicts.member", place, f"scopeId {one.scope_id}", f"scopeId {other.scope_id}")


def _with_final_scopes(record: Record, final: Sequence[RecordedScope]) -> Iterator[Phrase]:
    scope_of = {node: scope for scope in final for node in scope.nodes}
    source = OUTCOME_LOG if record.endings else FUSED_LOG
    for kernel, ending in zip_longest(record.super_kernels or (), record.endings):
        scope = None
        for node in kernel.kept if kernel else ():
            scope = scope_of.get(node)
            if scope is None or scope.scope_id != kernel.scope_id:
                yield ("contradicts.scope", source, node, kernel.scope_id)
        if scope and ending and ending.reported and not ending.reported.is_like(scope.reported):
            yield ("contradicts.break", scope.scope_id)

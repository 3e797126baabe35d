"""A cause's evidence, for the inspector and the canvas alike."""

from collections.abc import Sequence
from typing import NamedTuple

from skviz.superkernel.causes.cause import Cause
from skviz.superkernel.causes.cuts import cores_phrase, left_kernels
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.cores import NO_CORES
from skviz.superkernel.model.evidence import Judgement
from skviz.superkernel.model.nodes import NodeType
from skviz.text import tr
from skviz.text.phrases import Phrase
from skviz.views.scene import Spotlight
from skviz.views.superkernel import spotlights

OUTLINED_NODES = 6


class Gauge(NamedTuple):
    """One kind of core: what the scope holds, what the other work needs, and what there is."""

    kind: str
    held: int
    needed: int
    device: int


class Evidence(NamedTuple):
    spotlight: Spotlight
    path: Sequence[Phrase] = ()
    """For a deadlock, a line for each of the spotlight's nodes."""
    gauges: Sequence[Gauge] = ()
    kernels: Sequence[int] = ()
    """For a schedule-mode cut, those in conflict."""


def evidence_for(run: Run, cause: Cause) -> Evidence:
    cut = cause.cut
    if cut is None:
        return Evidence(Spotlight(tuple(dict.fromkeys(cause.nodes))[:OUTLINED_NODES]))
    spotlight = spotlights.of_cut(run, cut)
    if isinstance(cut.evidence, Judgement):
        path = [_role(run, cut.evidence, node) for node in spotlight.nodes]
        return Evidence(spotlight, path if path[1:] else (), _gauges(run, cut.evidence))
    left, needs = left_kernels(run, cut), run.graph.needs
    widest = [
        *sorted(left, key=lambda kernel: needs[kernel].cube)[-1:],
        *sorted(left, key=lambda kernel: needs[kernel].vector)[-1:],
    ]
    return Evidence(spotlight, kernels=sorted({*spotlight.nodes, *widest}))


def _role(run: Run, refusal: Judgement, index: int) -> Phrase:
    node = run.graph.nodes[index]
    if index == refusal.node:
        return ("path.refused", index)
    if node.type is NodeType.WAIT:
        return ("path.wait", index)
    if node.type is NodeType.NOTIFY and index == refusal.culprit:
        return ("path.carrier", index, cores_phrase(refusal.need or NO_CORES))
    if node.type is NodeType.NOTIFY:
        return ("path.notify", index, node.stream)
    if index == refusal.culprit:
        return ("path.kernel", index, cores_phrase(refusal.need or NO_CORES))
    return ("path.sibling" if refusal.crowd else "path.awaited", index)


def _gauges(run: Run, refusal: Judgement) -> list[Gauge]:
    if refusal.crowd:
        held, needed = refusal.own, refusal.outside.plus(refusal.crowd.cores)
    elif refusal.need is None:
        return []
    elif refusal.detail is None:
        held, needed = refusal.need, refusal.outside
    else:
        held, needed = refusal.own, refusal.need
    kinds = (tr("Cube"), tr("Vector"))
    return [Gauge(*each) for each in zip(kinds, held, needed, run.device, strict=True)]

"""The evidence for a cut or a verdict, drawn on the canvas."""

from skviz.superkernel.causes.cuts import shape_phrase, witness_arrows, witness_nodes
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.evidence import CoreConflict, Judgement, ShapeConflict
from skviz.superkernel.model.scopes import Cut
from skviz.text.phrases import Phrase
from skviz.views.scene import Spotlight
from skviz.views.superkernel.glyphs import cores_label

OUTLINED_KERNELS = 6


def of_cut(run: Run, cut: Cut) -> Spotlight:
    evidence = cut.evidence
    if isinstance(evidence, Judgement):
        return of_refusal(run, evidence)
    nodes = tuple(dict.fromkeys((cut.trigger, *evidence.sync_nodes[-OUTLINED_KERNELS:])))
    return Spotlight(nodes, notes=[(cut.trigger, _conflict_note(evidence))])


def of_refusal(run: Run, refusal: Judgement) -> Spotlight:
    nodes = witness_nodes(refusal)
    held = [refusal.own, refusal.need]
    if refusal.crowd:
        siblings = refusal.crowd.siblings
        nodes += tuple(run.graph.real_kernels(sibling.scope.nodes)[0] for sibling in siblings)
        held = [refusal.own, refusal.outside, *(sibling.shape.cores for sibling in siblings)]
    elif refusal.detail is None:
        nodes += refusal.outside_nodes
        held = [refusal.need, refusal.outside]
    needs = [cores for cores in held if cores is not None and any(cores)]
    has_sum = refusal.crowd or refusal.need is not None
    notes = [(nodes[-1], _sum_note(needs, run.device))] if has_sum and needs else []
    return Spotlight(tuple(dict.fromkeys(nodes)), witness_arrows(refusal), notes)


def _sum_note(needs: list[Cores], device: Cores) -> Phrase:
    total = Cores(*map(sum, zip(*needs, strict=True)))
    terms = " + ".join(map(cores_label, needs))
    return ("note.sum", terms, cores_label(total), cores_label(device))


def _conflict_note(conflict: CoreConflict | ShapeConflict) -> Phrase:
    if isinstance(conflict, CoreConflict):
        return ("note.cores", cores_label(conflict.need), cores_label(conflict.merged))
    return ("note.shapes", shape_phrase(conflict.before), shape_phrase(conflict.candidate))

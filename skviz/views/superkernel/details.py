"""The inspector's pages for a node, a scope, and the verdict on the whole run."""

from collections import Counter
from functools import cached_property

from msgspec.structs import replace

from skviz.common.options import as_arguments
from skviz.superkernel.causes.cause import Kind
from skviz.superkernel.compiler.classify import own_standing
from skviz.superkernel.model.edit_targets import is_plain_name
from skviz.superkernel.model.regions import Region
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.reports import summary
from skviz.superkernel.runs.experiments import Outline
from skviz.text.phrases import Phrase
from skviz.views.base import Details
from skviz.views.scene import Spotlight
from skviz.views.superkernel.bands import SCOPE, launch_label
from skviz.views.superkernel.context import Context
from skviz.views.superkernel.evidence import evidence_for
from skviz.views.superkernel.findings import Findings
from skviz.views.superkernel.tables import scopes_of_region

LISTED_CAUSES = 8
LISTED_CUTS = 4
LISTED_MEMBERS = 60


class Inspector:
    def __init__(self, context: Context, findings: Findings) -> None:
        self._context = context
        self._findings = findings

    def verdict(self) -> Details:
        context = self._context
        checked = context.checked
        if context.run.is_what_if:
            return self._what_if()
        html = context.render(
            "verdict.html",
            verdict=summary.verdict_phrase(checked),
            caveats=summary.caveats(checked),
        )
        difference = checked.verification.first_difference
        node = difference.node if difference else None
        return Details(html, None if node is None else Spotlight([node]))

    def node(self, index: int) -> Details:
        context = self._context
        run, task = context.run, context.graph.nodes[index]
        fate = context.why.fate(index)
        region = self._regions_by_marker.get(index)
        html = context.render(
            "node.html",
            index=index,
            place=context.place_of_node.get(index),
            # The replay's numbers for its scopes are not those on show.
            fate=None if fate.kind is Kind.FUSED and context.checked.counts_record else fate,
            can_fuse=own_standing(task, run.rules.simt_fuses).fusible,
            namesakes=self._namesakes[task.short_name] if is_plain_name(task.short_name) else 0,
            region=region,
            region_scopes=scopes_of_region(context, region) if region else (),
        )
        return Details(html)

    def scope(self, place: int) -> Details:
        context = self._context
        run, scope = context.run, context.checked.scopes[place]
        causes = context.causes_of(place)
        evidence = evidence_for(run, causes[0]) if causes else None
        findings = self._findings.of_scope(run.scope_of[scope.nodes[0]]) if causes else []
        members = [index for index in scope.nodes if not run.graph.nodes[index].marker]
        html = context.render(
            "scope.html",
            members=members[:LISTED_MEMBERS],
            more_members=len(members[LISTED_MEMBERS:]),
            is_pending=bool(findings) and context.advice_job.look(),
            place=place,
            scope=scope,
            launch=launch_label(run, scope),
            causes=causes[:LISTED_CAUSES],
            unlisted=len(causes[LISTED_CAUSES:]),
            evidence=evidence,
            findings=findings,
            history=_history(scope.replayed) if scope.replayed else (),
        )
        return Details(html, evidence and replace(evidence.spotlight, bands=[f"{SCOPE}{place}"]))

    def _what_if(self) -> Details:
        context = self._context
        changes, baseline = context.run.changes, context.checked.baseline
        edits = changes.get("edit", ())
        undoable = [
            (" ".join(as_arguments({name: value})), {name: None})
            for name, value in changes.items()
            if name != "edit"
        ]
        undoable += [
            (edit, {"edit": edits[:at] + edits[at + 1 :]}) for at, edit in enumerate(edits)
        ]
        ours = Outline.of(context.run).scopes
        html = context.render(
            "what_if.html",
            undoable=undoable,
            scopes_changed=_scopes_changed(baseline.outline.scopes, ours) if baseline else "",
            caveats=summary.caveats(context.checked),
        )
        return Details(html)

    @cached_property
    def _namesakes(self) -> Counter[str]:
        return Counter(node.short_name for node in self._context.graph.nodes if node.is_real_kernel)

    @cached_property
    def _regions_by_marker(self) -> dict[int | None, Region]:
        spans = self._context.run.regions.spans
        return {marker: region for region in spans for marker in (region.begin, region.end)}


def _scopes_changed(before: frozenset[tuple[int, ...]], now: frozenset[tuple[int, ...]]) -> Phrase:
    unordered = set(map(frozenset, before))
    reordered = sum(frozenset(scope) in unordered for scope in now - before)
    new = len(now - before) - reordered
    return ("what_if.scopes", len(before), len(now), len(now & before), reordered, new)


def _history(scope: Scope) -> list[Phrase]:
    first, *pieces = scope.lineage()
    nodes = first.nodes
    history: list[Phrase] = [
        ("history.initial", first.birth_step, first.round, len(nodes), nodes[0], nodes[-1])
    ]
    if pieces[:-LISTED_CUTS]:
        history.append(("history.earlier", len(pieces) - LISTED_CUTS))
    for piece in pieces[-LISTED_CUTS:]:
        cut = piece.born_of
        if cut is None:
            history.append(("history.run_left", piece.birth_step))
            continue
        side = "history.left" if piece.ending is cut else "history.right"
        at = cut.trigger if cut.removed is None else cut.removed
        history.append((side, cut.step, cut.reason.value, at))
    return history

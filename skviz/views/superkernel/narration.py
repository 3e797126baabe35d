"""What the player says at each step of the trace."""

from collections.abc import Callable, Sequence

from skviz.common.trace import Step as Decision
from skviz.superkernel.causes.cuts import cause_of_cut, cores_phrase, region_names
from skviz.superkernel.causes.ends import cause_of_failure
from skviz.superkernel.causes.fates import compilation_failure
from skviz.superkernel.compiler.heap import CLASS_OF, PickRule, preferred_class
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.evidence import Admission, Cursor, Judgement, StreamState
from skviz.superkernel.model.reasons import BreakReason, PostStatus, Status
from skviz.superkernel.model.scopes import Scope, runs_of
from skviz.superkernel.reports.summary import launches_phrase
from skviz.superkernel.steps import Leading, Pick, Pieces, RunVerdict
from skviz.text import tr
from skviz.text.phrases import Phrase
from skviz.views.scene import NO_NODE, Phase, Spotlight, Step, Stop
from skviz.views.superkernel import spotlights
from skviz.views.superkernel.boards import wanted
from skviz.views.superkernel.sentences import SENTENCES

LISTED_STREAMS = 6
_STATE_CODES = {
    (tense, state): f"{tense}.{state.value}" for tense in ("then", "stop") for state in StreamState
}


def phases(run: Run) -> list[Phase]:
    rounds = len(run.rounds)
    listed = []
    for name, number, start in run.phases:
        label = tr(SENTENCES[f"phase.{name}"])
        names_round = name == "initial" and rounds > 1
        if names_round:
            label = tr("Round {0} · initial", number)
        listed.append(Phase(start, label, tr("Round {0} of {1}", number, rounds), names_round))
    return listed


def result_step(run: Run) -> Step:
    return Step(NO_NODE, ("step.result", len(run.scopes), launches_phrase(run.launches)))


class Narrator:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._pass_names = (phase.name for phase in run.phases)

    def steps(self, decisions: Sequence[Decision]) -> list[Step]:
        # Not kept in `self`: bound methods there would be a cycle that keeps the run in memory.
        tellers = self._tellers()
        return [
            tellers[decision.rule](decision, NO_NODE if decision.node is None else decision.node)
            for decision in decisions
        ]

    def _tellers(self) -> dict[str, Callable[[Decision, int], Step]]:
        """The method that describes each rule of the trace."""
        return {
            **{rule.value: self._pick for rule in PickRule},
            **{admission.value: self._admission for admission in Admission},
            **{reason.value: self._cut for reason in BreakReason},
            **{status.value: self._post for status in PostStatus},
            **{status.name: self._failure for status in Status},
            **dict.fromkeys(("DEFAULT_NODE", "RUN_LEAVES", "ISOLATED_EVENT"), self._run_verdict),
            **dict.fromkeys(("ROUND_ABANDONED", "ROUND_CAP"), self._round),
            **dict.fromkeys(("STALL", "CYCLE"), self._dead_end),
            "PASS": self._pass,
            "SKIP": self._skip,
            "LEADER": self._leader,
            "SCOPE_END": self._scope_end,
            "REFUSED": self._refusal,
            "PER_OP": self._per_op,
            "RESULT": self._result,
        }

    def _pass(self, decision: Decision, node: int) -> Step:
        name = next(self._pass_names)
        if name == "sche_mode" and self._run.rules.has_launch_shapes:
            name = "shapes"
        return Step(node, (f"pass.{name}", decision.facts, *self._run.device))

    def _skip(self, decision: Decision, node: int) -> Step:
        skipped: list[int] = decision.facts
        return Step(node, ("step.skip", len(skipped), skipped), also=skipped[1:])

    def _leader(self, decision: Decision, node: int) -> Step:
        leading: Leading = decision.facts
        names = region_names(self._run, leading.scope.flags)
        graph = self._run.graph
        at_start = wanted(graph, None, preferred_class(graph, None))
        # The leader is not the step's node, or it would be drawn as picked.
        phrase = ("step.leader", node, names, _then(leading.examined))
        return Step(NO_NODE, phrase, wanted=at_start, also=[node])

    def _pick(self, decision: Decision, node: int) -> Step:
        pick: Pick = decision.facts
        graph = self._run.graph
        if pick.candidates == 1:
            return Step(node, ("pick.only", node, _then(pick.examined)), decision.rule)
        memory: Phrase | str = ""
        if pick.keys:
            memory = ("memory.keys", [("memory.key", *each) for each in pick.keys])
        elif (
            pick.last_kernel is not None
            and graph.is_real[node]
            and decision.rule != PickRule.FORCED
        ):
            last = graph.nodes[pick.last_kernel]
            memory = (f"memory.{CLASS_OF[last.kernel_type].value}", pick.last_kernel, last.stream)
        phrase = (f"pick.{decision.rule}", node, _then(pick.examined), pick.candidates, memory)
        criteria = wanted(graph, pick.last_kernel, pick.preferred)
        return Step(node, phrase, decision.rule, Stop.CHOICE, criteria)

    def _scope_end(self, decision: Decision, node: int) -> Step:
        scope: Scope = decision.facts
        size, stops = len(scope.pool), _then(scope.stops, "stop")
        if node == NO_NODE:
            phrase = ("step.scope_end", size, stops or [("why.MODEL_END",)])
            return Step(node, phrase, BreakReason.NONE.value, Stop.BREAK, also=scope.pool[-1:])
        reason = self._run.standings[node].reason
        tag = " ".join(code.value for code in (BreakReason.UNFUSIBLE_NODE, reason) if code)
        return Step(node, ("step.scope_stopped", size, stops, node), tag, Stop.BREAK)

    def _dead_end(self, decision: Decision, node: int) -> Step:
        phrase = (f"step.{decision.rule}", node, _then(decision.facts, "stop"))
        return Step(node, phrase, decision.rule, Stop.BREAK)

    def _admission(self, decision: Decision, node: int) -> Step:
        judgement: Judgement = decision.facts
        notify = self._run.graph.events[node].notify
        cores = (cores_phrase(judgement.own), cores_phrase(judgement.outside))
        return Step(node, (f"admitted.{decision.rule}", node, notify, *cores), decision.rule)

    def _refusal(self, decision: Decision, node: int) -> Step:
        refusal: Judgement = decision.facts
        detail = refusal.detail.value if refusal.detail else ""
        code = "CROWD" if refusal.crowd else detail or "KERNEL"
        tag = f"EXIST_DEADLOCK {detail}".strip()
        spotlight = spotlights.of_refusal(self._run, refusal)
        return Step(node, (f"refused.{code}", node, refusal.culprit), tag, spotlight=spotlight)

    def _cut(self, decision: Decision, node: int) -> Step:
        pieces: Pieces = decision.facts
        cut = pieces.cut
        sizes = [piece.hi - piece.lo if piece else 0 for piece in (pieces.left, pieces.right)]
        at = node if cut.removed is None else cut.removed
        code = "step.cut" if cut.removed is None else "step.deadlock_cut"
        phrase = (code, at, cause_of_cut(self._run, cut).phrase, *sizes)
        also = () if at == node else (at,)
        spotlight = spotlights.of_cut(self._run, cut)
        return Step(node, phrase, decision.rule, Stop.BREAK, also=also, spotlight=spotlight)

    def _run_verdict(self, decision: Decision, node: int) -> Step:
        verdict: RunVerdict = decision.facts
        stream = self._run.graph.nodes[node].stream
        phrase = (f"step.{decision.rule}", stream, verdict.run)
        return Step(node, phrase, decision.rule, also=verdict.run)

    def _round(self, decision: Decision, node: int) -> Step:
        return Step(node, (f"step.{decision.rule}", decision.facts), decision.rule)

    def _per_op(self, decision: Decision, node: int) -> Step:
        return Step(node, ("step.PER_OP", node), "DEBUG_PER_OP_MAX_CORE")

    def _failure(self, decision: Decision, node: int) -> Step:
        cause = compilation_failure(self._run)
        phrase = ("step.failure", node, cause.phrase if cause else "")
        return Step(node, phrase, decision.rule, Stop.BREAK, spotlight=Spotlight([node]))

    def _post(self, decision: Decision, node: int) -> Step:
        run = self._run
        scope: Scope = decision.facts
        place = run.scope_of[scope.pool[scope.lo]]
        if scope.is_fused and scope.post:
            counts = (len(scope.post.kept), len(runs_of(run.graph, scope.nodes)))
            phrase = ("step.fused", place, node, *counts, len(scope.post.handshakes))
            return Step(node, phrase, decision.rule)
        is_fatal = scope is run.unrecoverable
        cause = compilation_failure(run) if is_fatal else cause_of_failure(run, scope)
        return Step(node, ("step.not_fused", place, cause.phrase if cause else ""), decision.rule)

    def _result(self, decision: Decision, node: int) -> Step:
        return result_step(self._run)


def _then(cursors: Sequence[Cursor], tense: str = "then") -> list[Phrase]:
    """What became of each stream; a model of hundreds has the rest in the table of streams."""
    told: list[Phrase] = [
        (_STATE_CODES[tense, cursor.state], cursor.stream, cursor.node, cursor.awaits)
        for cursor in cursors[:LISTED_STREAMS]
    ]
    if len(cursors) > LISTED_STREAMS:
        told.append(("then.others", len(cursors) - LISTED_STREAMS))
    return told

"""The answer in words: what GE allocated, which setting to ask for, or what is missing."""

from collections.abc import Iterator
from typing import NamedTuple

from skviz.ge.advice import Position, rests_on_dumped_order
from skviz.ge.answer import Answer
from skviz.ge.gaps import Cause, Gap
from skviz.ge.memory.blocks import WORKSPACE
from skviz.ge.memory.estimate import SUBGRAPHS
from skviz.ge.model.dump import Recorded
from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import ATC, FRONT_ENDS, GE_API, TORCHAIR
from skviz.ge.ranking import TIE, Outcome, is_gain
from skviz.text import tr
from skviz.text.phrases import format_bytes

LISTED = 3
TIE_PERCENT = round(100 * TIE)


class Verdict(NamedTuple):
    headline: str
    remark: str = ""

    @property
    def line(self) -> str:
        return tr("{0}, {1}.", *self) if self.remark else tr("{0}.", self.headline)


class Tip(NamedTuple):
    """What the users of one front end should do."""

    front_end: str
    write: str
    """Empty if they should change nothing."""
    effect: str


def verdict(answer: Answer) -> Verdict:
    """A recorded fact comes before any estimate."""
    return placement_verdict(answer) or ranking_verdict(answer)


def placement_verdict(answer: Answer) -> Verdict | None:
    if (placement := answer.placement) is None:
        return None
    headline = tr("GE allocated {0:bytes}", placement.arena_bytes)
    ports = placement.arena_bytes - placement.reusable_bytes
    if answer.packing_bytes is None:
        remark = tr(
            "of which {0:bytes} is inputs and outputs, and {1:bytes} reusable",
            ports,
            placement.reusable_bytes,
        )
    else:
        remark = tr(
            "of which {0:bytes} is inputs and outputs, {1:bytes} live tensors, "
            "and {2:bytes} packing",
            ports,
            answer.recorded_bytes,
            answer.packing_bytes,
        )
    return Verdict(headline, remark)


def ranking_verdict(answer: Answer) -> Verdict:
    ranking = answer.ranking
    if not any(each.is_valid and each.setting.is_offered for each in ranking.outcomes):
        return Verdict(tr("No setting gives a valid order"))
    if ranking.gap:
        return gap_verdict(answer.model, ranking.gap)
    best, position = ranking.best, answer.positions[answer.front_end]
    assert best is not None
    if position and position.better:
        return Verdict(_lowest(answer, position.better), _gain(answer, position))
    if position is None and not ranking.all_equal:
        return Verdict(_lowest(answer, best))
    peak = (position.present_bytes if position else None) or best.peak_bytes or 0
    if not peak:
        remark = tr("since all are weights, inputs or outputs")
        return Verdict(tr("No tensor here needs reusable memory"), remark)
    if ranking.all_equal or position is None:
        headline = tr("Every setting peaks at {0:bytes}", best.peak_bytes)
    elif _torchair_default_if_worse(answer):
        headline = tr(
            "With atc, keep {0}: it peaks at {1:bytes}", position.present.setting.label, peak
        )
    else:
        headline = tr("Keep {0}: it peaks at {1:bytes}", position.present.setting.label, peak)
    return Verdict(headline, _why_no_gain(answer, best, peak))


def _lowest(answer: Answer, outcome: Outcome) -> str:
    label, peak = outcome.setting.label, outcome.peak_bytes
    best = answer.ranking.best
    if best and is_gain(peak, best.peak_bytes):
        return tr("{0} peaks lowest for {1}: {2:bytes}", label, answer.front_end, peak)
    return tr("{0} peaks lowest: {1:bytes}", label, peak)


def _gain(answer: Answer, position: Position, front_end: str = "") -> str:
    assert position.better is not None
    label, present = position.present.setting.label, position.present_bytes
    role = _role(answer.model.recorded, position, front_end or answer.front_end)
    if present is None:
        return tr("{0}, {1}, gives no valid order", label, role)
    percent = min(round(100 * (present - (position.better.peak_bytes or 0)) / present), 99)
    return tr("{0}% below {1} ({2:bytes}), {3}", percent, label, present, role)


def _role(recorded: Recorded | None, position: Position, front_end: str) -> str:
    """How we know that this is the user's present setting."""
    if recorded is None or not position.is_recorded:
        if front_end == GE_API:
            return tr("the default for inference")
        return tr("the default of {0}", front_end)
    if recorded.sorting_mode is not None:
        return tr("the setting that the dump recorded")
    if recorded.is_o1:
        return tr("the default at O1, which the dump left in force")
    if recorded.training:
        return tr("the default for training, which the dump left in force")
    return tr("the default for inference, which the dump left in force")


def _torchair_default_if_worse(answer: Answer) -> int | None:
    """Its peak, if the dump may be TorchAir's and another setting would gain there."""
    may_be_any = answer.front_end == GE_API and answer.model.recorded is None
    torchair = answer.positions[TORCHAIR] if may_be_any else None
    return torchair.present_bytes if torchair and torchair.better else None


def _why_no_gain(answer: Answer, best: Outcome, peak: int) -> str:
    if is_gain(peak, best.peak_bytes) and answer.front_end not in best.setting.spellings():
        return tr(
            "as {0} cannot ask for {1} ({2:bytes})",
            answer.front_end,
            best.setting.label,
            best.peak_bytes,
        )
    if worse := _torchair_default_if_worse(answer):
        return tr("but the default of TorchAir peaks at {0:bytes}", worse)
    bound = answer.lower_bound_bytes
    if bound is not None and bound >= peak:
        return tr("and no order does better")
    if not is_gain(peak, bound):
        return tr("and no order gains even {0}%", TIE_PERCENT)
    return "" if answer.ranking.all_equal else tr("and no setting gains even {0}%", TIE_PERCENT)


def gap_verdict(model: Model, gap: Gap) -> Verdict:
    names = _few(gap.graph.names(gap.nodes))
    if gap.cause is Cause.NO_SIZES:
        return Verdict(tr("The dump has no sizes"), tr("so dump again with {0}", "DUMP_GE_GRAPH=2"))
    if gap.cause is Cause.NOT_INFERRED:
        return Verdict(tr("Shapes are not inferred yet"), tr("so open a later stage"))
    if gap.cause is Cause.STREAMS:
        remark = tr("since this graph runs on {0} streams", gap.amount)
        return Verdict(tr("The estimate does not hold"), remark)
    if gap.cause is Cause.DYNAMIC_INPUTS and model.open_inputs:
        remark = tr("so give the dynamic dimensions, as with --input-shape")
        return Verdict(tr("No best sort until shapes are known"), remark)
    if gap.cause is Cause.DYNAMIC_INPUTS:
        remark = tr("as those of {0} are dynamic; compile with fixed ones", names)
        return Verdict(tr("No best sort until shapes are known"), remark)
    headline = tr("No best sort: {0:size is/sizes are} unknown", gap.amount)
    if model.missing_files:
        files = _few(list(model.missing_files))
        return Verdict(headline, tr("as {0} could not be read from the model's folder", files))
    first = gap.graph.ops[gap.nodes[0]]
    if model.open_inputs:
        remark = tr(
            "starting at {0}, of the type {1}; check that the given shapes fit the model",
            first.name,
            first.type,
        )
        return Verdict(headline, remark)
    return Verdict(headline, tr("starting at {0}, of the type {1}", first.name, first.type))


def input_shape_example(model: Model) -> str:
    """`--input-shape` for this model, with a word in capitals for each number to fill in."""

    def spelled(dimensions: tuple[int | str, ...] | None) -> str:
        if dimensions is None:
            return "N,N,…"
        return ",".join(str(each).upper() or "N" for each in dimensions)

    return ";".join(f"{name}:{spelled(dimensions)}" for name, dimensions in model.open_inputs)


def tips(answer: Answer) -> list[Tip]:
    """For the front ends that can have made this kind of file. Empty if none can gain."""
    unrelated = {ATC: TORCHAIR, TORCHAIR: ATC}.get(answer.front_end)
    found = [
        _tip(answer, front_end, position)
        for front_end in FRONT_ENDS
        if front_end != unrelated and (position := answer.positions[front_end])
    ]
    return found if any(tip.write for tip in found) else []


def _tip(answer: Answer, front_end: str, position: Position) -> Tip:
    if (better := position.better) is None:
        label, peak = position.present.setting.label, position.present_bytes or 0
        return Tip(front_end, "", tr("keep {0} ({1:bytes})", label, peak))
    gain = _gain(answer, position, front_end)
    effect = tr("{0}: {1:bytes}, {2}", better.setting.label, better.peak_bytes, gain)
    if rests_on_dumped_order(answer.model, better):
        effect = tr("{0}; it keeps this dump's order, which a new compilation may not have", effect)
    return Tip(front_end, better.setting.spellings()[front_end], effect)


def largest_at_peak(answer: Answer) -> Iterator[tuple[Graph, int, str]]:
    """Where to look if no order helps: the largest blocks at the peak, each with its node."""
    position = answer.positions[answer.front_end]
    if position is None or position.better or not position.present.is_valid:
        return
    sort = (answer.placement and answer.recorded_order) or position.present.highest
    for each in sort.memory.at_peak()[:LISTED] if sort.memory else ():
        name = block_name(sort.graph, each.producer, each.slot)
        text = f"{name} ({format_bytes(each.size)})"
        if sort.graph.ops[each.producer].type == "PlaceHolder":
            text = tr("{0} ({1:bytes}, which may stand for a weight)", name, each.size)
        yield sort.graph, each.producer, text


def block_name(graph: Graph, node: int, slot: int) -> str:
    name = graph.ops[node].name
    if slot == WORKSPACE:
        return tr("the workspace of {0}", name)
    if slot == SUBGRAPHS:
        return tr("the subgraphs of {0}", name)
    return f"{name}:{slot}" if slot else name


def _few(names: list[str]) -> str:
    return ", ".join(names[:LISTED]) + (", …" if names[LISTED:] else "")

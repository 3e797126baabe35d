"""What to ask each front end for, among the settings that it can reach."""

from typing import NamedTuple

from skviz.ge.model.dump import Recorded
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import ATC, GE_API, TORCHAIR, Mode, Setting, recorded_setting
from skviz.ge.ranking import Outcome, Ranking, is_gain


class Position(NamedTuple):
    """Where the users of one front end stand, and what they could have."""

    present: Outcome
    present_bytes: int | None
    """None if its order is not valid."""
    is_recorded: bool
    """The dump recorded that setting. Otherwise it is the front end's default."""
    better: Outcome | None
    """The lowest that it can reach, if that is more than a tie."""


def position_of(
    front_end: str, ranking: Ranking, model: Model, compiled_bytes: int | None = None
) -> Position | None:
    """None if the ranking does not hold, or lacks this front end's present setting.

    `compiled_bytes` is the peak of the order that GE really made, which a replay may miss.
    """
    reach = [each for each in ranking.outcomes if front_end in each.setting.spellings()]
    if ranking.gap or not reach:
        return None
    recorded = model.recorded
    setting = _recorded_by(front_end, recorded)
    wanted = setting or Setting(Mode.DFS, memory_priority=front_end == TORCHAIR)
    present = next((each for each in reach if _is_same(each.setting, wanted)), None)
    if present is None:
        return None
    peak = present.peak_bytes if present.is_valid else None
    made_this_dump = setting is not None or (recorded is None and front_end != TORCHAIR)
    if made_this_dump and compiled_bytes is not None:
        peak = compiled_bytes
    others = [each for each in reach if each.is_valid and each is not present]
    lowest = min(
        others, key=lambda each: (each.peak_bytes, rests_on_dumped_order(model, each)), default=None
    )
    gains = lowest is not None and is_gain(peak, lowest.peak_bytes)
    return Position(present, peak, setting is not None, lowest if gains else None)


def rests_on_dumped_order(model: Model, outcome: Outcome) -> bool:
    """`stable-rdfs` keeps the order that it is given, and GE's own files have been sorted."""
    is_sorted = model.format in ("ge_proto", "ge_onnx", "om")
    return is_sorted and outcome.setting.mode is Mode.STABLE_RDFS


def _recorded_by(front_end: str, recorded: Recorded | None) -> Setting | None:
    """The recorded setting, if this front end could have given it."""
    if recorded is None:
        return None
    is_possible = {
        ATC: not recorded.memory_priority and not recorded.training,
        TORCHAIR: recorded.memory_priority,
        GE_API: True,
    }
    return recorded_setting(recorded) if is_possible[front_end] else None


def _is_same(one: Setting, other: Setting) -> bool:
    return (one.mode, one.memory_priority) == (other.mode, other.memory_priority)

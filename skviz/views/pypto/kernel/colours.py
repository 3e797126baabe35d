"""The colour of each task: that of its leaf, or of the label that the user gave it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from skviz.pypto.model.task_record import CUBE, NO_CORE
from skviz.pypto.tasks.run import KernelRun
from skviz.text import tr
from skviz.views.scene import Tone

_FOR_CUBE: tuple[Tone, ...] = (
    "cube",
    "mix",
    "violet",
    "brown",
    "waiting",
    "olive",
    "teal",
    "vector",
)
_FOR_VECTOR: tuple[Tone, ...] = (
    "vector",
    "waiting",
    "teal",
    "olive",
    "brown",
    "violet",
    "mix",
    "cube",
)


@dataclass(frozen=True)
class Colours:
    """The eight groups that matter most get a tone each, and the others are grey."""

    run: KernelRun
    by_label: bool

    def group(self, task: int) -> str:
        record, leaf = self.run.record, self.run.leaf_of(task)
        if self.by_label:
            return record.kinds[record.kind_of[task]].label or tr("no label")
        return leaf.title if leaf else ""

    def tone(self, task: int) -> Tone:
        if self.run.record.core_of[task] == NO_CORE:
            return "neutral"
        return self.tones.get(self.group(task), "neutral")

    @cached_property
    def tones(self) -> dict[str, Tone]:
        work: Counter[str] = Counter()
        # A leaf on the critical path holds up all cores, however little work it is.
        cores = len(self.run.waits.cores)
        on_cube: dict[str, bool] = {}
        for use in self.run.leaves:
            labels = (self.run.record.kinds[kind].label for kind in use.kinds)
            for group in filter(None, labels) if self.by_label else [use.title]:
                work[group] += use.time + use.critical_time * cores
                on_cube.setdefault(group, use.core_type == CUBE)
        tones: dict[str, Tone] = {}
        for group, _ in work.most_common(len(_FOR_CUBE)):
            wanted = _FOR_CUBE if on_cube[group] else _FOR_VECTOR
            tones[group] = next(tone for tone in wanted if tone not in tones.values())
        return tones


def colour_name(tone: Tone) -> str:
    """The name of the theme's variable."""
    return "outline" if tone == "neutral" else tone

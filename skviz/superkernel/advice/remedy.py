"""Changes that a model's author could make, and what a replay of them gives."""

from collections.abc import Iterable
from enum import Enum
from functools import reduce
from typing import NamedTuple

from skviz.common.options import Settings, merge_settings
from skviz.superkernel.compiler.run import Launches
from skviz.superkernel.model.edits import Edit
from skviz.superkernel.sentences import SENTENCES
from skviz.text.phrases import Phrase, Text, Words


class Effort(str, Enum):
    """In the order in which advice is listed. `SENTENCES` has `effort.<value>` for each."""

    TODAY = "today"
    """An option, or the regions in the author's own code."""
    REBUILD = "rebuild"
    """Another kernel build, block count or way of launching."""
    ON_PURPOSE = "on_purpose"
    """It fuses what the author left out."""


class Remedy(NamedTuple):
    title: Phrase
    effort: Effort
    changes: Settings
    """On top of the settings of the run that it is for."""
    risk: Phrase
    lines: tuple[Text, ...] = ()
    """What to write, as the lines of a diff. A phrase is a comment that says where."""

    @property
    def snippet(self) -> str:
        return "\n".join(line if isinstance(line, str) else _comment(line) for line in self.lines)

    @property
    def key(self) -> frozenset[tuple[str, object]]:
        return frozenset(self.changes.items())


def _comment(phrase: Phrase) -> str:
    # A line break in a kernel's name would end the comment.
    return "# " + " ".join(Words(SENTENCES, str).text(phrase).split())


def editing(edits: Iterable[Edit]) -> Settings:
    return {"edit": tuple(map(str, edits))}


class Trial(NamedTuple):
    """Remedies, one on top of another, and what a replay of them gives."""

    remedies: tuple[Remedy, ...]
    launches: Launches

    @property
    def changes(self) -> Settings:
        return combined(self.remedies)

    @property
    def title(self) -> Phrase:
        titles = [remedy.title for remedy in self.remedies] or [("remedy.nothing",)]
        return reduce(lambda first, second: ("remedy.both", first, second), titles)

    @property
    def effort(self) -> Effort:
        efforts = (remedy.effort for remedy in self.remedies)
        return max(efforts, key=list(Effort).index, default=Effort.TODAY)

    @property
    def snippet(self) -> str:
        return "\n".join(remedy.snippet for remedy in self.remedies if remedy.snippet)

    @property
    def added_code(self) -> str:
        lines = self.snippet.splitlines()
        return "\n".join(line.removeprefix("+ ") for line in lines if line.startswith("+"))

    @property
    def risks(self) -> list[Phrase]:
        return list(dict.fromkeys(remedy.risk for remedy in self.remedies))

    @property
    def cost(self) -> tuple[float, int]:
        """Fewer launches are better, and then fewer changes."""
        after = self.launches.after
        return float("inf") if after is None else after, len(self.remedies)


def combined(remedies: Iterable[Remedy]) -> Settings:
    return reduce(merge_settings, (remedy.changes for remedy in remedies), {})

"""Changes that a model's author could make."""

from collections.abc import Iterable
from enum import Enum
from functools import reduce
from typing import NamedTuple

from skviz.common.options import Settings, merge_settings
from skviz.errors import UsageError
from skviz.superkernel.model.edits import Edit
from skviz.superkernel.sentences import SENTENCES
from skviz.text import tr
from skviz.text.bilingual import changed_in_each
from skviz.text.phrases import Phrase, Text, Words
from skviz.text.width import wrap

COMMENT_WIDTH = 86


class Effort(str, Enum):
    """In the order in which advice is listed. `SENTENCES` has `effort.<value>` for each."""

    TODAY = "today"
    """An option, or the regions in the author's own code."""
    REBUILD = "rebuild"
    """Another kernel build, block count or way of launching."""
    ON_PURPOSE = "on_purpose"
    """It fuses what the author left out."""


class Allowance(str, Enum):
    """What a plan does only if the user allows it."""

    BYPASS = "bypass"
    """Dropping one of the compiler's safety checks."""
    REBUILD = "rebuild"
    EXCLUDED = "excluded"
    """Fusing what is in an unnamed region, or outside the named ones."""


Allowed = frozenset[Allowance]


def parse_allowed(names: str | Iterable[str]) -> Allowed:
    """
    >>> sorted(each.value for each in parse_allowed("rebuild, bypass"))
    ['bypass', 'rebuild']
    """
    listed = names if isinstance(names, str) else ",".join(names)
    wanted = {name.strip() for name in listed.split(",")} - {""}
    known = [each.value for each in Allowance]
    if unknown := sorted(wanted.difference(known)):
        raise UsageError(tr("--allow takes {0}, not {1}", ", ".join(known), repr(unknown[0])))
    return frozenset(map(Allowance, wanted))


class Remedy(NamedTuple):
    title: Phrase
    effort: Effort
    changes: Settings
    """On top of the settings of the run that it is for."""
    risk: Phrase
    lines: tuple[Text, ...] = ()
    """Comments on the kernels to change. The lines for options and regions belong to a `Trial`."""
    drops_a_check: bool = False

    @property
    def key(self) -> frozenset[tuple[str, object]]:
        return frozenset(self.changes.items())

    @property
    def needs(self) -> Allowed:
        needed = {
            Allowance.BYPASS: self.drops_a_check,
            Allowance.REBUILD: self.effort is Effort.REBUILD,
            Allowance.EXCLUDED: self.effort is Effort.ON_PURPOSE,
        }
        return frozenset(each for each, is_needed in needed.items() if is_needed)


def editing(edits: Iterable[Edit]) -> Settings:
    return {"edit": tuple(map(str, edits))}


def combined(remedies: Iterable[Remedy]) -> Settings:
    return reduce(merge_settings, (remedy.changes for remedy in remedies), {})


def snippet_of(lines: Iterable[Text], width: int = COMMENT_WIDTH) -> str:
    """The lines of a diff. A phrase becomes a comment, which no line break in a name can end."""
    say = Words(SENTENCES, str).text
    return "\n".join(
        line if isinstance(line, str) else _comment(say(line), width) for line in lines
    )


def added_code(snippet: str) -> str:
    """What a snippet adds, ready to paste."""
    added = (line for line in snippet.split("\n") if line.startswith("+"))
    return "\n".join(line.removeprefix("+ ") for line in added)


def _comment(text: str, width: int) -> str:
    def commented(version: str) -> str:
        return "\n".join(f"# {line}" for line in wrap(" ".join(version.split()), width))

    return changed_in_each(text, commented)

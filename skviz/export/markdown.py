"""A run's findings and advice as Markdown."""

import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote_plus

from skviz import __version__
from skviz.common.options import as_arguments
from skviz.export.extras import Extras
from skviz.sessions.format import Note
from skviz.text import msg, tr
from skviz.views.base import Section
from skviz.views.opened import Opened

# An underscore inside a word is no markup, and names are full of them.
MARKUP = re.compile(r"[\\`*\[\]<>&|~$@#]|(?<![^\W_])_|_(?![^\W_])")
_PLACES = {"step": msg("step {0}"), "node": msg("node {0}")}


def report(opened: Opened, extras: Extras) -> bytes:
    opened.run.settle()
    entry = opened.entry
    blocks = [f"# {entry.engine.title}: {as_text(opened.names[0])}"]
    blocks.append(tr("{0}. Replayed by skviz {1}.", as_text(opened.run.size()), __version__))
    if opened.settings:
        blocks += [tr("With these settings:"), _fenced(shlex.join(as_arguments(opened.settings)))]
    for section in _sections(opened, extras):
        blocks.append(f"## {as_text(section.title)}")
        blocks.append("\n".join(f"- {as_text(point)}" for point in section.points))
        blocks.append(_fenced(section.snippet) if section.snippet else "")
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def as_text(text: str) -> str:
    r"""One line, in which nothing is markup.

    >>> print(as_text("layer_0 is <b>*big*</b>\nnow"))
    layer_0 is \<b\>\*big\*\</b\> now
    """
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _sections(opened: Opened, extras: Extras) -> Iterator[Section]:
    yield from opened.run.report()
    if opened.versus and opened.comparison:
        other = opened.versus
        title = tr("This run (A) against {0} (B; {1})", opened.names[1], other.run.basis())
        yield Section(title, opened.comparison.summary)
    if notes := [_described(note, opened) for note in extras.notes if note.text]:
        yield Section(tr("Notes"), notes)
    only_on_b = [note for note in extras.versus_notes if note.text and note not in extras.notes]
    if opened.versus and only_on_b:
        yield Section(tr("Notes on B"), [_described(note, opened.versus) for note in only_on_b])


def _described(note: Note, opened: Opened) -> str:
    kind, _, name = note.target.partition(":")
    place = tr(_PLACES[kind], name) if kind in _PLACES else f"{kind} {name}"
    if opened.is_about(note):
        return f"{place}: {note.text}"
    settings = unquote_plus(note.variant) or tr("as recorded")
    return tr("{0}, under other settings ({1}): {2}", place, settings, note.text)


def _fenced(code: str) -> str:
    longest = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}\n{code}\n{fence}"

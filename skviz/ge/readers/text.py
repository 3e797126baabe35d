"""Protobuf text format, parsed by the library after the unwanted bulk is cut out.

The library's parser is pure Python, and most of a dump is attributes that no sort reads.
GE prints one field a line and indents by nesting, so a block ends at the first `}` of its own
indentation. Text that is laid out in any other way matches no pattern, and is parsed whole.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from google.protobuf import text_format
from google.protobuf.message import Message

from skviz.errors import InputError
from skviz.inputs import limits
from skviz.inputs.files import File
from skviz.text import msg, tr
from skviz.work.progress import Stage, stage

# Each pattern starts at a line end and stops before one. Group 1 is the line's indentation.
_NEW_LINE = r"\n([ \t]{1,64})"
_REST_OF_BLOCK = r"(?:\n\1[ \t].*)*\n\1\}(?=\n)"
_LONGEST_CAUSE = 120
_CUT_SHORT = msg("{0}: cut short or damaged near line {1:count} ({2})")
_DAMAGED = msg("{0}: damaged near line {1:count} ({2})")
_NODE_SPELLINGS = ("op {", "op{", "node {", "node{")


def blocks(field: str, key_field: str, *, keep: str) -> str:
    """A pattern for the `field` blocks whose first line, `key_field`, does not match `keep`."""
    return rf'{field} \{{\n\1[ \t]+{key_field}: "(?!(?:{keep})")[^"\\\n]*"{_REST_OF_BLOCK}'


def contents(field: str) -> str:
    """A pattern for the `field` blocks that are still counted, but emptied of all but a name."""
    return rf'(?P<emptied>{field} \{{(?:\n[ \t]+name: "[^"\\\n]*")?){_REST_OF_BLOCK}'


def scalars(*, keep: str) -> str:
    """A pattern for the lines that hold one value of a field that does not match `keep`."""
    return rf"""(?!(?:{keep}):)\w+: (?:[\w.+-]+|"[^"\\\n]*")(?=\n[ \t]*[a-z}}])"""


def non_integers(*fields: str) -> str:
    """A pattern for these fields where they hold no integer. Each becomes `unread_<field> {}`."""
    integer = r"-?(?:\d{1,19}|0[xX][0-9a-fA-F]+)(?![\w.])"
    value = r"""[\w.+-]+|"(?:[^"\\\n]|\\.)*"|\[[^\]\n]*\]"""
    block = rf":? \{{(?:[^{{}}\n]*\}}|{_REST_OF_BLOCK})"
    return rf"(?P<unread>{'|'.join(fields)})(?:: (?!{integer})(?:{value})|{block})(?=\n)"


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(f"{_NEW_LINE}(?:{'|'.join(patterns)})")


class Repeats:
    """The blocks of a field that mostly say the same, each parsed once.

    In the text, such a block comes to hold only `repeat`, its place among `messages`, from 1.
    """

    def __init__(self, field: str, new_message: Callable[[], Message]) -> None:
        self.messages: list[Message] = []
        self._pattern = re.compile(rf"{_NEW_LINE}{field} \{{(?P<rest>{_REST_OF_BLOCK})")
        self._field = field
        self._new_message = new_message

    def taken_from(self, text: str) -> str:
        stand_in = cache(self._stand_in)
        return self._pattern.sub(lambda match: stand_in(match["rest"]) or match[0], text)

    def _stand_in(self, rest: str) -> str:
        """As many lines as the block. A damaged one is left for the parser to report in place."""
        message = self._new_message()
        try:
            text_format.Parse(rest[:-1], message, allow_unknown_field=True)
        except (text_format.ParseError, ValueError):
            return ""
        self.messages.append(message)
        return f"\n{self._field} {{ repeat: {len(self.messages)} }}" + "\n" * rest.count("\n")


def parse(
    file: File,
    text: str,
    message: Message,
    unwanted: re.Pattern[str] | None = None,
    repeats: Repeats | None = None,
) -> None:
    """Fill `message` from `text`, leaving out what `unwanted` matches."""
    # The parser would take minutes to reach the limit.
    limits.require_within(limits.NODES, sum(map(text.count, _NODE_SPELLINGS)), msg("nodes"), file)
    with stage(tr("Parsing {0}", file.path.name)) as progress:
        try:
            wanted = unwanted.sub(_remainder, text) if unwanted else text
            lines = (repeats.taken_from(wanted) if repeats else wanted).split("\n")
            progress.total = len(lines)
            text_format.ParseLines(  # type: ignore[attr-defined]  # the stubs lack it
                _counted(lines, progress), message, allow_unknown_field=True
            )
        except (text_format.ParseError, ValueError) as fault:
            # The message quotes the line, which may be the whole file.
            cause = re.sub(r"^\d+:\d+ : (?:'.*': )?", "", str(fault))[:_LONGEST_CAUSE]
            line = _line_in_file(progress.done, text, unwanted)
            refusal = _CUT_SHORT if progress.done == len(lines) else _DAMAGED
            raise InputError(tr(refusal, file, line, cause)) from fault
        except RecursionError as fault:
            raise InputError(tr("{0}: its blocks are nested too deeply", file)) from fault


def _remainder(match: re.Match[str]) -> str:
    if match.lastgroup == "unread":
        return f"\nunread_{match['unread']} {{}}"
    return f"\n{match['emptied']}}}" if match.lastgroup == "emptied" else ""


def _counted(lines: list[str], progress: Stage) -> Iterator[str]:
    for line in lines:
        progress.done += 1
        if line:
            yield line


def _line_in_file(line: int, text: str, unwanted: re.Pattern[str] | None) -> int:
    """Add the lines that were cut out ahead of a line of the parsed text."""
    kept = 1
    cut = position = 0
    for match in unwanted.finditer(text) if unwanted else ():
        kept += text.count("\n", position, match.start())
        if kept >= line:
            break
        remaining = _remainder(match).count("\n")
        kept += remaining
        cut += match[0].count("\n") - remaining
        position = match.end()
    return line + cut

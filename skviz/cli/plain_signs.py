"""Plain signs for a terminal that lacks ours, since a `?` for a tick would read as doubt.

>>> "✓ 20 → 11 算".encode("ascii", PLAIN)
b'OK 20 -> 11 ?'
"""

import codecs

PLAIN = "skviz.plain"
"""The name of an error handler for encoding."""

_SIGNS = "✓✕≠≈→↑◇∞×µ±−–·…“”’"
_SPELLINGS = """OK X != ~ -> ^ * inf x u +/- - - - ... " " '"""  # not a message
_PLAIN = dict(zip(_SIGNS, _SPELLINGS.split(), strict=True))


def _spell(fault: UnicodeError) -> tuple[str, int]:
    assert isinstance(fault, UnicodeEncodeError)
    lacking = fault.object[fault.start : fault.end]
    return "".join(_PLAIN.get(sign, "?") for sign in lacking), fault.end


codecs.register_error(PLAIN, _spell)

"""A scope's break, which the split log and the log of fail reasons spell alike."""

import re

from skviz.superkernel.model.record import RecordedBreak
from skviz.superkernel.readers.logs import NUMBER, text_of

_REASON = re.compile(rb"breakReason=(.*?)(?:, triggerNode=%b|, \w+=|\s*$)" % NUMBER)
_STREAM = re.compile(rb", triggerStream=%b" % NUMBER)
_SYNC_NODES = re.compile(rb", syncAllNodes=\[([\d, ]*)\]")
_REASONS_BY_WORDS = {
    b"core drop": "SCHEMODE_CORE_DROP",
    b"core rise": "SCHEMODE_CORE_RISE",
    # The logs of June 2026 have sentences in place of names.
    b"unfusible node in": "UNFUSIBLE_NODE",
    b"deadlock in": "DEADLOCK_DETECTED",
    b"less than": "SCHEMODE_CORE_DROP",
    b"greater than": "SCHEMODE_CORE_RISE",
    b"Per-Op": "NONE",
    b"DEBUG_PER_OP_MAX_CORE": "NONE",
}


def parse_break(text: bytes) -> RecordedBreak:
    # A log that was pasted from a chat or a web page has no-break spaces.
    text = text.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    found = _REASON.search(text)
    if found is None:
        return RecordedBreak("NONE")
    # One name covers both schedule-mode breaks; the detail tells them apart.
    telling = text if found[1] == b"SYNCALL_OP_DROP" else found[1]
    known = (name for words, name in _REASONS_BY_WORDS.items() if words in telling)
    reason = next(known, text_of(found[1]))
    if reason == "NONE" or not found[2]:
        return RecordedBreak(reason)
    stream = _STREAM.search(text)
    return RecordedBreak(
        reason, int(found[2]), int(stream[1]) if stream else None, _sync_nodes(text)
    )


def _sync_nodes(text: bytes) -> tuple[int, ...] | None:
    if listed := _SYNC_NODES.search(text):
        return tuple(map(int, re.findall(NUMBER, listed[1])))
    # Compilers with launch shapes leave an empty list out.
    return () if b"beforeSk=" in text else None

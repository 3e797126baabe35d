"""`sk_scope_split.log`: the scopes after each pass, and the final ones."""

import re
from dataclasses import dataclass, field

from msgspec import Struct

from skviz.files import File
from skviz.superkernel.readers.logs import NODE_ID, NUMBER, text_of, unmarked
from skviz.superkernel.record import Listing, RecordedRun, RecordedScope, SplitRecord
from skviz.superkernel.rules import JULY_2026, SEPTEMBER_2026

_RULE = b"====="
"""Every banner has it. Most chunks have none, and this is the quicker search."""
_BANNER = re.compile(
    rb"=====(?:\[ScopeSplitPipeline\] (?:iteration (?P<round>\d{1,9})|running pass: (?P<pass>\w+))"
    rb"| Scope split results (?:begin: pass=(?P<begin>\w+), totalScopes=(?P<total>\d{1,9})"
    rb"|end: pass=(?P<end>\w+)))[ =]"
)
_HEADER = re.compile(rb"\(scopeId=%b\): %b nodes.*" % (NUMBER, NUMBER))
_BREAK = re.compile(rb"BreakInfo:(.*)")
_REASON = re.compile(rb"breakReason=(.*?)(?:, triggerNode=%b|, \w+=|\s*$)" % NUMBER)
_RUN = re.compile(rb"streamIdx=%b, headNode=%b, tailNode=%b, nodeSize=%b" % ((NUMBER,) * 4))

_FINAL = "ScopeSplitPipelineFinal"
_PASS_NAMES = {
    "InitialScopeSplitPass": "initial",
    "ScheModeKernelSplitPass": "sche_mode",
    "DeadlockRefinePass": "deadlock",
    "DefaultNodeProcessPass": "default_nodes",
    "EventOnlyStreamRemovePass": "event_only",
    "PerOpMaxCoreSplitPass": "per_op",
}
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
_RULES_BY_WORDS = {
    b"beforeSk=": SEPTEMBER_2026.name,
    b"core drop": JULY_2026.name,
    b"core rise": JULY_2026.name,
    b"parentScope=": JULY_2026.name,
}


class SplitLog(Struct, frozen=True):
    """The last run of a log. The defaults stand for a dump without one."""

    record: SplitRecord | None = None
    is_cut_short: bool = False
    rule_sets: frozenset[str] = frozenset()
    """Those whose wording it has."""


class _OpenScope(Struct, gc=False):
    scope_id: int
    size: int
    break_text: bytes = b""
    nodes: tuple[int, ...] = ()
    runs: tuple[RecordedRun, ...] = ()


@dataclass
class _Reading:
    """The last run of a log, so far."""

    round: int | None = None
    running: str | None = None
    listings: list[Listing] = field(default_factory=list)
    final: tuple[RecordedScope, ...] | None = None
    is_broken: bool = False
    """A listing was left unfinished, or lacks lines."""
    break_texts: dict[bytes, tuple[str, int | None]] = field(default_factory=dict)
    _listing: tuple[str, int] | None = None
    _scopes: list[_OpenScope] = field(default_factory=list)

    def result(self) -> SplitLog:
        is_unfinished = self.final is None and not self.is_broken
        stopped_in = self.running if is_unfinished else None
        texts = b"\n".join(self.break_texts)
        return SplitLog(
            SplitRecord(self.round, tuple(self.listings), self.final, stopped_in),
            self.is_broken or (self.final is None and self.running is None),
            frozenset(name for words, name in _RULES_BY_WORDS.items() if words in texts),
        )

    def take_banner(self, banner: re.Match[bytes]) -> None:
        if self._listing and not banner["end"]:
            self.is_broken, self._listing = True, None
        if banner["round"]:
            self.round = int(banner["round"])
        elif banner["pass"]:
            self.running = _pass_name(banner["pass"])
        elif banner["begin"]:
            self._listing, self._scopes = (_pass_name(banner["begin"]), int(banner["total"])), []
        elif self._listing:
            self._close_listing(*self._listing)
            self._listing = self.running = None

    def take_lines(self, chunk: bytes, start: int, stop: int) -> None:
        """Take the lines between two banners."""
        if self._listing is None:
            return
        while header := _next_header(chunk, start, stop):
            self._extend_scope(chunk, start, header.start())
            self._scopes.append(_OpenScope(int(header[1]), int(header[2])))
            start = header.end()
        self._extend_scope(chunk, start, stop)

    def finish(self, last_chunk: bytes) -> None:
        # A whole log ends with a banner, whose line end an editor may have dropped.
        unended_line = last_chunk.rpartition(b"\n")[2].strip()
        is_cut_within_line = bool(unended_line) and not _BANNER.search(unended_line)
        self.is_broken |= self._listing is not None or is_cut_within_line

    def _extend_scope(self, chunk: bytes, start: int, stop: int) -> None:
        if not self._scopes:
            return
        scope = self._scopes[-1]
        if not scope.nodes and (found := _BREAK.search(chunk, start, stop)):
            scope.break_text = found[1]
        scope.nodes += tuple(map(int, NODE_ID.findall(chunk, start, stop)))
        if self._listing and self._listing[0] == _FINAL:
            runs = _RUN.findall(chunk, start, stop)
            scope.runs += tuple(RecordedRun(*map(int, run)) for run in runs)

    def _close_listing(self, name: str, total: int) -> None:
        if len(self._scopes) != total or any(len(s.nodes) != s.size for s in self._scopes):
            self.is_broken = True
            return
        scopes = tuple(map(self._recorded, self._scopes))
        if name == _FINAL:
            self.final = scopes
        else:
            self.listings.append(Listing(self.round, name, scopes))

    def _recorded(self, scope: _OpenScope) -> RecordedScope:
        if scope.break_text not in self.break_texts:
            self.break_texts[scope.break_text] = _parse_break(unmarked(scope.break_text))
        reason, trigger = self.break_texts[scope.break_text]
        return RecordedScope(scope.scope_id, scope.nodes, reason, trigger, scope.runs)


def read_split_log(file: File) -> SplitLog:
    log, chunk = _Reading(), b""
    for chunk in file.chunks():
        start = 0
        for banner in _BANNER.finditer(chunk) if _RULE in chunk else ():
            log.take_lines(chunk, start, banner.start())
            if banner["round"] == b"1" or log.final is not None:
                log = _Reading()
            log.take_banner(banner)
            start = banner.end()
        log.take_lines(chunk, start, len(chunk))
    log.finish(chunk)
    return log.result()


def _next_header(chunk: bytes, start: int, stop: int) -> re.Match[bytes] | None:
    # Few lines have a bracket, and one byte is found ten times as quickly as a pattern.
    bracket = chunk.find(b"(", start, stop)
    return _HEADER.search(chunk, bracket, stop) if bracket >= 0 else None


def _pass_name(logged: bytes) -> str:
    name = text_of(logged)
    return _PASS_NAMES.get(name, name)


def _parse_break(text: bytes) -> tuple[str, int | None]:
    found = _REASON.search(text)
    if found is None:
        return "NONE", None
    # One name covers both schedule-mode breaks; the detail tells them apart.
    telling = text if found[1] == b"SYNCALL_OP_DROP" else found[1]
    known = (name for words, name in _REASONS_BY_WORDS.items() if words in telling)
    reason = next(known, text_of(found[1]))
    return reason, int(found[2]) if found[2] and reason != "NONE" else None

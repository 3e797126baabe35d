"""`sk_scope_split.log`: the scopes after each pass, and the final ones."""

import re
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import astuple

from skviz.inputs.files import File
from skviz.superkernel.model.record import (
    PASS_NAMES,
    PassListing,
    RecordedBreak,
    RecordedScope,
    SplitRecord,
    StreamRun,
)
from skviz.superkernel.model.revision import Mark
from skviz.superkernel.readers.breaks import parse_break
from skviz.superkernel.readers.logs import NODE_ID, NUMBER, text_of, unmarked

_RULE = b"====="
"""Every banner has it. Most chunks have none, which `rfind` tells twice as quickly as `in`."""
_BANNER = re.compile(
    rb"=====(?:\[ScopeSplitPipeline\] (?:iteration (?P<round>\d{1,9})"
    rb"|running pass: (?P<pass>[^\s=]{1,200}))"
    rb"| Scope split results (?:begin: pass=(?P<begin>\w+), totalScopes=(?P<total>\d{1,9})"
    rb"|end: pass=(?P<end>\w+)))[ =]"
)
_HEADER = re.compile(rb"\(scopeId=%b\): %b nodes.*" % (NUMBER, NUMBER))
_BREAK = re.compile(rb"BreakInfo:(.*)")
_RUN = re.compile(rb"streamIdx=%b, headNode=%b, tailNode=%b, nodeSize=%b" % ((NUMBER,) * 4))

_FINAL = "ScopeSplitPipelineFinal"
_MARKS = (Mark.CORE_DROP, Mark.CORE_RISE, Mark.PARENT_SCOPE, Mark.SHAPE_BEFORE)


class SplitLog(Struct, frozen=True):
    """The last run of a log. The defaults stand for a dump without one."""

    record: SplitRecord | None = None
    is_cut_short: bool = False
    is_miscounted: bool = False
    has_earlier_run: bool = False
    marks: tuple[Mark, ...] = ()


class _OpenScope(Struct, gc=False):
    scope_id: int
    size: int
    break_text: bytes = b""
    nodes: tuple[int, ...] = ()
    runs: tuple[StreamRun, ...] = ()


@dataclass
class _Reading:
    """The last run of a log, so far."""

    has_earlier_run: bool = False
    round: int | None = None
    passes: dict[str, None] = field(default_factory=dict)
    running: str | None = None
    listings: list[PassListing] = field(default_factory=list)
    final: tuple[RecordedScope, ...] | None = None
    is_broken: bool = False
    """A listing was left unfinished, or lacks lines."""
    is_miscounted: bool = False
    """A finished listing is not as long as its headers say."""
    break_texts: dict[bytes, RecordedBreak] = field(default_factory=dict)
    _listing: tuple[str, int] | None = None
    _scopes: list[_OpenScope] = field(default_factory=list)

    def result(self) -> SplitLog:
        is_unfinished = self.final is None and not self.is_broken
        stopped_in = self.running if is_unfinished else None
        texts = b"\n".join(self.break_texts)
        return SplitLog(
            SplitRecord(
                self.round, tuple(self.listings), self.final, stopped_in, tuple(self.passes)
            ),
            self.is_broken or (self.final is None and self.running is None),
            self.is_miscounted,
            self.has_earlier_run,
            tuple(mark for mark in _MARKS if mark.encode() in texts),
        )

    def take_banner(self, banner: re.Match[bytes]) -> None:
        if self._listing and not banner["end"]:
            self.is_broken, self._listing = True, None
        if banner["round"]:
            self.round = int(banner["round"])
        elif banner["pass"]:
            self.running = _pass_name(banner["pass"])
            self.passes[self.running] = None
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
            scope.runs += tuple(StreamRun(*map(int, run)) for run in runs)

    def _close_listing(self, name: str, total: int) -> None:
        if len(self._scopes) != total or any(len(s.nodes) != s.size for s in self._scopes):
            self.is_broken = self.is_miscounted = True
            return
        scopes = tuple(map(self._recorded, self._scopes))
        if name == _FINAL:
            self.final = scopes
        else:
            self.listings.append(PassListing(self.round, name, scopes))

    def _recorded(self, scope: _OpenScope) -> RecordedScope:
        if scope.break_text not in self.break_texts:
            self.break_texts[scope.break_text] = parse_break(unmarked(scope.break_text))
        reason, trigger, stream, sync_nodes = astuple(self.break_texts[scope.break_text])
        return RecordedScope(
            scope.scope_id, scope.nodes, reason, trigger, scope.runs, stream, sync_nodes
        )


def read_split_log(file: File) -> SplitLog:
    log, chunk = _Reading(), b""
    for chunk in file.chunks():
        start = 0
        for banner in _BANNER.finditer(chunk) if chunk.rfind(_RULE) >= 0 else ():
            log.take_lines(chunk, start, banner.start())
            if banner["round"] == b"1" or log.final is not None:
                log = _Reading(has_earlier_run=bool(log.passes) or log.final is not None)
            log.take_banner(banner)
            start = banner.end()
        log.take_lines(chunk, start, len(chunk))
    log.finish(chunk)
    return log.result()


def _next_header(chunk: bytes, start: int, stop: int) -> re.Match[bytes] | None:
    # Few lines have a parenthesis, and one byte is found ten times as quickly as a pattern.
    bracket = chunk.find(b"(", start, stop)
    return _HEADER.search(chunk, bracket, stop) if bracket >= 0 else None


def _pass_name(logged: bytes) -> str:
    name = text_of(logged)
    return PASS_NAMES.get(name, name)

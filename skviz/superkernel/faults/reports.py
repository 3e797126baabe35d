"""Reading fault reports from a plog, the end of `super_kernel.log`, or a saved console.

The runtime tells of the failed task and its cores. For a super kernel, the compiler's handler adds
a part of its own. Lines are matched on their keys, since prefixes and wordings vary.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from skviz.superkernel.model.attached import Side

TIMEOUT = "timeout or trap error"  # not a message
ENTRY = re.compile(r"sk_(constant_)?entry")

_SIGN = re.compile(
    rb"core id is|errorStr|kernel_name=|SkDfxInfo|\[Core |\[node |function name|running info"
    rb"|wait timeout|task failed|minutes timeout|507046"
)
_PID = re.compile(r"(?:[A-Z]\(|pid=|PID: ?|\d \[)(\d{1,10})[,)\]:]")
_NUMBER = r"(\d{1,10})"
_HEX = r"((?:0x)?[0-9a-fA-F]{1,16})"


@dataclass
class CoreReport:
    side: Side
    number: int
    pc: int | None = None
    cond: int = 0
    """The COND register, or 0 if the driver gave none."""
    error: str | None = None
    has_error_code: bool | None = None
    found_in: int | None = None
    """The first place in the task list whose code holds the PC."""

    @property
    def has_crashed(self) -> bool | None:
        """False for a timeout. Only the runtime's lines tell."""
        return self.has_error_code if self.error is None else TIMEOUT not in self.error


@dataclass
class TaskReport:
    """The runtime's part."""

    stream_id: int
    task_id: int
    kernel: str
    """Empty for a wait."""
    cores: list[CoreReport] = field(default_factory=list)
    has_timed_out: bool = False
    model: int | None = None


@dataclass
class HandlerReport:
    names: dict[int, str] = field(default_factory=dict)
    """The function at each place of the task list that has one."""
    model: str | None = None
    scope_id: int | None = None
    cores: list[CoreReport] = field(default_factory=list)
    slot_count: int = 0
    """Not 0 if op trace follows."""
    slots: dict[int, tuple[Side, int, int]] = field(default_factory=dict)
    """From op trace: each slot's side, state and index."""


@dataclass
class Report:
    """At least one part is there, unless only the host is known to have given up."""

    pid: int | None
    task: TaskReport | None = None
    handler: HandlerReport | None = None


def read_reports(chunks: Iterable[bytes]) -> list[Report]:
    """Lines of several processes may alternate."""
    readers: dict[int | None, _Reader] = defaultdict(_Reader)
    pid = None
    for chunk in chunks:
        # A log that was pasted from a chat or a web page has no-break spaces.
        chunk = chunk.replace("\N{NO-BREAK SPACE}".encode(), b" ")
        for raw in filter(_SIGN.search, chunk.splitlines()) if _SIGN.search(chunk) else ():
            line = raw.decode(errors="replace")
            # In a Python exception, only the first line of a message names its process.
            pid = int(named[1]) if (named := _PID.search(line)) else pid
            readers[pid].read(line)
    return [report for pid, reader in readers.items() for report in reader.reports(pid)]


def pid_in(line: str) -> int | None:
    named = _PID.search(line)
    return int(named[1]) if named else None


def _value(pattern: str, line: str, base: int = 10) -> int | None:
    match = re.search(pattern, line)
    return int(match[1], base) if match else None


class _Reader:
    """The lines of one process."""

    def __init__(self) -> None:
        self.parts: list[TaskReport | HandlerReport] = []
        self.cores: list[CoreReport] = []
        """Those that wait for the line that names their task."""
        self.task: TaskReport | None = None
        self.handler = HandlerReport()
        self.place: int | None = None
        self.has_host_given_up = False

    def read(self, line: str) -> None:
        for pattern, take in _LINES:
            if match := pattern.search(line):
                take(self, match)

    def reports(self, pid: int | None) -> list[Report]:
        if self.task and not self.task.cores:
            self.task.cores = self.cores
        reports: list[Report] = []
        for part in self.parts:
            last = reports[-1] if reports else Report(pid)
            if isinstance(part, TaskReport):
                if not last.task and _belong_together(part, last.handler):
                    last.task = part
                else:
                    reports.append(Report(pid, task=part))
            elif not last.handler and _belong_together(last.task, part):
                last.handler = part
            else:
                reports.append(Report(pid, handler=part))
        if self.cores and not reports:
            return [Report(pid, handler=HandlerReport())]  # cut short before it names the task
        return reports or ([Report(pid)] if self.has_host_given_up else [])

    def core_failed(self, match: re.Match[str]) -> None:
        line = match.string
        core = CoreReport("AIV" if "aivec" in match[1] else "AIC", int(match[2]))
        core.pc = _value(rf"current: ?{_HEX}", line, 16)
        core.cond = _value(rf"cond: ?{_HEX}", line, 16) or 0
        code = _value(rf"error code = {_HEX}", line, 16)  # not a message
        core.has_error_code = None if code is None else code != 0
        self.cores.append(core)

    def error_named(self, match: re.Match[str]) -> None:
        if self.cores:
            self.cores[-1].error = re.sub(r"0x[0-9a-fA-F]+", "0x…", match[1].strip())

    def task_failed(self, match: re.Match[str]) -> None:
        line = match.string
        stream = _value(rf"(?<![a-z_])stream_id[=:]{_NUMBER}", line)
        task = _value(rf"(?<![a-z_])task_id[=:]{_NUMBER}", line)
        kernel = re.search(r"kernel_name=([^,\s]+)", line)
        if stream is not None and task is not None:
            name = kernel[1].removesuffix(".").partition(".[")[0] if kernel else ""
            self.task = TaskReport(stream, task, name, self.cores, "timeout" in match[0])
            self.parts.append(self.task)
            self.cores = []

    def model_failed(self, match: re.Match[str]) -> None:
        if self.task and self.task.model is None:
            self.task.model = int(match[1])

    def host_gave_up(self, _match: re.Match[str]) -> None:
        self.has_host_given_up = True

    def handler_began(self, _match: re.Match[str]) -> None:
        self.handler = HandlerReport()
        self.parts.append(self.handler)

    def place_listed(self, match: re.Match[str]) -> None:
        self.place = int(match[1])

    def function_named(self, match: re.Match[str]) -> None:
        if self.place is not None:
            self.handler.names[self.place] = match[1]
        self.place = None

    def section_began(self, match: re.Match[str]) -> None:
        self.place = None
        self.handler.slot_count = int(match[1] or 0)

    def scope_named(self, match: re.Match[str]) -> None:
        self.handler.model = match[1].removeprefix("model_")
        self.handler.scope_id = int(match[2])

    def core_began(self, match: re.Match[str]) -> None:
        self.handler.cores.append(CoreReport(_side(match[2]), int(match[1])))

    def core_placed(self, match: re.Match[str]) -> None:
        for core in self.handler.cores[-1:]:
            if match[1]:
                core.found_in = int(match[1])
            else:
                core.cond = int(match[2], 16)

    def slot_traced(self, match: re.Match[str]) -> None:
        # Under the reported cores, the same line has another core's state.
        if self.handler.slot_count:
            self.handler.slots[int(match[1])] = (_side(match[2]), int(match[3]), int(match[4]))


def _side(text: str) -> Side:
    return "AIC" if text == "AIC" else "AIV"


def _belong_together(task: TaskReport | None, handler: HandlerReport | None) -> bool:
    if task is None or handler is None or not ENTRY.match(task.kernel):
        return False
    ours, theirs = ({(each.side, each.number) for each in part.cores} for part in (task, handler))
    return not ours or not theirs or bool(ours & theirs)


_CORE = rf"\[Core {_NUMBER}\] "
_LINES: list[tuple[re.Pattern[str], Callable[[_Reader, re.Match[str]], None]]] = [
    (re.compile(rf"(aivec|aicore)\w* \w+, core id is {_NUMBER}"), _Reader.core_failed),
    (re.compile(r"errorStr: (.{1,300}?)(?: fixp_error|\[FUNC|$)"), _Reader.error_named),
    (
        re.compile(r"kernel execut\w+ failed|task timeout dfx|(event|notify) wait timeout"),
        _Reader.task_failed,
    ),
    (re.compile(rf"model execute task failed.*model_id={_NUMBER}"), _Reader.model_failed),
    (re.compile(r"three minutes timeout|\b507046\b"), _Reader.host_gave_up),
    (re.compile(r"=== SkDfxInfo"), _Reader.handler_began),
    (re.compile(rf"\[node {_NUMBER}\] binHdl"), _Reader.place_listed),
    (re.compile(r"Origin function name: (\S+)"), _Reader.function_named),
    (re.compile(rf"running info on (?:exception|all {_NUMBER}) cores"), _Reader.section_began),
    (re.compile(rf"ModelId=(\w*), SkScopeId={_NUMBER}"), _Reader.scope_named),
    (re.compile(rf"{_CORE}CoreType: (AIC|AIV)"), _Reader.core_began),
    (re.compile(rf"Found in node\[{_NUMBER}\]|COND register value: {_HEX}"), _Reader.core_placed),
    (
        re.compile(rf"{_CORE}Type=(AIC|AIV), opState={_NUMBER}, opId={_NUMBER}"),
        _Reader.slot_traced,
    ),
]

"""`sk_fusion_fail_reasons.log`: what was fused, and what was not."""

import re
from dataclasses import dataclass, field

from skviz.inputs.files import File
from skviz.superkernel.model.record import Ending, KernelReason, SuperKernel
from skviz.superkernel.readers.breaks import parse_break
from skviz.superkernel.readers.logs import NUMBER, text_of, unmarked

_KERNEL = re.compile(rb"Node \[nodeId:%b,.*: reason: (.*)" % NUMBER)
_SCOPE_ID = re.compile(rb"scopeId=%b, scopeBitFlag=" % NUMBER)
_IDS = re.compile(NUMBER)
_REASON = re.compile(rb"(.*?)(?: \[([^\[\]]*)\])?(?:, reasonDetail:.*|\s?)")
_STATUS = re.compile(rb"Status=(\w*)")
_BREAK = re.compile(rb"breakReason=\[(.*?)\], (?:breakReasonDetail|scopeName)=")


@dataclass
class Outcomes:
    """The last run in `sk_fusion_fail_reasons.log`."""

    runs: int = 0
    """How many the log holds."""
    reasons: list[KernelReason] = field(default_factory=list)
    has_all_reasons: bool = False
    fused: list[SuperKernel] | None = None
    endings: list[Ending] = field(default_factory=list)
    unfinished: tuple[int, list[int]] | None = None
    """The fused scope whose status line has not come yet."""


def read_outcomes(file: File) -> Outcomes:
    outcomes = Outcomes()
    for chunk in file.chunks():
        for line in unmarked(chunk).splitlines():
            if line.rstrip().endswith(b"unfusible kernel:"):
                outcomes = Outcomes(outcomes.runs + 1)
            elif outcomes.fused is None:
                _take_reason(outcomes, line)
            else:
                _take_fused(outcomes, outcomes.fused, line)
    return outcomes


def _take_reason(outcomes: Outcomes, line: bytes) -> None:
    if (kernel := _KERNEL.search(line)) and (reason := _REASON.fullmatch(kernel[2])):
        found = KernelReason(int(kernel[1]), text_of(reason[1]), text_of(reason[2] or b""))
        outcomes.reasons.append(found)
    elif b"original scopes before fusion:" in line:
        outcomes.has_all_reasons = True
    elif b"scopes after fusion" in line:
        outcomes.has_all_reasons, outcomes.fused = True, []


def _take_fused(outcomes: Outcomes, fused: list[SuperKernel], line: bytes) -> None:
    if outcomes.unfinished is None:
        if header := _SCOPE_ID.search(line):
            outcomes.unfinished = int(header[1]), []
        elif fused and (found := _BREAK.search(line)):
            outcomes.endings[-1] = Ending(outcomes.endings[-1].status, parse_break(found[1]))
        return
    scope_id, kept = outcomes.unfinished
    if status := _STATUS.search(line):
        # The file may be cut within that word.
        name = "SUCCESS" if b"SUCCESS".startswith(status[1]) else text_of(status[1])
        outcomes.endings.append(Ending(name))
        fused.append(SuperKernel(scope_id, tuple(kept)))
        outcomes.unfinished = None
    else:
        ids = line.partition(b"fusedNodeIds=")[2] or line.partition(b"continued:")[2]
        kept += map(int, _IDS.findall(ids))

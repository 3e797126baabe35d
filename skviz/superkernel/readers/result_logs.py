"""`sk_fusion_fail_reasons.log` and `sk_fused_nodes.log`: what was fused, and what was not."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from skviz.files import File
from skviz.superkernel.readers.logs import NODE_ID, NUMBER, text_of, unmarked
from skviz.superkernel.record import KernelReason, SuperKernel

_KERNEL = re.compile(rb"Node \[nodeId:%b,.*: reason: (.*)" % NUMBER)
_SCOPE_ID = re.compile(rb"scopeId=%b, scopeBitFlag=" % NUMBER)
_IDS = re.compile(NUMBER)
_REASON = re.compile(rb"(.*?)(?: \[([^\[\]]*)\])?(?:, reasonDetail:.*|\s?)")
_FUNCTION = re.compile(
    rb"SK Function: (.*), scope id: %b, Node Count: %b(?:, kernelType: (\w+), numBlocks: %b,)?"
    % ((NUMBER,) * 3)
)


@dataclass
class Outcomes:
    """The last run in `sk_fusion_fail_reasons.log`."""

    reasons: list[KernelReason] = field(default_factory=list)
    has_all_reasons: bool = False
    fused: list[SuperKernel] | None = None
    unfinished: tuple[int, list[int]] | None = None
    """The fused scope whose status line has not come yet."""


def read_outcomes(file: File) -> Outcomes:
    outcomes = Outcomes()
    for chunk in file.chunks():
        for line in unmarked(chunk).splitlines():
            if line.rstrip().endswith(b"unfusible kernel:"):
                outcomes = Outcomes()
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
        return
    scope_id, kept = outcomes.unfinished
    if b"Status=" in line:
        fused.append(SuperKernel(scope_id, tuple(kept)))
        outcomes.unfinished = None
    else:
        ids = line.partition(b"fusedNodeIds=")[2] or line.partition(b"continued:")[2]
        kept += map(int, _IDS.findall(ids))


class SuperKernels(NamedTuple):
    """The last run in `sk_fused_nodes.log`."""

    kernels: list[SuperKernel]
    has_whole_end: bool
    has_clear_start: bool
    """If not, the first kernels may be of an earlier run."""


def read_super_kernels(file: File) -> SuperKernels:
    headers: list[tuple[bytes | None, ...]] = []
    members: list[list[int]] = [[]]
    for chunk in file.chunks():
        start = 0
        for header in _FUNCTION.finditer(chunk):
            members[-1] += map(int, NODE_ID.findall(chunk, start, header.start()))
            headers.append(header.groups())
            members.append([])
            start = header.end()
        members[-1] += map(int, NODE_ID.findall(chunk, start))
    kernels = [
        SuperKernel(
            int(scope_id or 0),
            tuple(kept),
            text_of(unmarked(name or b"")),
            (text_of(kind), int(blocks)) if kind and blocks else None,
        )
        for (name, scope_id, _, kind, blocks), kept in zip(headers, members[1:], strict=True)
    ]
    is_whole = bool(headers) and int(headers[-1][2] or 0) == len(members[-1])
    earliest, latest = _start_of_last_run(kernels)
    return SuperKernels(kernels[earliest:], is_whole, earliest == latest)


def _start_of_last_run(kernels: list[SuperKernel]) -> tuple[int, int]:
    """The earliest and the latest place. Nothing marks it, but one run fuses no node twice."""
    fused_at: dict[int, int] = {}
    earliest = latest = 0
    for place, kernel in enumerate(kernels):
        before = max((fused_at.get(node, -1) for node in kernel.kept), default=-1)
        earliest = max(earliest, before + 1)
        if before >= latest:
            latest = place
        fused_at.update(dict.fromkeys(kernel.kept, place))
    return earliest, latest

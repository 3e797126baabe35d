"""`sk_fusion_fail_reasons.log` and `sk_fused_nodes.log`: what was fused, and what was not."""

import re
from dataclasses import dataclass, field

from skviz.files import File
from skviz.superkernel.readers.logs import NODE_ID, NUMBER, chunks_of, text_of
from skviz.superkernel.record import KernelReason, SuperKernel

_OUTCOME = re.compile(
    rb"(?P<run>\] unfusible kernel:|^unfusible kernel:)"
    rb"|Node \[nodeId:(?P<node>\d{1,20}),.*: reason: (?P<reason>.*)"
    rb"|(?P<originals>original scopes before fusion:)"
    rb"|(?P<fused>scopes after fusion)"
    rb"|scopeId=(?P<scope>\d{1,20}), scopeBitFlag="
    rb"|(?:fusedNodeIds=|continued:)(?P<ids>.*)"
    rb"|(?P<status>(?:scope|fusion)Status=)",
    re.MULTILINE,
)
_REASON = re.compile(rb"(.*?)(?: \[([^\[\]]*)\])?(?:, reasonDetail:.*)?\s*")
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
    for chunk in chunks_of(file):
        for line in filter(None, map(_OUTCOME.search, chunk.splitlines())):
            if line["run"]:
                outcomes = Outcomes()
            else:
                _take(outcomes, line)
    return outcomes


def _take(outcomes: Outcomes, line: re.Match[bytes]) -> None:
    if line["node"] and (reason := _REASON.fullmatch(line["reason"])):
        found = KernelReason(int(line["node"]), text_of(reason[1]), text_of(reason[2] or b""))
        outcomes.reasons.append(found)
    elif line["originals"]:
        outcomes.has_all_reasons = True
    elif line["fused"]:
        outcomes.has_all_reasons, outcomes.fused = True, []
    elif line["scope"]:
        outcomes.unfinished = int(line["scope"]), []
    elif outcomes.unfinished and outcomes.fused is not None:
        scope_id, kept = outcomes.unfinished
        kept += map(int, re.findall(NUMBER, line["ids"] or b""))
        if line["status"]:
            outcomes.fused.append(SuperKernel(scope_id, tuple(kept)))
            outcomes.unfinished = None


def read_super_kernels(file: File) -> tuple[list[SuperKernel], bool]:
    """The last run in `sk_fused_nodes.log`, and whether its last super kernel is whole."""
    headers: list[tuple[bytes | None, ...]] = []
    members: list[list[int]] = [[]]
    for chunk in chunks_of(file):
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
            text_of(name or b""),
            (text_of(kind), int(blocks)) if kind and blocks else None,
        )
        for (name, scope_id, _, kind, blocks), kept in zip(headers, members[1:], strict=True)
    ]
    is_whole = bool(headers) and int(headers[-1][2] or 0) == len(members[-1])
    return _last_run(kernels), is_whole


def _last_run(kernels: list[SuperKernel]) -> list[SuperKernel]:
    """Nothing marks the start of a run, but one run fuses no node twice."""
    seen: set[int] = set()
    for place in reversed(range(len(kernels))):
        if not seen.isdisjoint(kernels[place].kept):
            return kernels[place + 1 :]
        seen.update(kernels[place].kept)
    return kernels

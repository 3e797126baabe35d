"""`sk_fused_nodes.log`: each super kernel's name, nodes and, lately, launch shape."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from skviz.inputs.files import File
from skviz.superkernel.model.record import SuperKernel
from skviz.superkernel.model.revision import Mark
from skviz.superkernel.readers.logs import NODE_ID, NUMBER, text_of, unmarked

_FUNCTION = re.compile(
    rb"SK Function: (.*), scope id: %b, Node Count: %b(?:, kernelType: (\w+), numBlocks: %b,)?(.*)"
    % ((NUMBER,) * 3)
)


class FusedLog(Struct, frozen=True):
    kernels: list[SuperKernel]
    """Of every run in the log."""
    start: int
    """The earliest place at which the last run can start."""
    has_clear_start: bool
    has_whole_end: bool
    """The last kernel has as many nodes as its header says."""
    ends_within_line: bool
    is_miscounted: bool
    """A header's count is wrong, and not because the file is cut short."""
    marks: tuple[Mark, ...]

    @property
    def last_run(self) -> list[SuperKernel]:
        return self.kernels[self.start :]

    def against(
        self, fused: Sequence[SuperKernel], has_earlier_run: bool
    ) -> tuple[SuperKernel, ...] | None:
        """What it lists, without names, if that contradicts what the other log says was fused."""
        if self._agrees_with(fused, has_earlier_run):
            return None
        listed = self.last_run if has_earlier_run else self.kernels
        return tuple(replace(kernel, name=None) for kernel in listed)

    def _agrees_with(self, fused: Sequence[SuperKernel], has_earlier_run: bool) -> bool:
        ours = [kernel.content for kernel in self.kernels]
        theirs = [kernel.content for kernel in fused]
        is_cut = self.ends_within_line or not self.has_whole_end
        if has_earlier_run:
            # A run that fuses nothing adds nothing to this log.
            return is_cut or not theirs or ours[-len(theirs) :] == theirs
        if not ours or (theirs and ours == theirs * (len(ours) // len(theirs))):
            return True
        if not is_cut or len(ours) > len(theirs):
            return False
        (scope_id, kept), (their_id, their_kept) = ours[-1], theirs[len(ours) - 1]
        is_begun = scope_id == their_id and kept == their_kept[: len(kept)]
        return is_begun and ours[:-1] == theirs[: len(ours) - 1]


def read_fused_log(file: File) -> FusedLog:
    headers: list[tuple[bytes, ...]] = []
    members: list[list[int]] = [[]]
    chunk = b""
    for chunk in file.chunks():
        start = 0
        for header in _FUNCTION.finditer(chunk):
            members[-1] += map(int, NODE_ID.findall(chunk, start, header.start()))
            headers.append(header.groups(b""))
            members.append([])
            start = header.end()
        members[-1] += map(int, NODE_ID.findall(chunk, start))
    kernels = [
        SuperKernel(
            int(scope_id),
            tuple(kept),
            text_of(unmarked(name)),
            (text_of(kind), int(blocks)) if kind else None,
        )
        for (name, scope_id, _, kind, blocks, _), kept in zip(headers, members[1:], strict=True)
    ]
    earliest, latest = _start_of_last_run(kernels)
    lacking = [
        int(header[2]) - len(kept) for header, kept in zip(headers, members[1:], strict=True)
    ]
    return FusedLog(
        kernels,
        earliest,
        has_clear_start=earliest == latest,
        has_whole_end=lacking[-1:] == [0],
        ends_within_line=not chunk.endswith(b"\n"),
        is_miscounted=any(lacking[latest:-1]) or any(count < 0 for count in lacking[-1:]),
        marks=_marks(headers[latest:]),
    )


def _marks(headers: Sequence[tuple[bytes, ...]]) -> tuple[Mark, ...]:
    if any(Mark.BATCH_MODE.encode() in header[-1] for header in headers):
        return (Mark.NODE_COUNT, Mark.BATCH_MODE)
    return (Mark.NODE_COUNT,) if headers else ()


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

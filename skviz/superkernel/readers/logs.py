"""What all the logs share, and the two things that skviz takes from `super_kernel.log`."""

import re

from skviz.files import File
from skviz.superkernel.cores import Cores

NUMBER = rb"(\d{1,20})"
NODE_ID = re.compile(rb"\[nodeId:" + NUMBER + rb",.*")

_CONTINUATION = b"[CONT:1] "
_CORES = re.compile(
    rb"(?:Get core nums:|GetDeviceCores success,|Using cached device cores:) "
    rb"cube=(\d{1,9}), vec=(\d{1,9})(\D?)"
)
_ERROR = re.compile(rb"\[ERROR\] (?:\[[^\]\n]*\] ){0,2}(.{1,300})")


def unmarked(text: bytes) -> bytes:
    """Without the mark that the logger puts into long lines."""
    return text.replace(_CONTINUATION, b"")


def text_of(raw: bytes) -> str:
    return raw.decode(errors="replace").strip()


def read_device(log: File) -> Cores | None:
    """The core counts at their first mention, which spares reading on for gigabytes."""
    for chunk in log.first_chunks():
        # The plain search is ten times as quick as the pattern's.
        if b", vec=" in chunk and (match := _CORES.search(chunk)):
            device = Cores(int(match[1]), int(match[2]))
            # At the very end of the file, the last number may have lost a digit.
            return device if match[3] or device.vector == 2 * device.cube else None
    return None


def read_error(log: File) -> str | None:
    """The compiler's first error message."""
    for chunk in log.first_chunks():
        if match := _ERROR.search(chunk):
            return text_of(match[1])
    return None

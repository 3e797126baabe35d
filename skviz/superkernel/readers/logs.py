"""What all the logs share, and what skviz takes from `super_kernel.log`."""

import re

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.inputs.limits import MB
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.record import Launch

NUMBER = rb"(\d{1,20})"
NODE_ID = re.compile(rb"\[nodeId:" + NUMBER + rb",.*")

WHOLE_MAIN_LOG_BYTES = 32 * MB
"""The main log takes 30 kB a node. A longer one is read only as far as the core counts."""

_CONTINUATION = b"[CONT:1] "
_CORES = re.compile(
    rb"(?:Get core nums:|GetDeviceCores success,|Using cached device cores:) "
    rb"cube=(\d{1,9}), vec=(\d{1,9})(\D?)"
)
_LAUNCH = re.compile(
    rb"\[ScopeCoreFinalize\] scope %b final core: type=(\w+), blocks=%b," % (NUMBER, NUMBER)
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


def read_launches(log: File) -> tuple[Launch, ...]:
    """Each final scope's launch shape, which comes late in the log. None from a long one."""
    if log.size > WHOLE_MAIN_LOG_BYTES:
        return ()
    found, size = [], 0
    try:
        for chunk in log.first_chunks():
            size += len(chunk)
            if size > WHOLE_MAIN_LOG_BYTES:
                return ()
            found += _LAUNCH.findall(chunk)
    except InputError:
        return ()  # A replay needs only the log's beginning.
    return tuple(Launch(int(scope), (text_of(kind), int(blocks))) for scope, kind, blocks in found)


def read_error(log: File) -> str | None:
    """The compiler's first error message."""
    for chunk in log.first_chunks():
        if match := _ERROR.search(chunk):
            return text_of(match[1])
    return None

"""When a model was compiled, which says which of two runs is the earlier."""

import re
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from skviz.errors import InputError
from skviz.inputs.files import File

_STAMP = re.compile(rb"^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\.\d+ \[\d+:", re.MULTILINE)


def compiled_at(files: Sequence[File]) -> str:
    """The last time in the smallest log, since a reused pid appends its run to the old logs.

    The files' own dates would tell only when they were copied.
    """
    logs = (file for file in files if file.name.endswith(".log"))
    for log in sorted(logs, key=lambda file: file.size):
        with suppress(InputError):
            if stamps := _STAMP.findall(b"".join(deque(log.chunks(), maxlen=2))):
                return str(stamps[-1], "ascii")
    return ""

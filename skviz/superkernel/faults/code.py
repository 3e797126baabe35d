"""`sk_device_args.log`: where each member's code lies. Addresses are used here, and never kept."""

import re

from skviz.inputs.files import File

_LINE = re.compile(
    rb"for function: sk_(\d{1,10})_"
    rb"|dfx\[(\d{1,10})\]: .*aicSize=0x([0-9a-f]{1,16}), aivSize=0x([0-9a-f]{1,16})"
    rb"|entryAi([cv])\[\d\]=0x([0-9a-f]{1,16})"
)

Code = list[tuple[range, int]]
"""The addresses of each entry function, with a place in the task list that calls it."""


def read_code(log: File, scope_id: int) -> Code:
    """Of the last super kernel of that id, since a log may hold an earlier run."""
    code: Code = []
    is_wanted, place, sizes = False, 0, {b"c": 0, b"v": 0}
    for chunk in log.chunks():
        for scope, listed, cube, vector, side, address in _LINE.findall(chunk):
            if scope:
                is_wanted = int(scope) == scope_id
                code = [] if is_wanted else code
            elif listed:
                place, sizes = int(listed), {b"c": int(cube, 16), b"v": int(vector, 16)}
            elif is_wanted and (start := int(address, 16)):
                code.append((range(start, start + sizes[side]), place))
    return code

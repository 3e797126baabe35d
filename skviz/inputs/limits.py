"""How much input skviz takes. Each limit is well above what real models need."""

from skviz.errors import LimitError
from skviz.text import tr

MB = 10**6

FILE_BYTES = 1000 * MB
"""One file that is read whole, unpacked."""

PROTOBUF_BYTES = 2**31 - 1
"""An ONNX or `.air` model. Protobuf itself takes no more."""

LOG_BYTES = 4000 * MB
"""What is read of one log, unpacked. Logs are streamed."""

ARCHIVE_BYTES = 32_000 * MB
"""All the members of one archive, unpacked."""

UPLOAD_BYTES = 4000 * MB
"""Everything that one server holds from uploads."""

NODES = 2_000_000
"""The nodes or ops of one dump."""

PROFILE_ROWS = 20_000_000
"""The rows of one file of a profile."""

FILES = 200_000
"""The files in one folder or archive."""

FOLDER_DEPTH = 40
"""Folders within folders."""


def require_within(limit: int, amount: int, unit: str, subject: object) -> None:
    """Refuse `subject` if it has more than `limit` of `unit`, which is a message.

    >>> require_within(10, 11, "nodes", "graph.json")
    Traceback (most recent call last):
    skviz.errors.LimitError: graph.json: more than 10 nodes, which is the limit
    """
    if amount > limit:
        raise LimitError(
            tr("{0}: more than {1:count} {2}, which is the limit", subject, limit, tr(unit))
        )

"""The profiles and fault reports that SuperKernel leaves in `sk_meta` itself."""

from collections.abc import Sequence

from skviz.common.attachments import Attachment
from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.superkernel.model.record import MAIN_LOG

LAST_LINES_BYTES = 2**18
_HANDLER_SIGNS = (b"Sub-kernel running info", b"SkScopeId=", b", opState=")


def find_attachments(nearby: Sequence[File]) -> list[Attachment]:
    """A report may be in the log of any model of the process."""
    logs = [file for file in nearby if file.name == MAIN_LOG and _ends_with_a_report(file)]
    profiles = [file for file in nearby if file.name.startswith("sk_prof_device")]
    found = (("log", logs), ("profile", profiles))
    return [Attachment(kind, str(each[0]), each, is_asked=False) for kind, each in found if each]


def _ends_with_a_report(log: File) -> bool:
    try:
        end = log.tail(LAST_LINES_BYTES)
    except InputError:
        return False
    return any(sign in end for sign in _HANDLER_SIGNS)

"""Writes that leave either the old file or the whole new one."""

import os
import secrets
from pathlib import Path

from skviz.errors import UsageError
from skviz.text import tr

SHARED, PRIVATE = 0o666, 0o600


def require_free(path: Path, replace: bool) -> None:
    """Refuse to overwrite a file unless asked. Call it before long work, too."""
    if not replace and os.path.lexists(path):
        raise UsageError(tr("{0} exists; add --force to replace it", path))


def write_file(path: Path, content: bytes, *, replace: bool, mode: int = SHARED) -> None:
    """`mode` is narrowed by the user's umask, as for any new file."""
    draft = path.with_name(f".skviz-{secrets.token_hex(8)}.tmp")
    try:
        draft.touch(mode, exist_ok=False)
        try:
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            require_free(path, replace)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as fault:
        raise UsageError(tr("{0} cannot be written: {1}", path, fault.strerror)) from fault

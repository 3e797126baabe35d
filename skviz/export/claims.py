"""Dividing numbered pieces of work among processes: each takes the next one that is free.

>>> with new_claims() as claims:
...     claims.take(0), claims.take(0), claims.take(1)
(True, False, True)
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory


@dataclass(frozen=True)
class Claims:
    """It can be sent to a worker. A claim is a file, which only one process can create."""

    folder: Path

    def take(self, piece: int) -> bool:
        """False if the piece has been taken already."""
        try:
            (self.folder / str(piece)).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True


@contextmanager
def new_claims() -> Iterator[Claims]:
    with TemporaryDirectory(prefix="skviz-", ignore_cleanup_errors=True) as folder:
        yield Claims(Path(folder))

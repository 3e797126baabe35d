"""Background work that can be followed, paused and cancelled, for any engine.

A job is a generator that does a small step at a time and yields the share that is done. Its thread
shares the interpreter with the server, so heavy steps belong in `pool.py`.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from skviz.errors import SkvizError
from skviz.text import tr
from skviz.text.language import current_language, speaking
from skviz.work.progress import stage

IDLE_SECONDS = 0.5
"""A job that nobody has looked at for this long pauses."""

_in_foreground: list[None] = []
_foreground_ended = threading.Condition()


@contextmanager
def foreground() -> Iterator[None]:
    """Mark work that a user is waiting for. No job starts a step meanwhile."""
    with _foreground_ended:
        _in_foreground.append(None)
    try:
        yield
    finally:
        with _foreground_ended:
            _in_foreground.pop()
            _foreground_ended.notify_all()


class Job:
    """Runs in a thread for as long as `look` is called, or to its end in `finish`."""

    def __init__(self, label: str, steps: Iterator[float]) -> None:
        """`label` is a message that says what it is doing."""
        self.share_done = 0.0
        self.is_finished = False
        self.is_cancelled = False
        """Set it to stop after the current step, and clear it to resume."""
        self.failure: BaseException | None = None
        """What a step raised. The job cannot go on after that."""
        self._label = label
        self._steps = steps
        self._language = current_language()
        self._stepping = threading.Lock()
        self._has_thread = threading.Lock()
        self._looked_at = 0.0

    @property
    def is_pending(self) -> bool:
        return not (self.is_finished or self.is_cancelled or self.failure)

    def look(self) -> bool:
        """Keep it going in the background, and say whether more results are to come."""
        self._looked_at = time.monotonic()
        is_pending = self.is_pending
        if is_pending and self._has_thread.acquire(blocking=False):
            threading.Thread(target=self._work_while_watched, daemon=True).start()
        return is_pending

    def finish(self) -> None:
        """Do the rest in this thread. Raises the job's failure, even an earlier one."""
        with stage(tr(self._label), total=100) as progress:
            while not (self.is_finished or self.failure):
                self._step()
                progress.done = int(100 * self.share_done)
        if self.failure:
            raise self.failure

    def _step(self) -> None:
        with self._stepping, speaking(self._language):
            if self.failure:
                return
            try:
                self.share_done = next(self._steps)
            except StopIteration:
                self.share_done, self.is_finished = 1.0, True
            except BaseException as failure:  # an interrupt, too, ends the generator
                self.failure = failure

    def _work_while_watched(self) -> None:
        try:
            while self._may_go_on():
                self._step()
            # A refusal is no bug, and comes whenever the workers end with the program.
            if self.failure and not isinstance(self.failure, SkvizError):
                logging.getLogger(__name__).error(self._label, exc_info=self.failure)
        finally:
            self._has_thread.release()

    def _may_go_on(self) -> bool:
        with _foreground_ended:
            _foreground_ended.wait_for(lambda: not _in_foreground)
        return self.is_pending and time.monotonic() - self._looked_at < IDLE_SECONDS

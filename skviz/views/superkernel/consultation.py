"""The advisor, at work in the background for as long as someone is looking."""

import threading
import time

from skviz.progress import Progress, watched
from skviz.superkernel.advice.advisor import Advisor
from skviz.views.background import give_way

IDLE_SECONDS = 0.5
"""Without a look for this long, it pauses, and leaves the processor to what is on show."""


class Consultation:
    def __init__(self, advisor: Advisor) -> None:
        self.advisor = advisor
        self.is_cancelled = False
        self._work = advisor.work()
        self._replaying = threading.Lock()
        self._has_thread = threading.Lock()
        self._looked_at = 0.0

    @property
    def is_pending(self) -> bool:
        return not (self.advisor.is_finished or self.is_cancelled)

    def look(self) -> bool:
        """Keep it going, and say whether more results are to come."""
        self._looked_at = time.monotonic()
        is_pending = self.is_pending
        if is_pending and self._has_thread.acquire(blocking=False):
            threading.Thread(target=self._work_while_watched, daemon=True).start()
        return is_pending

    def finish(self) -> None:
        with self._replaying:
            for _ in self._work:
                pass

    def _work_while_watched(self) -> None:
        try:
            give_way()
            while self.is_pending and time.monotonic() - self._looked_at < IDLE_SECONDS:
                with self._replaying, watched(Progress(before_stage=give_way)):
                    next(self._work, None)
                give_way()
        except Exception:
            self.is_cancelled = True  # or the page would wait for it for ever
            raise
        finally:
            self._has_thread.release()

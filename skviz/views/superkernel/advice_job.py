"""The advisor, at work in the background for as long as someone is looking."""

import logging
import threading
import time

from skviz.superkernel.advice.advisor import Advisor
from skviz.work.background import give_way
from skviz.work.progress import Progress, watched

IDLE_SECONDS = 0.5
"""Without a look for this long, it pauses, and leaves the processor to what is on show."""


class AdviceJob:
    def __init__(self, advisor: Advisor) -> None:
        self.advisor = advisor
        self.is_cancelled = False
        self.failure: BaseException | None = None
        """What ended the advisor. Replays are deterministic, so a second try would end alike."""
        self._work = advisor.work()
        self._replaying = threading.Lock()
        self._has_thread = threading.Lock()
        self._looked_at = 0.0

    @property
    def is_pending(self) -> bool:
        return not (self.advisor.is_finished or self.is_cancelled or self.failure)

    def look(self) -> bool:
        """Keep it going, and say whether more results are to come."""
        self._looked_at = time.monotonic()
        is_pending = self.is_pending
        if is_pending and self._has_thread.acquire(blocking=False):
            threading.Thread(target=self._work_while_watched, daemon=True).start()
        return is_pending

    def finish(self) -> None:
        """Raises the advisor's failure, now or earlier, since the advice is then incomplete."""
        while not (self.advisor.is_finished or self.failure):
            self._replay_next()
        if self.failure:
            raise self.failure

    def _replay_next(self) -> None:
        with self._replaying:
            try:
                next(self._work, None)
            except BaseException as failure:  # an interrupt, too, ends the generator
                self.failure = failure

    def _work_while_watched(self) -> None:
        try:
            give_way()
            while self.is_pending and time.monotonic() - self._looked_at < IDLE_SECONDS:
                with watched(Progress(before_stage=give_way)):
                    self._replay_next()
                give_way()
            if self.failure:
                logging.getLogger(__name__).error("The advisor failed", exc_info=self.failure)
        finally:
            self._has_thread.release()

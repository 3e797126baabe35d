"""The advisor as a background job."""

from skviz.superkernel.advice.advisor import WORKING, Advisor
from skviz.work.jobs import Job


class AdviceJob(Job):
    def __init__(self, advisor: Advisor) -> None:
        super().__init__(WORKING, advisor.work())
        self.advisor = advisor

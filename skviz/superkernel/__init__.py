"""Replay CANN's SuperKernel compiler: which tasks it fuses into one launch, and why not more.

>>> from skviz import superkernel as sk
>>> from skviz.samples import sample_path
>>> run = sk.replay(sk.load(sample_path("small")))
>>> run.launches.before, run.launches.after
(20, 11)
>>> run.graph.ids(run.scopes[3].nodes), run.scopes[3].break_reason.value
([22, 23], 'DEADLOCK_DETECTED')
>>> next(step.rule for step, state in run.trace.walk() if step.node == 24 and not state["streams"])
'REFUSED'
"""

from typing import TYPE_CHECKING

from skviz.common.on_demand import exports_of_api

if TYPE_CHECKING:
    from skviz.superkernel.api import *  # noqa: F403 (it has an `__all__`)
else:
    __getattr__, __dir__ = exports_of_api(__name__)

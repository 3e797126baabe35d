"""Replay CANN's SuperKernel compiler: which tasks it fuses into one launch, and why not more.

>>> from skviz.samples import sample_path
>>> run = replay(load(sample_path("small")))
>>> run.launches.before, run.launches.after
(20, 11)
>>> run.graph.ids(run.scopes[3].nodes), run.scopes[3].break_reason.value
([22, 23], 'DEADLOCK_DETECTED')
>>> next(step.rule for step, state in run.trace.walk() if step.node == 24 and not state["streams"])
'REFUSED'
"""

from skviz.superkernel.api import advise, compare, explain, load, replay, verify
from skviz.superkernel.assessment import Assessment, assess
from skviz.superkernel.dump import Dump
from skviz.superkernel.frames import nodes_frame, scopes_frame, steps_frame, to_networkx
from skviz.superkernel.model import Model
from skviz.superkernel.reasons import BreakReason, DeadlockDetail, PostStatus, Reason, Status
from skviz.superkernel.run import Run
from skviz.superkernel.scopes import Scope
from skviz.superkernel.verification import Verdict

__all__ = [
    "Assessment",
    "BreakReason",
    "DeadlockDetail",
    "Dump",
    "Model",
    "PostStatus",
    "Reason",
    "Run",
    "Scope",
    "Status",
    "Verdict",
    "advise",
    "assess",
    "compare",
    "explain",
    "load",
    "nodes_frame",
    "replay",
    "scopes_frame",
    "steps_frame",
    "to_networkx",
    "verify",
]

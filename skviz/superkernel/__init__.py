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

from skviz.superkernel.api import (
    advise,
    attach,
    compare,
    explain,
    load,
    locate,
    replay,
    times,
    verify,
)
from skviz.superkernel.builder import Model
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.reasons import BreakReason, DeadlockDetail, PostStatus, Reason, Status
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.reports.frames import nodes_frame, scopes_frame, steps_frame, to_networkx
from skviz.superkernel.runs.checked_run import CheckedRun, check_run
from skviz.superkernel.verification.verdict import Verdict

__all__ = [
    "BreakReason",
    "CheckedRun",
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
    "attach",
    "check_run",
    "compare",
    "explain",
    "load",
    "locate",
    "nodes_frame",
    "replay",
    "scopes_frame",
    "steps_frame",
    "times",
    "to_networkx",
    "verify",
]

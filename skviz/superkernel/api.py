"""What `skviz.superkernel` exports."""

from collections.abc import Iterable
from typing import Any

from skviz.common.engine import Comparison
from skviz.common.options import parse_settings
from skviz.discovery import find_entry
from skviz.discovery.attaching import open_attachment, with_attachments
from skviz.inputs.sources import StrPath
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import parse_allowed
from skviz.superkernel.builder import Model
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.engine import ATTACHING, ENGINE
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.reasons import BreakReason, DeadlockDetail, PostStatus, Reason, Status
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.profiles.times import Times
from skviz.superkernel.reports.faults import fault_json, located_faults
from skviz.superkernel.reports.frames import nodes_frame, scopes_frame, steps_frame, to_networkx
from skviz.superkernel.runs.checked_run import CheckedRun, check_run
from skviz.superkernel.runs.options import OPTIONS
from skviz.superkernel.runs.what_if import replay_dump
from skviz.superkernel.verification.verdict import Verdict, Verification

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


def load(path: StrPath, choose: str | None = None) -> Dump:
    """Read a model's folder, any folder above it, its JSON, an archive or a session.

    If `path` holds several models, `choose` is a part of the wanted one's path.

    >>> from skviz.samples import sample_path
    >>> load(sample_path("small"))
    <Dump of model 48_1: 44 nodes>
    """
    dump: Dump = find_entry(path, ENGINE, choose).read()
    return dump


def replay(model: Dump | Model, *, record: bool = True, **settings: object) -> Run:
    """Do what the compiler did. `settings` are the flags of `skviz split`, for a what-if.

    With `record`, the run's `trace` holds every decision. `heap` may be a function of a candidate
    and the last kernel: the smallest result wins.

    >>> model = Model()
    >>> stream = model.stream()
    >>> narrow = stream.kernel("AllReduce", vector=4, schedule_mode=True)
    >>> wide = stream.kernel("Softmax", vector=8)
    >>> [scope.nodes for scope in replay(model).scopes]
    [(0,), (1,)]
    >>> replay(model, edit="blocks:Softmax=4")
    <Run: 1 scopes, 2 launches before and 1 after>
    """
    return replay_dump(_as_dump(model), settings, record=record)


def verify(dump: Dump, **settings: object) -> Verification:
    """Check a replay against the compiler's own record. A what-if has none.

    >>> from skviz.samples import sample_path
    >>> verify(load(sample_path("small"))).verdict.value
    'match'
    """
    return check_run(dump, settings).verification


def attach(
    model: Dump | Model | StrPath,
    *,
    profile: StrPath | None = None,
    baseline: StrPath | None = None,
    log: StrPath | None = None,
    profile_model: str = "",
    **settings: object,
) -> Dump:
    """Join profiles or a fault log to a model, for `times` and `locate`.

    Given a PATH for the model, a log's addresses can be looked up in the dump's own files.
    """
    paths = {"profile": profile, "baseline": baseline, "log": log}
    attachments = [
        open_attachment(ENGINE, kind, path, profile_model)
        for kind, path in paths.items()
        if path is not None
    ]
    given = parse_settings(OPTIONS, settings)
    if isinstance(model, Dump | Model):
        return ATTACHING.attach(_as_dump(model), attachments, (), given)
    dump: Dump = with_attachments(find_entry(model, ENGINE), attachments, given).read()
    return dump


def times(dump: Dump, **settings: object) -> Times:
    """What the attached profiles measured: a replay's `span`, and that of each of the `scopes`."""
    return Times(check_run(dump, settings))


def locate(dump: Dump, **settings: object) -> list[dict[str, Any]]:
    """The attached crashes and hangs, as `skviz locate --json` lists them."""
    return list(map(fault_json, located_faults(check_run(dump, settings))))


def explain(run: Run) -> Explanation:
    """Why each scope ended and each kernel was left alone, and the findings that sum it up."""
    return Explanation(run)


def advise(model: Dump | Model, *, allow: str | Iterable[str] = (), **settings: object) -> Advisor:
    """Replay the remedies for a model's findings. The result has `advice` and a `plan`.

    `allow` widens the plan, with any of `bypass`, `rebuild` and `excluded`.

    >>> from skviz.samples import sample_path
    >>> best = advise(load(sample_path("sync-all"))).advice[0]
    >>> best.changes, best.launches.after
    ({'edit': ('blocks:AllReduce=8',)}, 1)
    """
    dump, given = _as_dump(model), parse_settings(OPTIONS, settings)
    return Advisor(dump, given, explain(replay_dump(dump, given)), parse_allowed(allow)).finish()


def compare(a: Dump | Model, b: Dump | Model | None = None, **settings: object) -> Comparison:
    """What differs between two models under `settings`, or between one and that what-if.

    >>> from skviz.samples import sample_path
    >>> comparison = compare(load(sample_path("sync-all")), edit="blocks:AllReduce=8")
    >>> comparison.summary[0]
    'Launches: 2 in A, 1 in B (-1).'
    >>> comparison.data["changed_nodes"][0]["changes"]
    [{'field': 'blocks', 'a': 4, 'b': 8}]
    """
    given = parse_settings(OPTIONS, settings)
    if b is None:
        return ENGINE.compare(_as_dump(a), {}, _as_dump(a), given)
    return ENGINE.compare(_as_dump(a), given, _as_dump(b), given)


def _as_dump(model: Dump | Model) -> Dump:
    return model.dump() if isinstance(model, Model) else model

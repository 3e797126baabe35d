"""The JSON of `skviz tasks`."""

from typing import Any

from skviz.pypto.tasks.check import Check
from skviz.pypto.tasks.run import KernelRun


def tasks_json(run: KernelRun, check: Check) -> dict[str, Any]:
    record, waits = run.record, run.waits
    return {
        "unit": record.unit,
        "total": record.total,
        "first_start": waits.first_start,
        "last_end": waits.last_end,
        "span": waits.span,
        "batches": run.batches,
        "tasks": len(waits.tasks),
        "hubs": len(record.ids) - len(waits.tasks),
        "missing": run.missing,
        "has_dependencies": record.has_dependencies,
        "verdict": check.verdict.value,
        "not_replayed": check.obstacle and check.obstacle.value,
        "checked_tasks": check.compared,
        "differing_tasks": check.differing if check.dispatch else None,
        "busy": round(run.idleness.busy, 4),
        "main_reason": run.idleness.reason.value,
        "leaves": _leaves(run),
        "cores": [
            {**use._asdict(), "core": use.core.number, "type": use.core.type} for use in waits.cores
        ],
        "causes": {cause.value: count for cause, count in waits.causes.items()},
        "critical_path": _critical_path(run),
    }


def _leaves(run: KernelRun) -> list[dict[str, Any]]:
    return [
        {
            "name": use.name or None,
            "hash": use.hash or None,
            "title": use.title,
            "core": use.core_type,
            "calls": use.calls,
            "time": use.time,
            "critical_time": use.critical_time,
        }
        for use in sorted(run.leaves, key=lambda use: (use.name, use.hash))
    ]


def _critical_path(run: KernelRun) -> dict[str, Any]:
    record, waits = run.record, run.waits
    tasks = [
        {"batch": record.batches[task], "task": record.ids[task], "cause": cause.value, "gap": gap}
        for task, cause, _, gap in waits.critical_path
    ]
    return {"running": waits.critical_running, "gaps": waits.critical_gaps, "tasks": tasks}

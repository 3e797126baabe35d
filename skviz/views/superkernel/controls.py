"""The compiler's options, in the answer bar."""

from collections.abc import Mapping
from typing import Any

import msgspec

from skviz.superkernel.compiler.rules import RULE_SETS
from skviz.superkernel.model.compiler_options import (
    PAIRED_VALUE_TASKS,
    UNPAIRED_VALUE_WAITS,
    CompilerOptions,
    Heap,
)
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.text import msg, tr
from skviz.views.base import Control, Menu

BYPASS_TITLES = {
    (False, False): msg("Bypass: off"),
    (True, False): msg("Bypass: task"),
    (False, True): msg("Bypass: value"),
    (True, True): msg("Bypass: task, value"),
}


def controls(checked: CheckedRun) -> list[Control | Menu]:
    now, recorded = _values(checked.run.options), _values(checked.dump.options)

    def control(option: str, label: str, choices: Mapping[Any, str] | None = None) -> Control:
        return Control(option, label, now[option], recorded[option], choices or {})

    are_on = (now["task_breaker_bypass"], bool(now["value_breaker_bypass"]))
    bypass = tr("Per-op mode") if now["per_op"] else tr(BYPASS_TITLES[are_on])
    value_bypasses = {0: tr("off"), 1: tr("paired"), 2: tr("unpaired"), 3: tr("both")}
    bypasses = [
        control("task_breaker_bypass", tr("Task breaker bypass")),
        control("value_breaker_bypass", tr("Value breaker bypass"), value_bypasses),
        control("per_op", tr("Per-op mode: one scope a kernel")),
    ]
    cores = [control("cube_cores", tr("Cube cores")), control("vector_cores", tr("Vector cores"))]
    rules = [control("rules", tr("Rule set"), {name: name for name in RULE_SETS})]
    rules_title = msg("Rules {0}") if checked.dump.revision.is_known else msg("Replay: {0}")
    return [
        control("heap", tr("Heap"), {Heap.ID.value: tr("id"), Heap.CUSTOM.value: tr("custom")}),
        Menu(bypass, bypasses),
        Menu(f"{now['cube_cores']}c / {now['vector_cores']}v", cores),
        Menu(tr(rules_title, now["rules"]), rules),
    ]


def _values(options: CompilerOptions) -> dict[str, Any]:
    values: dict[str, Any] = msgspec.to_builtins(options)
    values["value_breaker_bypass"] &= PAIRED_VALUE_TASKS | UNPAIRED_VALUE_WAITS
    return values

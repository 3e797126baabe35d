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
from skviz.views.base import Control, Menu

VALUE_BYPASSES = {0: "off", 1: "paired", 2: "unpaired", 3: "both"}


def controls(checked: CheckedRun) -> list[Control | Menu]:
    now, recorded = _values(checked.run.options), _values(checked.dump.options)

    def control(option: str, label: str, choices: Mapping[Any, str] | None = None) -> Control:
        return Control(option, label, now[option], recorded[option], choices or {})

    switched_on = [name for name in ("task", "value") if now[f"{name}_breaker_bypass"]]
    bypass = "Per-op mode" if now["per_op"] else f"Bypass: {', '.join(switched_on) or 'off'}"
    bypasses = [
        control("task_breaker_bypass", "Task breaker bypass"),
        control("value_breaker_bypass", "Value breaker bypass", VALUE_BYPASSES),
        control("per_op", "Per-op mode: one scope a kernel"),
    ]
    cores = [control("cube_cores", "Cube cores"), control("vector_cores", "Vector cores")]
    rules = [control("rules", "Rule set", {name: name for name in RULE_SETS})]
    return [
        control("heap", "Heap", {heap.value: heap.value for heap in Heap}),
        Menu(bypass, bypasses),
        Menu(f"{now['cube_cores']}c / {now['vector_cores']}v", cores),
        Menu(f"{'Rules' if checked.dump.revision.is_known else 'Replay:'} {now['rules']}", rules),
    ]


def _values(options: CompilerOptions) -> dict[str, Any]:
    values: dict[str, Any] = msgspec.to_builtins(options)
    values["value_breaker_bypass"] &= PAIRED_VALUE_TASKS | UNPAIRED_VALUE_WAITS
    return values

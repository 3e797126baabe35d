"""The compiler's options as torch_npu takes them.

Each call starts from the defaults, so advice gives the complete dictionaries. A part of one, pasted
over the user's own, would drop their other bypass or their cache flushes.
"""

import json
import re
from typing import Any

from skviz.superkernel.model.compiler_options import (
    STRATEGIES,
    CompilerOptions,
    Heap,
    debug_options_on,
    other_options_set,
)
from skviz.superkernel.model.dump import Dump
from skviz.text.phrases import Text

OPTIMIZE, DEBUG = "super_kernel_optimize_options", "super_kernel_debug_options"
_EXTENSIONS = {"opt_extend_option": "opt_extend", "debug_extend_option": "debug_extend"}
_CANNOT_BE_SET = ("kernel_map",)
_PER_OP = "debug_per_op_max_core_num"
_VLLM_KEYWORDS = {OPTIMIZE: "optimize_options", DEBUG: "debug_options"}

UserOptions = dict[str, dict[str, Any]]


def user_options(dump: Dump, options: CompilerOptions) -> UserOptions:
    """What the dump has set, with `options` in place of the dump's own that decide the split."""
    optimize: dict[str, Any] = {}
    debug: dict[str, Any] = {}
    recorded = dump.recorded_options or {}
    set_by_user = debug_options_on(recorded, dump.options.per_op)
    for name, text in other_options_set(recorded).items():
        value = _user_value(name, json.loads(text))
        group, _, key = name.partition(".")
        if group == STRATEGIES and key:
            optimize.setdefault(group, {})[re.sub(r"(?=[A-Z])", "_", key).lower()] = value
        elif name.startswith("debug_"):
            if name in set_by_user or name != "debug_cross_core_sync_check":
                debug[_EXTENSIONS.get(name, name)] = value
        elif name not in _CANNOT_BE_SET:
            optimize[_EXTENSIONS.get(name, name)] = value

    # An option that goes back to 0 is still written, so that the change can be seen.
    if Heap.CUSTOM in (options.heap, dump.options.heap):
        optimize["auto_op_parallel"] = int(options.heap is Heap.CUSTOM)
    for name in ("task_breaker_bypass", "value_breaker_bypass"):
        if getattr(options, name) or getattr(dump.options, name):
            optimize.setdefault(STRATEGIES, {})[name] = int(getattr(options, name))
    if options.per_op or dump.options.per_op:
        debug[_PER_OP] = int(options.per_op)
    return {OPTIMIZE: optimize, DEBUG: debug}


def _user_value(name: str, value: Any) -> Any:
    """An extension is dumped as a map, but given as `k=a,b:k2=c`."""
    if name in _EXTENSIONS and isinstance(value, dict):
        items = {key: each if isinstance(each, list) else [each] for key, each in value.items()}
        return ":".join(f"{key}={','.join(map(str, each))}" for key, each in items.items())
    return int(value) if isinstance(value, bool) else value


def is_from_vllm_ascend(dump: Dump) -> bool:
    """It puts the model in one region, and has one option built in."""
    flushes = (dump.recorded_options or {}).get("dcci_after_kernel_end")
    return flushes == '[".*"]' and any(node.region == "full_model" for node in dump.nodes)


def option_lines(dump: Dump, options: CompilerOptions) -> list[Text]:
    """The dictionaries as lines of a diff, after comments that say where they go."""
    is_vllm = is_from_vllm_ascend(dump)
    lines: list[Text] = [("write.vllm_options",) if is_vllm else ("write.options",)]
    lines.append(("write.torch_npu",))
    if dump.recorded_options is None and not dump.is_sketch:
        lines.append(("write.options_not_kept",))
    for name, values in user_options(dump, options).items():
        if values:
            key = f"{_VLLM_KEYWORDS[name]}=" if is_vllm else f'"{name}": '
            entry = f"{key}{_literal(values, '')},"
            lines += [f"+ {line}" for line in entry.split("\n")]
    return lines


def _literal(value: object, indent: str) -> str:
    """Python source, with a line for each key."""
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    inner = f"{indent}    "
    entries = (f"{inner}{json.dumps(key)}: {_literal(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(entries) + f"\n{indent}}}"

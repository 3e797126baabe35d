"""The `options` of `sk_graph_origin.json`: those that decide, and all of them as text."""

import json
import re
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct, field

from skviz.errors import InputError
from skviz.superkernel.model.compiler_options import INNER, STRATEGIES, CompilerOptions, Heap
from skviz.superkernel.model.nodes import Count
from skviz.text import tr

_ADDRESS = re.compile(r"0x[0-9a-fA-F]{9,}")
_PID_IN_KERNEL_NAME = re.compile(r"(?<=[0-9a-f]{16}_)\d+(?=_d\d)")


class _Number(Struct):
    value: int = 0


class _Bypasses(Struct, rename="camel"):
    value_breaker_bypass: Count = 0
    task_breaker_bypass: int = 0


class _Strategies(Struct):
    value: _Bypasses = field(default_factory=_Bypasses)


class _Options(Struct):
    auto_op_parallel: _Number = field(default_factory=_Number)
    debug_per_op_max_core_num: _Number = field(default_factory=_Number)
    aggressive_opt_strategies: _Strategies = field(default_factory=_Strategies)


def deciding_options(dumped: Mapping[str, object]) -> CompilerOptions:
    """The rule set and the device are not among them, and keep their defaults."""
    try:
        options = msgspec.convert(dumped, _Options)
    except msgspec.ValidationError as fault:
        raise InputError(tr("not a SuperKernel graph (in its options: {0})", fault)) from fault
    bypasses = options.aggressive_opt_strategies.value
    return CompilerOptions(
        heap=Heap.CUSTOM if options.auto_op_parallel.value == 1 else Heap.ID,
        task_breaker_bypass=bypasses.task_breaker_bypass == 1,
        value_breaker_bypass=bypasses.value_breaker_bypass,
        per_op=options.debug_per_op_max_core_num.value == 1,
    )


def recommends_scopes(dumped: Mapping[str, object]) -> bool:
    """Whether `recommended_fusion_scopes` is on, which no rule set covers."""
    match dumped:
        case {"opt_extend_option": {"value": {"recommended_fusion_scopes": ["1" | "true", *_]}}}:
            return True
    return False


def option_texts(dumped: Mapping[str, object]) -> dict[str, str]:
    """Every option's value as JSON text, whatever its shape.

    >>> option_texts({"early_start": {"type": 16, "value": 1}, "inner_options": {"new": [True]}})
    {'early_start': '1', 'inner_options.new': '[true]'}
    """
    return {name: _text(value) for name, value in _flattened(dumped)}


def _flattened(dumped: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for name, entry in dumped.items():
        value = _value_of(entry)
        if name in (STRATEGIES, INNER) and isinstance(value, dict):
            yield from ((f"{name}.{key}", _value_of(each)) for key, each in value.items())
        else:
            yield name, value


def _value_of(entry: object) -> object:
    return entry.get("value", entry) if isinstance(entry, dict) else entry


def _text(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, sort_keys=True)
    # Kernel names are patterns here, so one with `.*` for its pid still finds its kernel.
    return _ADDRESS.sub("0x…", _PID_IN_KERNEL_NAME.sub(".*", text))

"""The parts of a kernel's name, as an NPU's software builds it.

A statically compiled kernel is `static_kernel_<operator>_<hash>_<pid>_d0`. Any other is
`<operator>_<hash>_<tiling key>`, `<operator>_<types>_high_performance_<tiling key>`, or has a name
that its author chose.
"""

import re
from functools import lru_cache

STATIC_PREFIX = "static_kernel_"

_HASH = "_[0-9a-f]{16,}"
_BUILD = re.compile(f"{_HASH}.*", re.DOTALL)
_PID = re.compile(rf"({STATIC_PREFIX}\w{{1,200}}?{_HASH}_)[0-9]+")


@lru_cache(maxsize=2**15)
def without_build(name: str) -> str:
    """
    >>> without_build("static_kernel_Add_5627ae2e224ad4f9_372483_d0")
    'static_kernel_Add'
    """
    return _BUILD.sub("", name)


@lru_cache(maxsize=2**15)
def operator_of(name: str) -> str:
    """What stays the same from one build, shape and process to the next.

    >>> operator_of("static_kernel_DynamicQuant_5627ae2e224ad4f9_372483_d0__kernel0")
    'DynamicQuant'
    >>> operator_of("QuantBatchMatmulV3_NZ_NZ_int8_int8_fp16_high_performance_21")
    'QuantBatchMatmulV3'
    >>> operator_of("aiv_all_reduce_float")
    'aiv_all_reduce_float'
    """
    operator = without_build(name.removeprefix(STATIC_PREFIX))
    if "_high_performance" in operator:
        operator = operator.partition("_")[0]
    return operator or name


def without_pids(text: str) -> str:
    """The same text, with `pid` for the number in each kernel name that it quotes.

    >>> without_pids("sk_0_none_start_static_kernel_Add_5627ae2e224ad4f9_372483_d0_end_clear_ops")
    'sk_0_none_start_static_kernel_Add_5627ae2e224ad4f9_pid_d0_end_clear_ops'
    """
    return _PID.sub(r"\1pid", text)

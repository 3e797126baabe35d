"""Why a kernel has no SuperKernel entry point. A dump does not say, but its names make one likely.

An operator that is called through ACLNN gets its entry point from static compilation for its exact
shapes, and its name then begins with `static_kernel_`. A kernel that is launched directly gets it
from `SK_BIND`.
"""

from collections import Counter
from functools import cached_property
from itertools import compress

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.names import STATIC_PREFIX, operator_of
from skviz.superkernel.model.nodes import Node
from skviz.text.phrases import Phrase

# The operators that the compiler's authors list as unsupported on Atlas A3 or Ascend 950.
_NOT_ASCEND_C = (
    *("Abs", "AsStrided", "BatchMatMulV2", "Equal", "Fill", "GreaterEqual", "Less", "LogicalNot"),
    *("LogicalOr", "MaskedFill", "Muls", "Neg", "ReduceMean", "ReduceSum", "Rsqrt", "Sigmoid"),
    *("Slice", "Sub", "TensorMove", "Tile", "Transpose"),
)
_LISTED = {
    **dict.fromkeys(_NOT_ASCEND_C, "not_ascend_c"),
    **dict.fromkeys(("Cast", "Mul"), "own_version"),
    **dict.fromkeys(("GatherV2", "SelectV2"), "barred"),
    **dict.fromkeys(("ForeachCopy", "Range"), "upgrade"),
    "Add": "add",
    "MatMulV2": "matmul",
    "FusedInferAttentionScore": "tiled_late",
    "LayerNormV3": "listed",
}


class EntryPoints:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def cause(self, index: int) -> Cause:
        kernel = self._graph.nodes[index]
        operator = kernel.short_name
        likely = self._likely_cause(kernel)
        phrase: Phrase = ("why.OP_UNSUPPORT", index)
        if with_entry := self._counts[operator, True]:
            phrase = (
                "why.entry_elsewhere",
                index,
                operator,
                with_entry,
                self._counts[operator, False],
            )
        phrase = ("then", phrase, (f"entry.{likely}",))
        mend = (f"entry.{likely}.mend",)
        return Cause(Kind.OP_UNSUPPORT, phrase, (index,), operator, mend=mend)

    def _likely_cause(self, kernel: Node) -> str:
        operator = kernel.short_name
        if operator in _LISTED:
            return _LISTED[operator]
        if kernel.name.startswith(STATIC_PREFIX):
            return "static_without"
        if self._counts[operator, True] or operator in self._static_operators:
            return "other_shapes"
        if operator == kernel.name:
            return "direct"
        return "failed" if self._static_compilation_works else "static_off"

    @cached_property
    def _builds(self) -> Counter[tuple[str, bool]]:
        nodes, is_real = self._graph.nodes, self._graph.is_real
        return Counter((node.name, node.has_entry) for node in compress(nodes, is_real))

    @cached_property
    def _counts(self) -> Counter[tuple[str, bool]]:
        """The launches of each operator, with and without an entry point."""
        counts: Counter[tuple[str, bool]] = Counter()
        for (name, has_entry), launches in self._builds.items():
            counts[operator_of(name), has_entry] += launches
        return counts

    @cached_property
    def _static_operators(self) -> set[str]:
        return {operator_of(name) for name, _ in self._builds if name.startswith(STATIC_PREFIX)}

    @cached_property
    def _static_compilation_works(self) -> bool:
        with_entry = (name for name, has_entry in self._builds if has_entry)
        return bool(self._static_operators) or any(operator_of(name) != name for name in with_entry)

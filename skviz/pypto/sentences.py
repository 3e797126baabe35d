"""What skviz says about PyPTO programs. `skviz.words` gives the rules of the templates."""

from skviz.pypto.graph import Fault, Graph, Node, Op
from skviz.pypto.hardware import KIB
from skviz.pypto.placement import Placement
from skviz.pypto.symbols.kernel import Failure
from skviz.words import Phrase, Words

LISTED_CULPRITS = 6

SENTENCES = {
    # Honesty
    "estimate": "Cycles are the estimate of PyPTO's cost model, not a measurement, and the "
    "leaves' cycles do not add up to a kernel's time.",
    "orders": "Program order is the default. SortTile changes only the estimate, never the code "
    "that runs.",
    "program": "Program order",
    "sort-tile": "SortTile",
    # Why a function has no estimate
    "unknown_opcode": "The cost model does not know the opcode {0}.",
    "unknown_datatype": "skviz does not know the data type {0}.",
    "repeated_op": "More than one op has the magic {0}.",
    "no_operands": "Op {0} has no operands, so the cost model cannot size it.",
    "empty_shape": "Tile {0} has an empty shape, so the cost model cannot size its op.",
    "operand_too_large": "Tile {0} has 2³¹ elements or more, which overflows the cost model.",
    "damaged": "The dump is damaged: {0}.",
    "only_called": "Some tile is used only by calls, so PyPTO falls back on SortTile.",
    "no_roots": "SortTile has no output to start from: the graph is one cycle.",
    "endless_merge": "PyPTO's SortTile would never finish: its copy-out groups link in a loop "
    "({0}). Program order is still valid.",
    # Deadlocks
    "deadlocks": "{0} deadlocks.",
    "blocked": "{0} is blocked: {1:node} needs {2} KiB, but {3} of {4} KiB are held by {5:nodes}.",
    "blocked_too_large": "{0} is blocked: {1:node} needs {2} KiB, and there are only {3} KiB.",
    "blocked_negative": "{0} is blocked at {1:node}: its counter is below zero, as the model "
    "releases unread tiles twice.",
    "never_ran": "{0:op/ops} never ran: {1:nodes}.",
    "never_woken": "No buffer is full, but nothing ever wakes {0:op/ops}: {1:nodes}.",
    # Memory
    "memory": "{0} {1} of {2} KiB",
    "memory_unbounded": "{0} {1} KiB",
    "memory_over": "{0} reaches {1} of {2} KiB",
    # Why a leaf has no names
    "NOT_ALLOCATED": "No tensor is marked as allocated: this dump is from before the "
    "CodegenPreproc pass, or from an older PyPTO.",
    "UNSUPPORTED_DUMP": "This dump has the old layout, which lacks what the names are made of.",
    "UNKNOWN_DATATYPE": "A tensor has a data type that these rules do not know.",
    "BAD_EXPRESSION": "Op {0} has an operand whose run-time extent cannot be read.",
    "OPERAND_COUNT_EXCEEDED": "The generator stops at op {0}: it has more than 11 operands.",
    "TENSOR_DIM_EXCEEDED": "The generator stops at op {0}: an operand has more than 6 "
    "dimensions, or fewer than 3 inside a loop.",
    "OPERAND_TYPE_UNSUPPORTED": "The generator stops at op {0}: an operand is in a memory that "
    "kernels cannot name.",
    "SYMBOL_NOT_FOUND": "The generator stops at op {0}: an operand lies in no buffer.",
    "TENSOR_MAGIC_CONFLICT": "The generator stops at op {0}: one tensor would get two symbols.",
    # Caveats and oddities of names
    "rules": "Names follow the code generator of PyPTO {0}.",
    "choose_leaf": "For a leaf's declarations, add --function with its name or hash.",
    "gm_sharing_unknown": "The kernel may declare GM symbols that are not listed: the dump does "
    "not tell whether some operands share one.",
    "loop_marks_absent": "This revision writes program.json before it marks loops. If your kernel "
    "has InLoop names, later numbers are off: open the leaf dumped after the LoopaxesProc pass.",
    "numbers_relative": "Buffer names are exact, but release 0.2.0 numbers symbols and usings "
    "across all kernels. Add your kernel's lowest symbol number, and its lowest using number, to "
    'these. That needs pypto.set_global_config("codegen.parallel_compile", 1); otherwise only '
    "the order and the rest of each declaration match.",
    "revision_uncertain": "This dump is from before 2026-06-29, so some naming rules may differ.",
    "address_cut": "The generator cuts addresses to 32 bits, and some here are longer.",
    "no_extents": "A tensor has no run-time extents, for which the generator prints Shape0Dim().",
    "not_cpp": "The generator prints <:min:> or <:max:> in an extent, which is not C++.",
    "expression_cut": "An extent has more operands than the dump accounts for, so its text here "
    "may be shorter than the kernel's.",
    # Comparing
    "compared": "{0:leaf/leaves} matched: {1:count} faster, {2:count} slower, {3:count} with "
    "other memory use.",
    "unmatched": "{0:leaf/leaves} only in the first program, {1:count} only in the second.",
    "same": "No difference in estimated cycles or in memory.",
    "calls_differ": "A leaf with another tile shape does another share of the work, and may be "
    "called more or less often.",
}


def node_name(node: Node) -> str:
    return f"{node.opcode if isinstance(node, Op) else 'tile'} {node.magic}"


def words_for(graph: Graph) -> Words:
    return Words(SENTENCES, lambda node: node_name(graph.nodes[node]))


def say(phrase: Phrase) -> str:
    """The text of a phrase that mentions no node."""
    return Words(SENTENCES, str).text(phrase)


def fault_phrase(fault: Fault) -> Phrase:
    listed = ", ".join(fault.culprits[:LISTED_CULPRITS])
    return fault.code, listed + (", …" if len(fault.culprits) > LISTED_CULPRITS else "")


def failure_phrase(failure: Failure) -> Phrase:
    return failure.code, failure.op


def memory_phrase(placement: Placement) -> Phrase:
    name, capacity = placement.memory.name, placement.memory.capacity
    if capacity is None:
        return "memory_unbounded", name, kib(placement.used)
    if not placement.fits:
        return "memory_over", name, kib(placement.top), kib(capacity)
    return "memory", name, kib(placement.used), kib(capacity)


def kib(size: int) -> str:
    """On-chip memories are sized in binary units.

    >>> kib(147456), kib(16704), kib(32)
    ('144', '16.3', '0.03')
    """
    digits = 1 if size >= KIB else 2
    return f"{size / KIB:,.{digits}f}".rstrip("0").rstrip(".")

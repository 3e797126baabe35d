"""What skviz says about PyPTO programs. `skviz.text.phrases` gives the rules of the templates."""

from skviz.common.options import Settings
from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.cost_model.scheduling import DEFAULT_ARCH, SORT_TILE
from skviz.pypto.model.graph import Fault, Graph, Node, Op
from skviz.pypto.model.hardware import KIB, Pipe
from skviz.pypto.model.placement import Placement
from skviz.pypto.symbols.kernel import Failure
from skviz.text.phrases import Phrase, Text, Words

LISTED_CULPRITS = 6

SENTENCES = {
    # Honesty
    "estimate": "Cycles are the estimate of PyPTO's cost model, not a measurement, and the "
    "leaves' cycles do not add up to a kernel's time.",
    "orders": "Program order is the default. SortTile changes only the estimate, never the code "
    "that runs.",
    "basis": "cost-model estimate; {0}",
    "rests_on": "Basis: {0}.",
    "what_if": "what-if: {0}",
    "choose_ops": "For a leaf's ops, add --function with its name.",
    "critical_mark": "* marks the critical path.",
    "program": "Program order",
    "sort-tile": "SortTile",
    # Why a function has no estimate
    "missing_operand": "The dump is damaged: tensor {0} is missing from `tensors`, or its raw "
    "tensor from `rawtensors`.",
    "unknown_opcode": "The cost model does not know the opcode {0}.",
    "unknown_datatype": "skviz does not know the data type {0}.",
    "repeated_op": "More than one op has the magic {0}.",
    "no_operands": "Op {0} has no operands, so the cost model cannot size it.",
    "empty_shape": "Tile {0} has an empty shape, so the cost model cannot size its op.",
    "operand_too_large": "Tile {0} has 2³¹ elements or more, which overflows the cost model.",
    "only_called": "Some tile is used only by calls, so PyPTO falls back on SortTile.",
    "no_roots": "SortTile has no output to start from: the graph is one cycle.",
    "endless_merge": "PyPTO's SortTile would never finish: its copy-out groups link in a loop "
    "({0}). Program order is still valid.",
    # Pipes
    "MTE_IN": "load",
    "MTE1": "move",
    "VECTOR_ALU": "vector",
    "CUBE": "cube",
    "MTE_OUT": "store",
    "PIPE_S": "scalar",
    "SIM_CALL": "call",
    "PIPE_FIX": "move",
    "op_lane": "{0} {1}",
    "tile_lane": "{0} tiles",
    # The answer
    "bottleneck": "{0} is the bottleneck",
    "no_bottleneck": "Ops mostly wait for each other",
    "busy": "{0} ops keep {1} busy for {2}% of {3:count} estimated cycles",
    "halts": "The estimate deadlocks",
    "halts_at": "at cycle {0:count}, with {1:op/ops} left",
    "no_estimate": "This leaf has no estimate",
    "others_overflow": "{0:other leaf does/other leaves do} not fit",
    "others_deadlock": "{0:other leaf deadlocks/other leaves deadlock}",
    "others_fail": "{0:other leaf has/other leaves have} no estimate",
    "other_leaves": "{0:other leaf/other leaves}",
    "one_leaf_of": "1 of {0:leaf/leaves}: {1}",
    "leaf_cycles": "{0:count} estimated cycles",
    "leaf_deadlocks": "The estimate deadlocks.",
    "leaf_overflows": "It does not fit on chip: {0}.",
    "leaves_overflow": "{0:leaf does/leaves do} not fit on chip, by the capacities of A2A3.",
    "leaves_fit": "Every leaf whose placement is recorded fits on chip.",
    "order_takes": "{0} takes {1:count} estimated cycles.",
    "AIC": "cube core, {0:op/ops}",
    "AIV": "vector core, {0:op/ops}",
    "no_estimate_short": "no estimate",
    "no_ops": "This leaf has no ops",
    # Steps of the two orders
    "listed_op": "Program order|{0:node} is next in the op list|PyPTO schedules the ops, "
    "and the cost model serves tiles in the order in which that list first uses them.",
    "listed_tile": "Program order|{0:node} is next|{1:node} is the first op that uses it.",
    "emit": "SortTile walk|{0:node} is emitted|{1:sentences}",
    "emit_op": "All its inputs are emitted.",
    "emit_tile": "All that writes it is emitted.",
    "emit_source": "Nothing comes before it.",
    "emit_cycle": "It lies on a cycle, so it comes before some of what it needs.",
    "only_root": "The walk began at {0:node}, the only output.",
    "root": "The walk began at {0:node}: of the outputs left, its copy-out group has the highest "
    "key, {1}.",
    "root_tied": "That group has {0:member/members}, whose order is an accident of the C++ "
    "library and may differ in a whole-program run.",
    "heaviest": "The walk came this way because {0:node} is the heaviest input of {1:node} left: "
    "weight {2:count} against {3}.",
    "tied": "The walk came this way because {0:node} ties with {1:node} at weight {2:count}, and "
    "sorts later among the inputs of {3:node}.",
    "last_input": "The walk came this way because {0:node} was the one input of {1:node} left.",
    "producer": "The walk came this way because {0:node} is the last producer of {1:node} left.",
    "stack_row": "{0:node}|{1}|{2:count}",
    "open": "open",
    "emitted": "emitted now",
    "unvisited": "not visited",
    # Steps of the simulation
    "issue": "Cycle {0:count}, estimated|{1} issues {2:node}|{3:sentences}",
    "allocate": "Cycle {0:count}, estimated|{1} allocates {2:node}|{3:sentences}",
    "will_run": "It runs from cycle {0:count} to {1:count}.",
    "takes": "It takes {0} KiB.",
    "retire": "Cycle {0:count}, estimated|{1:node} retires|{2}",
    "allocated": "Cycle {0:count}, estimated|{1:node} has its memory|{2}",
    "wakes": "That was all that {0:nodes} needed to join a queue.",
    "wakes_none": "No op becomes ready by it.",
    "end": "Result|The leaf ends after {0:count} estimated cycles|{1}",
    "end_path": "Its critical path is a chain of {0:op/ops}, each of which waited for the one "
    "before: for its result, its pipe or its memory.",
    "deadlock": "Result|Deadlock at cycle {0:count}|{1:sentences}",
    "fault": "Result|{0}|{1}",
    "queue_row": "{0}|{1:node}|{2}",
    "queued": "queued",
    "running_until": "runs to {0:count}",
    # What an item waited for
    "waited": "{0} waited for {1}",
    "a_load": "a load",
    "an_input": "an input",
    "its_pipe": "its pipe",
    "an_allocation": "an allocation",
    "free_memory": "free memory",
    "did_not_wait": "{0} starts at once",
    "did_not_run": "{0} never runs",
    "wait_nothing": "It is first in its queue from the start.",
    "wait_input": "Its {0} input came last, from {1:node} at cycle {2:count}.",
    "wait_moved": "That needed {0:node}, which ended at cycle {1:count}.",
    "wait_behind": "The load had queued on {0} behind {1:node} until cycle {2:count}.",
    "wait_pipe": "It was ready at cycle {0:count}, but {1} was busy until cycle {2:count}, last "
    "with {3:node}.",
    "wait_turn": "It follows {0:node} in the alloc sequence.",
    "wait_allocation": "It needed {0:node}, which was allocated at cycle {1:count}.",
    "wait_memory": "{0} was full until {1:node} retired at cycle {2:count}.",
    "unallocated": "It is never allocated.",
    "lacks": "It never gets {0:nodes}.",
    "unwoken": "It needs nothing that the model tracks, so nothing wakes it.",
    "generic_latency": "The model has no fit for this opcode on {0}, and uses one formula for all "
    "such ops.",
    "undercounted": "The model counts a one-dimensional operand as one element, so this latency "
    "is the minimum.",
    "released_twice": "Nothing reads it, so the model releases it twice and its buffer's counter "
    "runs low.",
    "weight_wrapped": "Its weight has overflowed 32 bits, which misleads SortTile.",
    "groups_quirk": "PyPTO means to group outputs that share work, but loses the labels of ops on "
    "the way, so most stay apart. These are its groups.",
    # Deadlocks
    "deadlocks": "{0} deadlocks.",
    "blocked": "{0} is blocked: {1:node} needs {2} KiB, but {3} of {4} KiB are held by {5:nodes}.",
    "blocked_too_large": "{0} is blocked: {1:node} needs {2} KiB, and there are only {3} KiB.",
    "blocked_negative": "{0} is blocked at {1:node}: its counter is below zero, as the model "
    "releases unread tiles twice.",
    "model_only": "The model counts tiles that share storage separately, so a deadlock does not "
    "mean that the kernel hangs. Only the compiler's placement says whether it fits.",
    "never_ran": "{0:op/ops} never ran: {1:nodes}.",
    "never_woken": "No buffer is full, but nothing ever wakes {0:op/ops}: {1:nodes}.",
    # Memory
    "memory": "{0} {1} of {2} KiB",
    "memory_unbounded": "{0} {1} KiB",
    "memory_over": "{0} reaches {1} of {2} KiB",
    "fits": "This leaf fits · {0}",
    "is_full": "{0} is full",
    "overflows": "This leaf does not fit · {0}",
    "capacities": "Capacities are those of A2A3.",
    "not_placed": "This dump records no addresses for the leaf's tiles.",
    # Why a leaf has no names
    "OPERAND_MISSING": "The dump is damaged: an operand of op {0} is missing from `tensors`, or "
    "its raw tensor from `rawtensors`.",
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
    "may_differ": "≈ marks a number that may differ in your kernel. Buffer names are exact.",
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
    "side_what_if": "{0} is a what-if: {1}.",
    "memory_change": "{0} {1} → {2} KiB",
    "same": "No difference in estimated cycles or in memory.",
    "calls_differ": "A leaf with another tile shape does another share of the work, and may be "
    "called more or less often.",
}


def node_name(node: Node) -> str:
    if isinstance(node, Op):
        return f"{node.opcode} {node.magic}"
    return f"{node.memory.name} tile {node.magic}"


def words_for(graph: Graph) -> Words:
    return Words(SENTENCES, lambda node: node_name(graph.nodes[node]))


def say(phrase: Text) -> str:
    """The text of a phrase that mentions no node."""
    return Words(SENTENCES, str).text(phrase)


def lane_name(pipe: Pipe) -> str:
    """
    >>> lane_name(Pipe.MTE_IN), lane_name(Pipe.CUBE_BMU_L1)
    ('MTE2 load', 'L1 tiles')
    """
    if pipe.name in SENTENCES:
        return say(("op_lane", pipe.hardware, (pipe.name,)))
    return say(("tile_lane", pipe.hardware))


def model_phrase(settings: Settings, order: str | None = None) -> Text:
    """What the cost model was set to: PyPTO's defaults, or the departures from them.

    >>> say(("basis", model_phrase({}, "program")))
    'cost-model estimate; program order, A2A3'
    >>> say(("basis", model_phrase({"arch": "A5", "back_pressure": True})))
    'cost-model estimate; what-if: A5, back pressure'
    """
    if changes := what_ifs(settings, order):
        return "what_if", ", ".join(changes)
    return f"program order, {DEFAULT_ARCH}" if order else DEFAULT_ARCH


def what_ifs(settings: Settings, order: str | None = None) -> list[str]:
    """Where the cost model's settings are not PyPTO's."""
    arch = settings.get("arch", DEFAULT_ARCH)
    changed = {
        "SortTile": order == SORT_TILE,
        arch: arch != DEFAULT_ARCH,
        "back pressure": settings.get("back_pressure", False),
    }
    return [change for change, applies in changed.items() if applies]


def fault_phrase(fault: Fault) -> Phrase:
    listed = ", ".join(fault.culprits[:LISTED_CULPRITS])
    return fault.code, listed + (", …" if len(fault.culprits) > LISTED_CULPRITS else "")


def problem_phrases(leaf: Overview) -> list[Phrase]:
    """All that is wrong with a leaf, in whole sentences."""
    phrases = overflow_phrases(leaf)
    if leaf.deadlock:
        phrases.append(("leaf_deadlocks",))
    if leaf.fault:
        phrases.append(fault_phrase(leaf.fault))
    return phrases


def overflow_phrases(leaf: Overview) -> list[Phrase]:
    over = [say(memory_phrase(placement)) for placement in leaf.memories if not placement.fits]
    return [("leaf_overflows", ", ".join(over))] if over else []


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

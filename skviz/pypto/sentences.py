"""The sentences of PyPTO's steps and codes. `skviz.text.phrases` describes the placeholders."""

SENTENCES = {
    # The two orders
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
    # Leaves
    "no_estimate": "This leaf has no estimate",
    "AIC": "cube core, {0:op/ops}",
    "AIV": "vector core, {0:op/ops}",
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
    "emitted_before": "emitted",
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
    # Deadlocks
    "blocked": "{0} is blocked: {1:node} needs {2} KiB, but {3} of {4} KiB are held by {5:nodes}.",
    "blocked_too_large": "{0} is blocked: {1:node} needs {2} KiB, and there are only {3} KiB.",
    "blocked_negative": "{0} is blocked at {1:node}: its counter is below zero, as the model "
    "releases unread tiles twice.",
    "never_ran": "{0:op/ops} never ran: {1:nodes}.",
    "never_woken": "No buffer is full, but nothing ever wakes {0:op/ops}: {1:nodes}.",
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
    # Steps of a whole kernel
    "at_cycles": "Cycle {0:count}, simulated",
    "at_ticks": "Tick {0:count}, measured",
    "at_nanoseconds": "{0:count} ns, measured",
    "a_node": "{0:node}",
    "batch_opens": "{0}|Batch {1} opens|No earlier task is open. The ready queues get the "
    "{2:task that has/tasks that have} no predecessor, by id.",
    "task_taken": "{0}|{1} takes {2:node}|{3:sentences}",
    "dispatched": "Scheduler {0} has finished a poll, and gives each of its free cores the head of "
    "the queue. This task runs from cycle {1:count} to {2:count}.",
    "left_waiting": "{0:task stays/tasks stay} in the queue: scheduler {1} has no more free {2} "
    "cores, and the others take tasks only when their own polls end.",
    "task_found": "{0}|Scheduler {1} finds {2:node} ended|It ended {3:cycle/cycles} before this "
    "poll, and its core is free only now. {4}",
    "hub_passed": "{0}|Scheduler {1} passes the hub {2:node}|{3}",
    "frees": "That was the last dependency of {0:nodes}.",
    "frees_many": "That was the last dependency of {0:task/tasks}.",
    "frees_none": "No task becomes ready by it.",
    "task_ready": "{0}|The ready queue gets {1:node}|Its last dependency, {2}, was resolved in the "
    "step at cycle {3:count}. It has been pending since.",
    "queued_later": "queued later|It joined the queue after {0:node}, and a free core always takes "
    "the head.|FIFO",
    "task_starts": "{0}|{1} starts {2:node}|{3}",
    "task_ends": "{0}|The end of {1:node}|It ran for {2}.",
    "after_input": "Its last input came from {0}, and then there was a gap of {1}.",
    "after_batch": "The batch before ended with {0}, and then there was a gap of {1}.",
    "after_core": "Its core was taken by {0}, and then there was a gap of {1}. Another core may "
    "have been free.",
    "after_start": "It starts {1} after the first task of the run.",
    "kernel_ends": "Result|{0}|{1}",
    "part_ends": "Result|Part {0} of {1} ends here|The header has the other parts.",
    "ready_task": "{0:node}|{1}",
    "running_task": "{0}|{1:node}",
}

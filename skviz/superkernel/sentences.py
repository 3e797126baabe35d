"""Every sentence about SuperKernel, as templates. `skviz.text.phrases` has their syntax."""

from functools import partial

from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import Marker, Node, NodeType
from skviz.text import msg, tr
from skviz.text.phrases import Words

_PARTS = {
    "node": "{0:node}",
    "unknown_node": "#{0} (not in the graph)",
    "code": "{0:code}",
    "sentences": "{0:sentences}",
    "then": "{0} {1}",
    "scope": "S{0}",
    "no_region": "no region",
    "unnamed": "without a name",
    "cores.both": "{0} cube and {1:vector core/vector cores}",
    "cores.cube": "{0:cube core/cube cores}",
    "cores.vector": "{0:vector core/vector cores}",
    "list": "{0}, {1}",
    "clauses": "{0}; {1}",
    "changes": "{0:change/changes}",
    "shape": "{0}×{1}",
    "break_at": "{0:code} at {1}",
    "or": "{0} or {1}",
    "core.cube": "cube",
    "core.vector": "vector",
    "type.KERNEL": "kernel",
    "type.NOTIFY": "notify",
    "type.WAIT": "wait",
    "type.RESET": "reset",
    "type.DEFAULT": "default",
    # These begin a title, in place of a kernel's name.
    "subject.KERNEL": "Kernel",
    "subject.NOTIFY": "Notify",
    "subject.WAIT": "Wait",
    "subject.RESET": "Reset",
    "subject.DEFAULT": "Default",
    "severity.failure": "failure",
    "severity.caution": "caution",
    "severity.note": "note",
    "severity.hazard": "hazard",
    "fusible": "fusible",
    "unfusible_with": "unfusible ({0:code})",
}

_SUMMARY = {
    "model": "Model {0}: {1:node/nodes} on {2:stream/streams}, {3}.",
    "rules": "rules {0}",
    "rules.stand_in": "unknown rules (replayed under {0})",
    "options": "{0}, {1} heap, {2} cube and {3} vector cores",
    "option": "{0} {1}",
    "launches": "{0:count} → {1:launch/launches}: {2:super kernel/super kernels} + "
    "{3:kernel/kernels} alone.",
    "launches.failed": "{0:launch/launches} before; the compilation fails.",
    "verdict.match": "✓ Matches the compiler's log. Compared: {0}.",
    "verdict.mismatch": "≠ Differs from the compiler's log. {0}",
    "verdict.no_record": "? Not checked: the dump has no whole record of the compiler's result.",
    "verdict.contradiction": "≠ The compiler's logs contradict one another. {0}",
    "verdict.unknown_revision": "! Unknown compiler revision: skviz has no rules for it. "
    "{0:sentences}",
    "revision.passes": "It ran {0:pass/passes} that skviz does not know: {1}.",
    "revision.option": "Its option {0:code} is on.",
    "verdict.what_if": "◇ What-if, which the compiler has no record of: {0:code}",
    "basis.match": "replayed; matches the compiler's log",
    "basis.mismatch": "replayed; differs from the compiler's log",
    "basis.no_record": "replayed; no log to check",
    "basis.recorded": "recorded; the replay differs",
    "basis.recorded_unknown": "recorded; unknown compiler revision",
    "basis.unknown_revision": "replayed under other rules; unknown compiler revision",
    "basis.what_if": "what-if: {0}",
    "basis.in_doubt": "without it the replay differs from the compiler's log",
    "basis.assumes": "rests on an assumption",
    "counts_record": "The scopes and launches here are the compiler's, as recorded.",
    "in_doubt": "≠ Even without these changes, the replay does not match the compiler's log, so "
    "this may not hold for your compiler.",
    "both_counts": "Launches as dumped: {0} for the compiler, {1} in the replay.",
    "no_count": "a failed compilation",
    "of_replay": "Causes and advice come from the replay, which has {0}",
    "mismatch_causes": "Likely causes: a missing sk_node_detail.log, wrong core counts, another "
    "compiler revision, or the order of an event's waiters.",
    "contradiction_causes": "Likely causes: files of different runs or models in one folder, or a "
    "log that was edited or cut short.",
    "unknown_differences": "Differences between the replay and this compiler's record are to be "
    "expected, and are no fault of the dump.",
    "check.logs": "the logs with one another",
    "check.launch_shapes": "{0:launch shape/launch shapes}",
    "check.passes": "{0:pass listing/pass listings}",
    "check.rounds": "the number of rounds",
    "check.status": "how the compilation ended",
    "check.scopes": "{0:final scope/final scopes}",
    "check.fused_nodes": "the nodes of {0:super kernel/super kernels}",
    "check.kernel_reasons": "{0:unfusible kernel/unfusible kernels}",
    "assumes.NO_SCHEDULE_MODE": "Rests on an assumption: without sk_node_detail.log, no kernel is "
    "taken to be in schedule mode or in a task group, so the compiler may have fused less.",
    "assumes.NO_TASK_GROUPS": "Rests on an assumption: without sk_node_detail.log, no kernel is "
    "taken to be in a task group, so the compiler may have fused less.",
    "assumes.OTHER_RULES": "Causes, advice and what-ifs rest on other rules than this compiler's, "
    "so they are approximations.",
    "assumes.RULES_GUESSED": "The rules are guessed: these files fit both 2026.08 and 2026.09, "
    "which give this model different scopes. Add sk_fused_nodes.log, or choose with --rules.",
    "assumes.UNCOVERED": "Rests on an assumption: this fuses kernels that the dump's regions "
    "ruled out, and the dump cannot show whether they are in task groups. `--edit "
    "task-group:excluded`, as the first edit, replays the case that they are.",
    "assumes.REBUILT": "Rests on an assumption: without sk_fusion_fail_reasons.log, the dump "
    "cannot show whether the rebuilt kernels are in task groups. `--edit task-group:unbuilt`, as "
    "the first edit, replays the case that they are.",
    "assumes.CORES_GIVEN": "The core counts are as given: the dump does not record them.",
    "assumes.SCALE_UP_AS_DUMPED": "Rests on an assumption: newer builds of these operators may "
    "declare scale-up, and would then fuse better than shown.",
    "note.cut_short": "{0} is cut short or damaged; what it lacks was not compared.",
    "note.utf_16": "{0} is in UTF-16, and was not read; save it as UTF-8.",
    "note.stopped_in": "The compiler's log stops in {0}: either the compilation failed there, or "
    "the log is cut short.",
    "note.no_shapes": "Launch shapes were not compared. Here only super_kernel.log could give "
    "them, and it is absent, cut down, of several runs, or too long to read.",
    "note.reasons_skipped": "The reason of {0:unfusible kernel/unfusible kernels} was not "
    "compared: the log gives a sentence, or a task group that the dump hides.",
    "note.second_try": "The files have the format of the rules {0}, but the compiler's log "
    "matches the rules {1}, so those are used.",
    "note.may_be_cut_short": "The record lists only the first {0:count} of the replay's "
    "{1:super kernel/super kernels}. It may be cut short, so they were not counted as compared.",
    "note.between_revisions": "The files are nearest to the rules {0}, but also have another "
    "revision's wording: this compiler may lie between two rule sets.",
}

_DIFFERENCES = {
    "where.final": "In the final scopes",
    "where.pass": "After the {1} pass of round {0}",
    "differs.scope": "{0}, scope {1}: {2}",
    "differs.scope_count": "{0}, the compiler has {1:scope/scopes} and the replay {2:count}.",
    "differs.pass_missing": "{0}, the compiler lists scopes, but the replay never got there.",
    "differs.node": "the compiler has {0} where the replay has {1:node}.",
    "differs.goes_on": "the compiler's goes on with {0}, where the replay's ends.",
    "differs.ends_before": "the compiler's ends before {0:node}, where the replay's goes on.",
    "differs.break": "the compiler's ends with {0}, the replay's with {1}.",
    "differs.runs": "the compiler lists other runs for the same nodes.",
    "differs.rounds": "The compiler took {0:round/rounds}, the replay {1}.",
    "differs.compiler_failed": "The compiler's log stops as it does for {0:code} (or it was cut "
    "short there), but the replay does not.",
    "differs.replay_fails": "The compiler finished its split, but the replay fails at {0:node}.",
    "differs.kept": "In super kernel {0}, {1}",
    "differs.launch": "The compiler launches the scope of {0:node} as {1}, the replay as {2}.",
    "differs.post_status": "The compiler gives super kernel {0} the status {1:code}.",
    "differs.trigger_stream": "the compiler's break puts {0:node} on stream {1}, not its own.",
    "differs.sync_nodes": "the compiler blames other schedule-mode kernels for the break at "
    "{0:node}.",
    "differs.fused_log": "Only one of the two logs that list them agrees with the replay.",
    "no_node": "no more nodes",
    "contradicts.count": "In {0}, a list is not as long as its own header says.",
    "contradicts.kernel_count": "sk_fused_nodes.log lists {0:super kernel/super kernels}, but "
    "sk_fusion_fail_reasons.log {1:count}.",
    "contradicts.member": "In super kernel {0}, sk_fused_nodes.log has {1} where "
    "sk_fusion_fail_reasons.log has {2}.",
    "contradicts.scope": "{0} has #{1} in the scope of scopeId {2}, but sk_scope_split.log does "
    "not.",
    "contradicts.break": "sk_fusion_fail_reasons.log and sk_scope_split.log give scopeId {0} "
    "different breaks.",
    "contradicts.shape": "sk_fused_nodes.log and super_kernel.log give scopeId {0} different "
    "launch shapes.",
    "differs.fused_count": "The log has {0:super kernel/super kernels}, the replay {1:count}.",
    "differs.reason": "{0} is {1} for the compiler, but {2} in the replay.",
}

_CAUSES = {
    "why.stopped": "Stream {0} stopped: {1}",
    "why.suspended": "Stream {0} is held at {1:node} until {2:node}, which is stuck behind "
    "{3:node}. {4}",
    "why.awaits_stop": "Stream {0} is held at {1:node} until {2:node}, where stream {3} stopped: "
    "{4}",
    "why.OP_UNSUPPORT": "{0:node} was built without a SuperKernel entry point.",
    "why.DYNAMIC_TASK_UNSUPPORT": "{0:node} is in a task group, so its launch is updated between "
    "runs, and a super kernel's contents are fixed.",
    "why.SIMT_OP_UNSUPPORT": "{0:node} is a SIMT kernel, which these rules do not fuse.",
    "why.KERNEL_ATTR_GET_FAILED": "{0:node} is a SIMT kernel whose buffer sizes the runtime could "
    "not report.",
    "why.NO_BINARY": "{0:node} has no binary or no name.",
    "why.DEFAULT_TASK": "{0:node} is not a kernel, but a copy or AI CPU work.",
    "why.DEFAULT_NODE": "{0:node} is not a kernel. The bypass does not cover it, because in round "
    "{1} it shared a run with kernels ({2:nodes}).",
    "why.VALUE_TASK": "{0:node} synchronises through device memory, which is fused only with "
    "value_breaker_bypass & {1}.",
    "why.EXTERNAL_DEPEND": "{0:node} is on an external event, which is shared with something "
    "outside the model.",
    "why.RESET_TYPE_NODE": "{0:node} resets an event, which a super kernel cannot do.",
    "why.ISOLATED_EVENT": "{0:node} was taken out in round {1}, when its stream gave a scope "
    "nothing but {2:event/events}.",
    "why.IN_UNFUSIBLE_SCOPE": "{0:node} is in an unnamed region, which excludes it.",
    "why.EXCEED_SCOPE_MAX": "{0:node} is in a region that came after the 1,024th name.",
    "why.NOT_IN_SCOPE": "{0:node} is outside every named region.",
    "why.REGION_END": "The region {0} ended, as you asked, before {1:node}.",
    "why.outside_regions": "{0:node} is outside every named region, but the scope is in {1}.",
    "why.other_regions": "{0:node} is in {1}, but the scope is in {2}.",
    "why.SCHEMODE_CORE_DROP": "{0:node} is in schedule mode, so it syncs all the cores of its "
    "launch. It counts as {1}, but the kernels before it take {2}.",
    "why.SCHEMODE_CORE_RISE": "{0:node} needs {1}, but the scope is held to {2} by schedule mode "
    "({3:nodes}), which syncs all the cores of a launch.",
    "why.SYNCALL_OP_DROP": "With {0:node}, the launch would go from {1} to {2}. But {3:node} is in "
    "schedule mode, and must have exactly {4} {5} cores, not {6}.",
    "why.NO_COMMON_SHAPE": "With {0:node}, the launch would go from {1} to {2}, which the device "
    "cannot hold.",
    "why.KERNEL_INSUFFICIENT_CORES": "At {0:node} the super kernel would hold {2} while it waits "
    "for {1:node}, which needs {3}. That makes {4}, and the device has {5}.",
    "why.other_super_kernel": "At {0:node} the super kernel would hold {2} while it waits for "
    "{1:node}. That is in another super kernel (from {6:node} on, in {7}), which needs {3}. That "
    "makes {4}, and the device has {5}.",
    "why.kernel_refused": "With {0:node} the super kernel would hold {1} while it waits for work "
    "that needs {2} ({3:nodes}). That makes {4}, and the device has {5}.",
    "why.DEADLOCK_SIBLINGS": "{0:node} is refused, because other super kernels wait for the same "
    "event as {1:node} and may run at once. {2:sentences} With this one's {3} and the work "
    "awaited, that makes {4}, and the device has {5}.",
    "why.sibling": "That of {0:node} is launched as {1}.",
    "why.NOTIFY_NOT_IN_GRAPH": "{0:node} is signalled from outside the model, so the compiler "
    "cannot rule out a deadlock.",
    "why.depends_on_outside": "{0:node} depends on {1:node}, which is signalled from outside the "
    "model, so the compiler cannot rule out a deadlock.",
    "why.FIRST_WAIT": "A scope may not begin with {0:node}.",
    "why.wait_removed": "So {0:node} runs outside any scope.",
    "why.MODEL_END": "Every stream has ended.",
    "why.PER_OP": "Per-op mode (debug_per_op_max_core_num) gives each kernel a scope of its own.",
    "why.per_op_skips": "{0:node} is in no scope: per-op mode takes only kernels.",
    "why.RESTORED_BREAK": "The compiler reports {0:code} at {1:node}, which it carried over from "
    "round {2}.",
    "why.RUN_LEFT_OUT": "Under task_breaker_bypass, a run without kernels ({0:nodes}) leaves its "
    "scope and runs as ordinary tasks.",
    "why.SCOPE_FUSE_PART": "The scope runs unfused ({0:code}): its streams have too few tasks to "
    "overwrite with the handshakes around the launch. {1:sentences}",
    "why.short_run": "Stream {0} has {1:task/tasks}; it needs {2} as the entry, or {3} as a relay.",
    "why.no_host": "Stream {0} has no kernel free to carry the launch.",
    "why.NO_KERNEL": "The scope holds no real kernel, so nothing is lost by not fusing it.",
    "why.FUSED": "{0:node} is fused into {1:link}.",
    "why.dissolved": "{0:node} is in {1:link}, whose super kernel no longer needs it as a task.",
    "why.stale_reason": "Its reason {0:code} is left over, and no longer applies.",
    "why.cycle": "{0:node} is part of a cycle of waits.",
    "why.held_in_cycle": "The split ended with streams held at {0:nodes}, which wait for one "
    "another, so it never reached {1:node/nodes}. The compiler reports success.",
    "why.stall": "The split stalled at {0:node}, which comes first but waits for {1:node}, so it "
    "never reached {2:node/nodes}. The compiler reports success.",
    "why.ROUND_CAP": "Round {0} was abandoned too (at {1:nodes}), and there is no other. The "
    "compiler reports success, and fuses nothing.",
    "why.KERNEL_TOO_WIDE": "The compilation fails ({1:code}): {0:node} needs {2}, and the device "
    "has {3}.",
    "why.KERNEL_WITHOUT_CORES": "The compilation fails ({1:code}): {0:node} is of no known type, "
    "so a piece that it begins has no launch shape.",
    "why.UNRECOVERABLE_FAIL": "The compilation fails (UNRECOVERABLE_FAIL): the event of {0:node} "
    "crosses the edge of a super kernel, which needs a notify, a wait and a reset of it in "
    "the model.",
    "why.COMPILATION_FAILED": "{0:node} is not fused, because the compilation fails.",
    "why.REGION_NEVER_CLOSED": "The region {1} opened by {0:node} is never closed, so it lasts to "
    "the end of the model. Rules from 2026.08 on refuse such a model.",
    "why.STRAY_END": "{0:node} has no open region of its name to close. Rules from 2026.08 on "
    "refuse such a model.",
    "why.DROPPED_RESET": "{0:node} is dropped, because {1:node} writes the same address in the "
    "same scope. Its value is never written.",
    "why.WAIT_PAST_NOTIFY": "Under the custom heap {0:node} moves past {1:node} of its own stream, "
    "which then fires without waiting for it.",
    "why.entry_elsewhere": "{1} has an entry point at {2:launch/launches} and lacks one at "
    "{3:count}, such as {0:node}.",
    "why.OUTSIDE_WAIT_FUSED": "Nothing in the model signals {0:node}, so its super kernel holds "
    "its cores while it waits. Nothing has checked that the writer can do without them.",
    "why.DEBUG_OPTIONS": "These add work on the device, and so spoil timings: {0:code}.",
    "why.MAY_SYNC_ALL_CORES": "{0:node} runs on {1}, in a launch of {2}, and is not in schedule "
    "mode. If it calls SyncAll, it waits for ever for the cores that skip it.",
    "why.MIXED_RATIO": "{0:node} is a MIX_1_1 kernel of {1}. In a launch of {2} it is called on "
    "twice its vector cores, and must have been written for that.",
    "why.ONE_KERNEL": "{0:node} is the only task of its super kernel, which saves no launch and "
    "may add a few microseconds.",
    "why.CROWDS_OUT": "{0:node} needs {2}, and could have run beside a member of the super kernel "
    "that begins with {1:node}. That holds {3} from start to end, so the kernel may have to "
    "wait.",
    "why.WAITER_ORDER": "With an event's waiters in another order, the result changes at {0:node}. "
    "The compiler takes that order from its C++ library; the replay has that of libstdc++ 12.",
    "why.EMPTY_STREAM": "Stream {0} has no tasks, on which the compiler's behaviour is undefined. "
    "The replay treats it as finished.",
    "why.PER_OP_TOO_NARROW": "{0:node} needs {1}, more than its per-op launch has, so the compiler "
    "will fail later, when it builds the task queues.",
}

# For each kind of cause: its title, given its subject, and what mends it.
_KINDS = {
    "OP_UNSUPPORT": (
        "{0} has no SuperKernel entry point",
        "Use a build that has one: it may have missed static compilation, or not be written in "
        "Ascend C. Or move it to the edge of its region.",
    ),
    "DYNAMIC_TASK_UNSUPPORT": (
        "{0} is updated between runs",
        "Keep it in its task group: outside one, its arguments stay as captured, and results are "
        "silently wrong. The cut stays, unless a variant of the operator reads them from device "
        "memory.",
    ),
    "SIMT_OP_UNSUPPORT": (
        "{0} is a SIMT kernel",
        "Use a SIMD implementation, or move it to the edge of its region.",
    ),
    "KERNEL_ATTR_GET_FAILED": (
        "{0} is a SIMT kernel of unknown buffer sizes",
        "Use a SIMD implementation, or move it to the edge of its region.",
    ),
    "NO_BINARY": ("A kernel has no binary or no name", "Move it to the edge of its region."),
    "DEFAULT_TASK": (
        "Copies or other tasks end the scope",
        "task_breaker_bypass helps if their stream gives the scope no kernel. Otherwise move them "
        "to the edge of the region.",
    ),
    "DEFAULT_NODE": (
        "Copies share a stream with kernels",
        "Move them to a stream without kernels, or to the edge of the region.",
    ),
    "VALUE_TASK": (
        "Value writes and waits end the scope",
        "value_breaker_bypass fuses them: 1 for paired ones, 2 for waits without a write.",
    ),
    "EXTERNAL_DEPEND": (
        "External events end the scope",
        "An ordinary event would fuse, but is right only if nothing outside the model records or "
        "awaits it.",
    ),
    "RESET_TYPE_NODE": (
        "Event resets end the scope",
        "Nothing needs changing: a super kernel cannot hold a reset, and events between super "
        "kernels need one.",
    ),
    "ISOLATED_EVENT": (
        "A stream gives the scope nothing but events",
        "Make a kernel beside them fusible.",
    ),
    "IN_UNFUSIBLE_SCOPE": ("{0} is in an unnamed region", "Narrow or remove that region."),
    "EXCEED_SCOPE_MAX": ("There are over 1,024 region names", "Use fewer; names can be reused."),
    "NOT_IN_SCOPE": (
        "Kernels lie outside every named region",
        "Widen a region. It covers whatever is launched between its ends, on all streams.",
    ),
    "REGION_END": ("The region ended, as you asked", "Nothing needs changing."),
    "OTHER_REGION": (
        "Neighbouring regions have different names: {0}",
        "Nodes share a scope only if they are in regions of the same names. Give them one name.",
    ),
    "NESTED_REGION": (
        "The nested region {0} cuts its parent",
        "Nodes share a scope only if they are in regions of the same names. Remove the inner "
        "region, or give it its parent's name.",
    ),
    "SCHEDULE_MODE": (
        "{0} syncs all cores, but is narrower than its neighbours",
        "A schedule-mode kernel must be as wide as the whole super kernel. Launch it with more "
        "blocks, or its neighbours with fewer.",
    ),
    "NO_COMMON_SHAPE": (
        "{0} and its neighbours have no launch shape that fits",
        "Launch the widest of them with fewer blocks.",
    ),
    "DEADLOCK": (
        "Waiting could deadlock: {0} would not fit",
        "Launch fewer blocks on either side until both fit, or bring both into one scope.",
    ),
    "DEADLOCK_SUPER_KERNELS": (
        "Waiting could deadlock: two super kernels do not fit together",
        "If their regions differ, give both the same region name, so that they can be one scope. "
        "Or launch fewer blocks on either side until both fit.",
    ),
    "DEADLOCK_SIBLINGS": (
        "Super kernels that wait for one event do not fit together",
        "Give their regions one name, narrow them, or order them with an event.",
    ),
    "NOTIFY_NOT_IN_GRAPH": (
        "A wait is signalled from outside the model",
        "Signal it inside the model, or move it to the edge of the region. For a value wait, "
        "value_breaker_bypass 2 accepts the risk.",
    ),
    "FIRST_WAIT": ("A wait is left in front of its scope", "Nothing needs changing."),
    "MODEL_END": ("The model ended", "Nothing needs changing."),
    "PER_OP": ("Per-op mode gives each kernel its own scope", "Turn it off to fuse."),
    "RESTORED_BREAK": ("The reported break is from an earlier round", "See the other causes."),
    "RUN_LEFT_OUT": ("A run without kernels left its scope", "Nothing needs changing."),
    "SCOPE_FUSE_PART": (
        "A stream's run is too short for the handshakes",
        "Give that run more tasks (a relay needs up to 4), or move its work to another stream.",
    ),
    "NO_KERNEL": ("A scope holds no real kernel", "Nothing needs changing."),
    "FUSED": ("Fused", "Nothing needs changing."),
    "NEVER_REACHED": (
        "The split never reached some nodes",
        "Launch each notify before the waits for it.",
    ),
    "ROUND_CAP": (
        "Ten rounds were abandoned, so nothing is fused",
        "Give the streams that hold only events a fusible kernel, or take their events out of the "
        "region.",
    ),
    "KERNEL_TOO_WIDE": (
        "The compilation fails: {0} is wider than the device",
        "Launch it with fewer blocks, or put it in an unnamed region.",
    ),
    "KERNEL_WITHOUT_CORES": (
        "The compilation fails: {0} is of no known type",
        "Put it in an unnamed region.",
    ),
    "UNRECOVERABLE_FAIL": (
        "The compilation fails: an event is never reset",
        "Put the event's record and waits in unnamed regions. The runtime should have added the "
        "reset, so report it to the compiler's authors too.",
    ),
    "COMPILATION_FAILED": ("The compilation fails", "Mend that first."),
    "REGION_NEVER_CLOSED": (
        "A region is never closed",
        "Give each begin one later end of the same name, on every path through the code.",
    ),
    "STRAY_END": (
        "An end marker closes nothing",
        "Give each end one earlier begin of the same name.",
    ),
    "DROPPED_RESET": (
        "The reset of a value is dropped",
        "Move the reset out of the scope, if anything reads that address.",
    ),
    "WAIT_PAST_NOTIFY": (
        "A wait moves past a notify",
        "If the notify must follow the wait, set auto_op_parallel to 0.",
    ),
    "WAITER_ORDER": (
        "The result hinges on waiter order",
        "Give each waiting stream an event of its own, and the result no longer depends on it.",
    ),
    "OUTSIDE_WAIT_FUSED": (
        "A super kernel waits for a signal from outside the model",
        "Unless the writer needs no AI cores, take bit 2 out of value_breaker_bypass, or put the "
        "wait in an unnamed region.",
    ),
    "DEBUG_OPTIONS": (
        "Debug options are on",
        "Turn them off before you measure or ship the model.",
    ),
    "MAY_SYNC_ALL_CORES": (
        "Does one of these kernels sync all cores?",
        "Only its code can tell. If it does, declare it __schedmode__(1), or put it in an unnamed "
        "region.",
    ),
    "MIXED_RATIO": (
        "Can these MIX_1_1 kernels run in a 1:2 launch?",
        "Such a kernel has hung before. If you are unsure, put it in an unnamed region.",
    ),
    "ONE_KERNEL": (
        "Some super kernels hold only one kernel",
        "Make a neighbour fusible, or put the kernel in an unnamed region.",
    ),
    "CROWDS_OUT": (
        "Some super kernels may keep another stream waiting for cores",
        "Only a profile can show whether that costs time. If it does, narrow the super kernel, or "
        "cut it with an unnamed region.",
    ),
    "EMPTY_STREAM": ("A stream has no tasks", "Do not capture streams that launch nothing."),
    "PER_OP_TOO_NARROW": ("A kernel is wider than its per-op launch", "Launch fewer blocks."),
}

# For each likely cause of a missing entry point: the cause, and what mends it.
_ENTRY_POINTS = {
    "add": (
        "On Atlas A3, Add is not written in Ascend C.",
        "Use torch._foreach_add, or move it to the edge of its region.",
    ),
    "matmul": (
        "On Atlas A3, MatMulV2 is not written in Ascend C.",
        "Use MatMulV3, which takes adding the shape to that operator's allow list. Or move it to "
        "the edge of its region.",
    ),
    "own_version": (
        "On Atlas A3, this operator is not written in Ascend C.",
        "Write an Ascend C version of it, or move it to the edge of its region.",
    ),
    "not_ascend_c": (
        "On Atlas A3, this operator is not written in Ascend C.",
        "No replacement is known. Avoid it, or move it to the edge of its region.",
    ),
    "barred": (
        "On Atlas A3, this operator is barred from static compilation.",
        "No replacement is known. Avoid it, or move it to the edge of its region.",
    ),
    "tiled_late": (
        "On Atlas A3, this operator is tiled at run time, so it cannot be compiled statically.",
        "No replacement is known. Avoid it, or move it to the edge of its region.",
    ),
    "listed": (
        "The compiler's authors list this operator as unsupported on Atlas A3.",
        "No replacement is known. Avoid it, or move it to the edge of its region.",
    ),
    "upgrade": (
        "On Ascend 950, this operator has no static compilation before CANN 9.2.0.",
        "Upgrade CANN, or move it to the edge of its region.",
    ),
    "static_without": (
        "It was compiled statically, so it is probably not written in Ascend C, or was built with "
        "SuperKernel off.",
        "Rebuild it with super_kernel_optimize on. Otherwise replace it, or move it to the edge "
        "of its region.",
    ),
    "other_shapes": (
        "Probably no static build matched its shapes, types or attributes.",
        "Run these shapes once outside capture, so that they are compiled. At INFO level, the "
        "plog says “Launch dynamic kernel” for each that was missed.",
    ),
    "static_off": (
        "No operator here was compiled statically, so static compilation is probably off, not "
        "installed or stale.",
        "Turn static_kernel_compile on, and remove static_kernel_compile_outputs/ and "
        "$ASCEND_HOME_PATH/opp/static_kernel/.",
    ),
    "failed": (
        "Its static compilation probably failed, even if the run printed success, or its build "
        "was not found.",
        "Read summary.txt under static_kernel_compile_outputs/.",
    ),
    "direct": (
        "It was probably launched directly without SK_BIND, or comes from Triton or ATB.",
        "If it is your own Ascend C kernel, bind it with SK_BIND. Otherwise replace it, or move "
        "it to the edge of its region.",
    ),
}

_ADVICE = {
    "remedy.variant": "{0} (variant {1})",
    "remedy.remove_all_unnamed": "Remove all unnamed regions",
    "remedy.widen_regions": "Widen the regions over the kernels outside them",
    "remedy.exclude_crossing": "Put the events that cross a super kernel's edge in unnamed regions",
    "remedy.exclude_unreset": "Put every event that lacks a reset in unnamed regions",
    "write.options": "In the options of torch.compile, in place of your own. A program that "
    "captures by itself passes them to graph.super_kernel_optimize.",
    "write.vllm_options": "vllm-ascend has no setting for these. Edit its call of "
    "super_kernel_optimize, in vllm_ascend/compilation/acl_graph.py (worker/v2/utils.py for the "
    "second model runner).",
    "write.torch_npu": "Needs torch_npu 26.1.0 (packages 2.9.0.post6 and 2.10.0.post4) or later.",
    "write.options_not_kept": "This session does not hold your other options: keep them beside "
    "these.",
    "write.pattern": "* stands for a number: {0:region name/region names}, from {1} to {2}.",
    "write.outer_name": "outer_name is the name of the region around it.",
    "targets.around": "Around each of these:",
    "targets.all": "Every one of these regions. They hold:",
    "targets.only": "Only the regions that hold:",
    "targets.move": "Move these calls:",
    "targets.internal": "Use an ordinary event for each of these:",
    "target.range": "from {0} to {1}",
    "target.move_begin": "super_kernel_scope_begin({0}), to just before {1}",
    "target.move_end": "super_kernel_scope_end({0}), to just after {1}",
    "target.task": "{0} on stream {1}",
    "target.task_after": "{0} on stream {1} after {2}",
    "target.NOTIFY": "the record of an event",
    "target.WAIT": "the wait for an event",
    "target.RESET": "the reset of an event",
    "target.DEFAULT": "a copy or another task",
    "risk.exclude": "It then runs alone.",
    "risk.exclude_events": "Scopes then end at these events. The missing reset is a fault to "
    "report to the compiler's authors.",
    "allow.bypass": "bypass a safety check",
    "allow.rebuild": "rebuild kernels",
    "allow.excluded": "fuse what was excluded",
    "remedy.option": "Set {0} to {1}",
    "remedy.both": "{0}; {1}",
    "remedy.nothing": "Change nothing",
    "remedy.per_op": "Turn per-op mode off",
    "remedy.one_name": "Give the regions {0} one name",
    "remedy.one_name_for_all": "Give all named regions one name",
    "remedy.inherit": "Give {0} the name of the region around it",
    "remedy.remove_nested": "Remove the nested region {0}",
    "remedy.remove_unnamed": "Remove the unnamed region around {0}",
    "remedy.exclude": "Put {0} in an unnamed region",
    "remedy.OP_UNSUPPORT": "Use a build of {0} with an entry point",
    "remedy.SIMT_OP_UNSUPPORT": "Use a SIMD build of {0}",
    "remedy.KERNEL_ATTR_GET_FAILED": "Use a SIMD build of {0}",
    "remedy.scale_up": "Use a build of {0} that declares scale-up",
    "remedy.widen": "Widen {0} to {1} blocks",
    "remedy.narrow": "Narrow {0} to {1} blocks",
    "remedy.internal": "Use ordinary events in place of the external ones",
    "remedy.after_repair": "After the first fix: {0}",
    "targets.build": "The kernels that need another build:",
    "targets.resize": "The new block counts:",
    "target": "- {0} (#{1})",
    "target.many": "- {0} (#{1} and {2:count} more)",
    "target.some": "- {0} (only {1})",
    "target.kernel": "{0} with {1:block/blocks}",
    "target.resized": "{0}: {1} → {2:block/blocks}",
    "risk.none": "No safety check is lost.",
    "risk.regions": "Larger super kernels hold their cores for longer, and profiles lose the "
    "regions' names.",
    "risk.on_purpose": "You left this out yourself, perhaps for a good reason.",
    "risk.build": "The operator may not allow it.",
    "risk.blocks": "The kernel's own speed changes, and its tiling must allow that count.",
    "risk.internal": "Wrong if anything outside the model records or awaits these events.",
    "risk.custom_heap": "It changes the order of kernels, and may move a wait past a notify.",
    "risk.id_heap": "Cube and vector work of different streams may overlap less.",
    "risk.task_breaker_bypass": "The bypass drops a safety check: scopes reach across copies.",
    "risk.value_breaker_bypass": "The bypass drops a safety check: a fused value wait can hang.",
    "needs_profiles": "Fewer launches can be slower. For the time, give --profile and --baseline.",
    "not_speed": "A replay counts launches. Fewer launches are not a measured speed-up.",
    "effort.today": "What you can do today",
    "effort.rebuild": "What needs another kernel build, block count or launch",
    "effort.on_purpose": "What you excluded on purpose",
    "advice.mismatch": "The replay does not match the compiler's log, so this advice may not hold "
    "for your compiler.",
    "advice.other_rules": "This rests on the rules {0}, which are not those of your compiler, so "
    "it may not hold for it.",
    "advice.none": "No change that skviz can replay lowers the launches.",
    "advice.alone": "Each change is replayed alone, so the savings do not add up.",
    "advice.risk": "Risk: {0:sentences}",
    "advice.untried": "{0:smaller finding was/smaller findings were} not replayed.",
    "explain.nothing": "Nothing stands in the way of fusion.",
    "explain.reported": "(The compiler reports this one.)",
    "explain.replay_reported": "(The replay gives this one as the break.)",
}

SENTENCES = {
    **_PARTS,
    **_SUMMARY,
    **_DIFFERENCES,
    **_CAUSES,
    **{f"title.{kind}": title for kind, (title, _) in _KINDS.items()},
    **{f"mend.{kind}": mend for kind, (_, mend) in _KINDS.items()},
    **{f"entry.{code}": cause for code, (cause, _) in _ENTRY_POINTS.items()},
    **{f"entry.{code}.mend": mend for code, (_, mend) in _ENTRY_POINTS.items()},
    **_ADVICE,
}


_MARKER_NAMES = {
    Marker.BEGIN: msg("begin marker"),
    Marker.PLACEHOLDER: msg("placeholder marker"),
    Marker.END: msg("end marker"),
}
_VALUE_TASK_NAMES = {
    NodeType.NOTIFY: msg("value notify"),
    NodeType.WAIT: msg("value wait"),
    NodeType.RESET: msg("value reset"),
}


def type_name(node: Node) -> str:
    return tr("marker") if node.marker else tr(SENTENCES[f"type.{node.type.value}"])


def task_name(node: Node) -> str:
    """What a node other than a real kernel is called, as in `begin marker` or `value wait`."""
    if node.marker:
        return tr(_MARKER_NAMES[node.marker])
    if node.type is NodeType.DEFAULT:
        return tr("task")
    return tr(_VALUE_TASK_NAMES.get(node.type, "")) if node.value_task else type_name(node)


def node_name(graph: Graph, index: int) -> str:
    """As in `#13 Add` or `wait #24`."""
    node = graph.nodes[index]
    if node.is_real_kernel:
        return f"#{node.id} {node.short_name or type_name(node)}"
    return f"{task_name(node)} #{node.id}"


def words_for(graph: Graph) -> Words:
    return Words(SENTENCES, partial(node_name, graph))

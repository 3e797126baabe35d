"""The sentences of the steps, the canvas and the panels. `skviz.text.phrases` has their syntax."""

from skviz.superkernel.sentences import SENTENCES as ENGINE_SENTENCES

_CANVAS = {
    "phase.initial": "Initial split",
    "phase.sche_mode": "Schedule",
    "phase.deadlock": "Deadlock",
    "phase.default_nodes": "Defaults",
    "phase.event_only": "Event-only",
    "phase.per_op": "Per-op",
    "phase.postprocess": "Post-process",
    "phase.result": "Result",
    "band.growing": "{0} | still growing",
    "band.earlier": "{0} | {1:node/nodes}",
    "band.final": "S{0} | {1} | {2}",
    "band.not_fused": "not fused",
    "flag": "{0} #{1}",
    "flag.UNFUSIBLE_NODE": "unfusible",
    "flag.DEADLOCK_DETECTED": "deadlock",
    "flag.SCHEMODE_CORE_DROP": "core drop",
    "flag.SCHEMODE_CORE_RISE": "core rise",
    "flag.SYNCALL_OP_DROP": "no shape",
    "flag.OTHER_REGION": "region",
    "note.sum": "{0} = {1} | The device has {2}",
    "note.cores": "It counts as {0} | The kernels before it take {1}",
    "note.shapes": "{0} would become {1} | No launch shape suits them all",
}

# Arguments: the stream, the node under its cursor, and the notify that it awaits.
_STREAMS = {
    "stream.RESTING": "{0} | resting | {1:node} | between scopes",
    "stream.READY": "{0} | ready | {1:node} | a candidate",
    "stream.SUSPENDED": "{0} | suspended | {1:node} | until {2:node} is picked | "
    "suspended until {2:node}",
    "stream.HELD": "{0} | held | {1:node} | unfusible, and awaits {2:node} | held until {2:node}",
    "stream.STOPPED_UNFUSIBLE": "{0} | stopped | {1:node} | unfusible",
    "stream.STOPPED_FLAGS_DIFFER": "{0} | stopped | {1:node} | other regions",
    "stream.END_OF_STREAM": "{0} | ended |  | no task left",
    "then.READY": "Stream {0} pushes {1:node}.",
    "then.SUSPENDED": "Stream {0} is suspended at {1:node} until {2:node}.",
    "then.STOPPED_UNFUSIBLE": "Stream {0} stops at the unfusible {1:node}.",
    "then.STOPPED_FLAGS_DIFFER": "Stream {0} stops at {1:node}, which is in other regions.",
    "then.END_OF_STREAM": "Stream {0} ends.",
    "then.others": "{0:more stream/more streams} are in the table of streams.",
    "stop.RESTING": "Stream {0} rests at {1:node}.",
    "stop.SUSPENDED": "Stream {0} is suspended at {1:node} until {2:node}.",
    "stop.HELD": "Stream {0} is held at {1:node} until {2:node}.",
    "stop.STOPPED_UNFUSIBLE": "Stream {0} stopped at the unfusible {1:node}.",
    "stop.STOPPED_FLAGS_DIFFER": "Stream {0} stopped at {1:node}, which is in other regions.",
}


def _contest(verdict: str, reason: str) -> str:
    return f"Pick among {{2}} | {{0:node}} wins: {verdict} | {{3}}{reason} {{1:sentences}}"


_HEAP = {
    "pick.only": "Pick | {0:node} is the only candidate | There was no choice. {1:sentences}",
    "pick.LOWEST_ID": _contest("lowest id", "The id heap takes whatever was launched first."),
    "pick.DEFAULT_FIRST": _contest("other tasks first", "Copies and the like precede all else."),
    "pick.NON_KERNEL_FIRST": _contest(
        "events before kernels", "Events and markers go first, since they may release a stream."
    ),
    "pick.FIRST_KERNEL_MIX": _contest(
        "a mixed kernel starts", "The scope has no kernel yet, so a mixed one is preferred."
    ),
    "pick.FIRST_KERNEL_LOWEST_ID": _contest(
        "first kernel, lowest id", "The scope has no kernel yet, and no mixed one is on offer."
    ),
    "pick.MIX_AFTER_MIX": _contest("mixed after mixed", "This is such work."),
    "pick.CUBE_AFTER_VEC": _contest("cube after vector", "This is such work, so the two overlap."),
    "pick.VEC_AFTER_CUBE": _contest("vector after cube", "This is such work, so the two overlap."),
    "pick.OTHER_STREAM": _contest("another stream", "The best on offer is just on another stream."),
    "pick.SAME_STREAM": _contest("the same stream", "No other stream offers a kernel."),
    "pick.FORCED": _contest("forced", "You let it win, so this pick is not the compiler’s."),
    "pick.SMALLEST_KEY": _contest("the smallest key", "Your function stands in for the heap."),
    "memory.keys": "{0:sentences}",
    "memory.key": "{0:node} has the key {1:code}.",
    "memory.CUBE": "The last kernel, {0:node}, was cube work on stream {1}, so the heap wants "
    "vector work on another. ",
    "memory.VEC": "The last kernel, {0:node}, was vector work on stream {1}, so the heap wants "
    "cube work on another. ",
    "memory.MIX": "The last kernel, {0:node}, was mixed work on stream {1}, so the heap wants "
    "mixed work on another. ",
    "memory.OTHER": "The last kernel, {0:node} on stream {1}, has no class, so the heap wants "
    "just another stream. ",
    "heap.id": "{0:node} | {1}",
    "heap.tier0": "other task | stream {0} | – | {1}",
    "heap.tier1": "event, marker | stream {0} | – | {1}",
    "heap.CUBE": "kernel | stream {0} | cube | {1}",
    "heap.VEC": "kernel | stream {0} | vector | {1}",
    "heap.MIX": "kernel | stream {0} | mixed | {1}",
    "heap.OTHER": "kernel | stream {0} | none | {1}",
    "heap.yes": "yes",
    "lost.FORCED": "lost: forced | You let {0:node} win whenever it is a candidate. | FORCED",
    "lost.LARGER_KEY": "lost: larger key | Your function ranks it after {0:node}. | LARGER_KEY",
    "lost.LATER_TIER": "lost: later tier | Other tasks go first, then events and markers, and "
    "kernels last. | LATER_TIER",
    "lost.SAME_STREAM_AS_LAST": "lost: same stream | It would follow the last kernel on the same "
    "stream, with nothing to overlap. | SAME_STREAM_AS_LAST",
    "lost.NOT_PREFERRED_CLASS": "lost: other class | {0:node} has the class that is wanted now, "
    "and it does not. | NOT_PREFERRED_CLASS",
    "lost.HIGHER_ID": "lost: higher id | It is as good as {0:node}, but was launched later. | "
    "HIGHER_ID",
    "lost.HIGHER_ID.only": "lost: higher id | It was launched after {0:node}. | HIGHER_ID",
}
# The custom heap's rows have one more cell in a run with forced picks.
_HEAP |= {
    f"heap.{kind}.forced": "{2} | " + _HEAP[f"heap.{kind}"]
    for kind in ("tier0", "tier1", "CUBE", "VEC", "MIX", "OTHER")
}

# Arguments: the number of scopes that the pass is given, and the device's cube and vector cores.
_PASSES = {
    "pass.initial": "Pass | The initial split begins | Each stream has a cursor. Scope after "
    "scope, the compiler skips what cannot be fused, and then lets a heap pick among the streams' "
    "next nodes until none can go on.",
    "pass.sche_mode": "Pass | The schedule-mode pass checks {0:scope/scopes} | A schedule-mode "
    "kernel syncs all the cores of its launch, so it must be as wide as its whole scope.",
    "pass.shapes": "Pass | The schedule-mode pass checks {0:scope/scopes} | Each scope needs one "
    "launch shape that fits the device and gives every schedule-mode kernel exactly its cores.",
    "pass.deadlock": "Pass | The deadlock pass checks {0:scope/scopes} | A super kernel keeps its "
    "cores while it waits, so what it waits for must fit beside it, within {1} cube and {2} vector "
    "cores.",
    "pass.default_nodes": "Pass | The default-node pass checks {0:scope/scopes} | Under "
    "task_breaker_bypass, copies were let into scopes. They must now leave again.",
    "pass.event_only": "Pass | The event-only pass checks {0:scope/scopes} | A stream that gives a "
    "scope nothing but events cannot take part in it.",
    "pass.per_op": "Pass | Per-op mode begins | Every fusible kernel becomes a scope by itself.",
    "pass.postprocess": "Pass | Post-processing takes {0:scope/scopes} | Each needs a kernel to "
    "overwrite with its launch, and spare tasks on its other streams for the handshakes.",
}

_STEPS = {
    "step.skip": "Skip | The cursors pass {0:unfusible node/unfusible nodes} | {1:nodes} will run "
    "outside any scope.",
    "step.leader": "New scope | {0:node} leads a new scope | It has the lowest id on offer, so the "
    "scope takes its regions: {1}. {2:sentences}",
    "step.scope_end": "Scope ends | The scope ends with {0:node/nodes} | No stream has a "
    "candidate. {1:sentences} The compiler records no reason.",
    "step.scope_stopped": "Scope ends | The scope ends at {2:node} | It has {0:node/nodes}, and no "
    "stream has a candidate. {1:sentences} The compiler reports the last unfusible node that it "
    "met.",
    "step.STALL": "Stall | The split stalls at {0:node} | That wait leads, but its notify is still "
    "ahead, and no other stream can start in its regions. The rest runs unfused. {1:sentences}",
    "step.CYCLE": "Cycle | The streams wait for one another | The split ends here, and the rest "
    "runs unfused. {1:sentences}",
    "step.cut": "Cut | The scope is cut before {0:node} | {1} That leaves {2:node/nodes} on the "
    "left and {3:count} on the right.",
    "step.deadlock_cut": "Cut | The scope is cut at {0:node} | {1} That leaves {2:node/nodes} on "
    "the left and {3:count} on the right.",
    "step.DEFAULT_NODE": "Verdict | The copies of stream {0} become unfusible | They share a run "
    "with kernels ({1:nodes}), so the run cannot leave the scope without them.",
    "step.RUN_LEAVES": "Verdict | Stream {0} leaves the scope | Its run ({1:nodes}) has no kernel, "
    "and goes on as ordinary tasks.",
    "step.ISOLATED_EVENT": "Verdict | The events of stream {0} become unfusible | The stream gives "
    "this scope nothing else: {1:nodes}.",
    "step.ROUND_ABANDONED": "Round | Round {0} is abandoned | Nodes became unfusible, so all its "
    "scopes are dropped and the split starts again.",
    "step.ROUND_CAP": "Round | There is no round after round {0} | The compiler reports success, "
    "and fuses nothing.",
    "step.PER_OP": "Pick | {0:node} gets a scope of its own | Per-op mode fuses nothing.",
    "step.failure": "Verdict | The compilation fails at {0:node} | {1}",
    "step.fused": "Post-process | S{0} becomes a super kernel | It keeps {2:node/nodes} of "
    "{3:stream/streams}, and {1:node} is overwritten with its launch. It needs "
    "{4:handshake/handshakes}.",
    "step.not_fused": "Post-process | S{0} is not fused | {1}",
    "step.result": "Result | The replay ends with {0:scope/scopes} | {1} Home goes back to the "
    "first decision.",
    "step.record": "Record | The compiler recorded {0:scope/scopes} | {1} The steps before this "
    "one are the replay's, which differs.",
}

# Arguments: the wait, its notify, the cores of the piece, and those of the work that it awaits.
_VERDICTS = {
    "admitted.BYPASSED": "Verdict | {0:node} is admitted | Nothing in the model writes its value, "
    "and value_breaker_bypass accepts that risk.",
    "admitted.NOTIFY_ON_OWN_STREAM": "Verdict | {0:node} is admitted | {1:node} is on one of the "
    "scope's own streams.",
    "admitted.NOTIFY_ORDERED_BEFORE": "Verdict | {0:node} is admitted | {1:node} is in an earlier "
    "scope that shares a stream with this one, and so has fired.",
    "admitted.WALK_FITS": "Verdict | {0:node} is admitted | The scope holds {2}, and the work that "
    "it waits for, back from {1:node}, needs {3}. Both fit.",
    "refused.FIRST_WAIT": "Verdict | {0:node} is refused | A scope may not begin by waiting.",
    "refused.NOTIFY_NOT_IN_GRAPH": "Verdict | {0:node} is refused | {1:node} is signalled from "
    "outside the model, so nothing can be proved.",
    "refused.KERNEL_INSUFFICIENT_CORES": "Verdict | {0:node} is refused | {1:node} must run before "
    "its notify fires, and does not fit beside this scope.",
    "refused.NOTIFY_INSUFFICIENT_CORES": "Verdict | {0:node} is refused | It depends on {1:node}, "
    "in another super kernel, and the two do not fit together.",
    "refused.CROWD": "Verdict | {0:node} is refused | Other super kernels wait for the same event, "
    "and they do not all fit together.",
    "refused.KERNEL": "Verdict | {0:node} is refused | It does not fit the device beside the work "
    "that the scope waits for.",
}

_PANELS = {
    "effort.short.today": "you can do it today",
    "effort.short.rebuild": "needs another build or launch",
    "effort.short.on_purpose": "you excluded it on purpose",
    # Beside the node at which a scope ended, these stand for titles that would name it again.
    "brief.OP_UNSUPPORT": "No SuperKernel entry point",
    "brief.DYNAMIC_TASK_UNSUPPORT": "Updated between runs",
    "brief.SIMT_OP_UNSUPPORT": "A SIMT kernel",
    "brief.IN_UNFUSIBLE_SCOPE": "In an unnamed region",
    "brief.NOT_IN_SCOPE": "Outside every named region",
    "brief.DEFAULT_TASK": "A copy or another task",
    "brief.OTHER_REGION": "A region of another name",
    "brief.NESTED_REGION": "The edge of a nested region",
    "brief.SCHEDULE_MODE": "Schedule mode: widths differ",
    "brief.DEADLOCK": "Waiting could deadlock",
    "brief.DEADLOCK_SUPER_KERNELS": "Waiting for another super kernel could deadlock",
    "brief.RESET_TYPE_NODE": "An event reset",
    "path.refused": "{0:node} is refused.",
    "path.notify": "That needs {0:node} on stream {1}.",
    "path.carrier": "That needs {0:node}, in another super kernel: {1}.",
    "path.wait": "That follows {0:node}.",
    "path.kernel": "That follows {0:node}: {1}.",
    "path.sibling": "{0:node} is in a super kernel that waits for the same event.",
    "path.awaited": "An earlier wait depends on {0:node}.",
    "scope.only_recorded": "Only the compiler's record has this scope",
    "history.initial": "Step {0:step}: round {1} grows an initial scope of {2:node/nodes}, from "
    "{3:node} to {4:node}.",
    "history.earlier": "{0:cut takes/cuts take} pieces off it.",
    "history.left": "Step {0:step}: it is what precedes a {1:code} cut at {2:node}.",
    "history.right": "Step {0:step}: it is what follows a {1:code} cut at {2:node}.",
    "history.run_left": "Step {0:step}: a run without kernels leaves it.",
    "what_if.scopes": "{0:scope/scopes} became {1:count}: {2:count} unchanged, {3:count} "
    "reordered, {4:count} new.",
    "queue.kernel": "Kernel",
    "queue.notify": "Notify",
    "queue.wait": "Wait",
    "queue.reset": "Reset",
    "queue.barrier": "Barrier among these cores",
    "queue.barrier_all": "Barrier among all cores",
    "queue.signal": "Signal to the other side",
    "queue.await": "Wait for the other side",
}

SENTENCES = ENGINE_SENTENCES | _CANVAS | _STREAMS | _HEAP | _PASSES | _STEPS | _VERDICTS | _PANELS

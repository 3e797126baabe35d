"""Every sentence of a comparison. Nodes come from two graphs, so they arrive here as names."""

from skviz.superkernel import sentences
from skviz.text.phrases import Words

_SUMMARY = {
    "compare.same": "No difference: the same options, nodes and decisions.",
    "compare.same_in_part": "No difference in what could be compared.",
    "compare.logs": "The compiler's logs differ in how far the replay follows them.",
    "compare.launches": "Launches: {0} in A, {1} in B.",
    "compare.launches_change": "Launches: {0} in A, {1} in B ({2}).",
    "compare.fails": "a failed compilation",
    "compare.inputs": "The inputs differ in {0}.",
    "compare.options": "{0:option/options}",
    "compare.nodes": "{0:node/nodes}",
    "compare.and": "{0} and {1}",
    "compare.same_inputs": "The options and the nodes are the same.",
    "compare.scopes": "Scopes that differ: {0:count} of {1:count} in A, "
    "{2:count} of {3:count} in B.",
    "compare.same_scopes": "The scopes are the same.",
    "compare.parting": "The replays part where A {0} (step {1}) and B {2} (step {3}).",
    "compare.no_parting": "The replays make the same decisions.",
    "compare.rebuilt": "Ignored: another build of the same operator, in {0:kernel/kernels}.",
    "compare.side": "{0}: {1:sentences}",
    "compare.match": "✓ Matches the compiler's log.",
    "compare.marker": "marker of the region {0}",
    "compare.more": "{0} +{1:count}",
}

_GAPS = {
    "gap.A": "A lacks",
    "gap.B": "B lacks",
    "gap.AB": "both lack",
    "gap.OTHER_OPTIONS": "Not compared: the options that change no scope, which {0}. "
    "Sketches and the sessions of skviz 0.1 do not hold them.",
    "gap.CORES": "Not compared: the devices' core counts, since {0} super_kernel.log.",
    "gap.SCHEDULE_MODE": "Not compared: schedule modes, since {0} sk_node_detail.log.",
    "gap.TASK_GROUPS": "Not compared: task groups, since {0} sk_node_detail.log.",
    "gap.RECORD": "Not compared: what the compiler decided, since {0} its logs.",
    "gap.PASSES": "Not compared: the compiler's steps before its final scopes, "
    "since {0} a replay that follows them.",
}

_DECISIONS = {
    "does.PICK": "picks {0}",
    "does.SKIP": "skips {0}",
    "does.SKIP.bare": "skips no further",
    "does.LEADER": "begins a scope with {0}",
    "does.SCOPE_END": "ends the scope at {0}",
    "does.SCOPE_END.bare": "ends the scope",
    "does.cut": "cuts at {0} for {1}",
    "does.ADMITTED": "admits {0}",
    "does.REFUSED": "refuses {0}",
    "does.STALL": "stalls at {0}",
    "does.CYCLE": "finds a cycle of waits at {0}",
    "does.DEFAULT_NODE": "makes {0} unfusible",
    "does.ISOLATED_EVENT": "makes {0} unfusible",
    "does.RUN_LEAVES": "takes the run of {0} out of its scope",
    "does.ROUND_ABANDONED.bare": "abandons the round",
    "does.ROUND_CAP.bare": "runs out of rounds",
    "does.SUCCESS": "fuses the scope of {0}",
    "does.RESULT.bare": "has finished",
    "does.other": "reaches {1} at {0}",
}

# A switch has a template for each value that it takes in B.
_CHANGES = {
    "change.present.True": "only in B",
    "change.present.False": "only in A",
    "change.name": "is {1} in B",
    "change.region": "region {0} → {1}",
    "change.kernel_type": "{0} → {1}",
    "change.blocks": "{0} → {1} blocks",
    "change.notify": "its notify is {0} in A, but {1} in B",
    "change.launch_order": "launched in another order",
    "change.id": "#{0}",
    "change.none": "none",
    **{
        f"change.{field}.{value}": f"{text} only in {side}"
        for value, side in ((True, "B"), (False, "A"))
        for field, text in {
            "schedule_mode": "in schedule mode",
            "scale_up": "declares scale-up",
            "has_binary": "has a binary",
            "has_entry": "has a SuperKernel entry point",
            "simt": "a SIMT kernel",
            "simt_sizes_missing": "of unknown buffer sizes",
            "dynamic": "in a task group",
            "value_task": "a value task",
            "external": "on an external event",
            "excluded": "excluded",
        }.items()
    },
}

_SCOPES = {
    "aspect.only_a": "only in A",
    "aspect.only_b": "only in B",
    "aspect.split": "split in B",
    "aspect.joined": "joined in B",
    "aspect.nodes": "other nodes",
    "aspect.fused": "fused in only one",
    "aspect.end": "another break",
    "aspect.launch": "another launch shape",
    "aspect.order": "the same nodes in another order",
    "scopes.range": "S{0}–S{1}",
    "scopes.sizes": "{0}: {1} nodes",
    "scopes.size": "{0}: {1:node/nodes}",
    "scopes.not_fused": "not fused",
}

SENTENCES = {**sentences.SENTENCES, **_SUMMARY, **_GAPS, **_DECISIONS, **_CHANGES, **_SCOPES}

say = Words(SENTENCES, str).text

"""The sentences of a comparison that are chosen by a code. Nodes arrive as names, not indices."""

from skviz.text.phrases import Words

_GAPS = {
    f"gap.{code}.{sides}": sentence.format(lack)
    for sides, lack in (("A", "A lacks"), ("B", "B lacks"), ("AB", "both lack"))
    for code, sentence in {
        "OTHER_OPTIONS": "Not compared: the options that change no scope, which {}. "
        "Sketches and the sessions of skviz 0.1 do not hold them.",
        "CORES": "Not compared: the devices' core counts, since {} super_kernel.log.",
        "SCHEDULE_MODE": "Not compared: schedule modes, since {} sk_node_detail.log.",
        "TASK_GROUPS": "Not compared: task groups, since {} sk_node_detail.log.",
        "RECORD": "Not compared: what the compiler decided, since {} its logs.",
        "PASSES": "Not compared: the compiler's steps before its final scopes, "
        "since {} a replay that follows them.",
    }.items()
}

# What follows "A" or "B" in the sentence that says where the replays part.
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

_NODES = {
    "node.KERNEL": "kernel",
    "node.DEFAULT": "task",
    "node.NOTIFY": "notify",
    "node.WAIT": "wait",
    "node.RESET": "reset",
    "node.value.NOTIFY": "value notify",
    "node.value.WAIT": "value wait",
    "node.value.RESET": "value reset",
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
}

SENTENCES = {**_GAPS, **_DECISIONS, **_CHANGES, **_NODES, **_SCOPES}

say = Words(SENTENCES, str).text

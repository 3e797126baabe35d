"""The sentences of GE's steps and caveats. `skviz.text.phrases` describes the placeholders."""

SENTENCES = {
    # Steps: kind | headline | explanation.
    "step": "{0}|{1}|{2:sentences}",
    "at_position": "{0}, position {1}",
    "picked": "{0:node} is next",
    "runs": "{0:node} runs",
    "runs_early": "{0:node} runs {1:position/positions} before it is needed",
    "runs_at_peak": "{0:node} runs at the peak, {1:bytes}",
    "runs_too_soon": "{0:node} runs before its producer {1:node}",
    "MOVED": "Delay pass|{0:node} moves to just before {1:node}|{2:sentences}",
    "stays": "Delay pass|{0:node} stays, with {1:guest/guests}|{2}",
    "SORTED": "Result|{0} peaks at {1:bytes}|{2:sentences}",
    "unmeasured": "Result|{0} has sorted the graph|Its peak is not known, since sizes are missing.",
    "invalid": "Result|{0} gives an invalid order|{1:sentences}",
    "STUCK": "Result|{0} fails on a cycle|{1:sentences}",
    "empty": "Result|The graph has no nodes|There is nothing to sort.",
    # Why a node is next.
    "QUEUE_FRONT": "Step {0:step} gave it its last missing input, and bfs takes the node that has"
    " waited longest.",
    "STACK_TOP": "Step {0:step} gave it its last missing input, and dfs takes the node released"
    " last.",
    "start_on_top": "It needs no input, and no released node lies above it on the stack.",
    "NEXT_START": "Nothing else is ready, so bfs lets in the next start node.",
    "LOWEST_PRIORITY_KEY": "Memory priority takes the smallest fan-out, then output, then name;"
    " it has {0:edge/edges} and {1}.",
    "PRODUCERS_DONE": "{0:node} needs it, and it waits for no producer of its own.",
    "sink_done": "It has no consumer, so a walk began here, and it waits for no more producers.",
    "next_in_file": "It is the first node of the file not yet emitted, and waits for no producer.",
    "MET_WHILE_OPEN": "The walk came round a cycle to it, from {0:node}, and rdfs then emits it at"
    " once, ahead of its own producers.",
    "before_larger": "It goes before {0:node}, as rdfs visits the smaller output first: {1} against"
    " {2}.",
    "before_by_name": "It goes before {0:node} by name alone: both outputs count as {1}.",
    "before_in_file": "It goes before {0:node}, which is later in the file.",
    "released": "It makes {0:nodes} ready.",
    "kept_place": "The traversal emitted it at step {0:step}.",
    "was_delayed": "The traversal emitted it at step {0:step}, and the delay pass moved it at step"
    " {1:step}.",
    "lives_until": "Its {0:bytes} stay live until {1:node} at step {2:step}.",
    "lives_to_end": "Its {0:bytes} stay live to the end.",
    "size": "{0:bytes}",
    "unknown_size": "unknown ({0})",
    # The delay pass.
    "reads_residents": "It reads only weights and inputs, so it can wait until just before"
    " {0:node}.",
    "carries_guests": "It has one input slot, so it travels on to just before {0:node}, with the"
    " {1:node/nodes} that had moved in ahead of it.",
    "pins": "It has several outgoing edges, which pins {0:node} in place.",
    "PINNED": "A node with several outgoing edges moved in, and that pins it.",
    "NOT_ONE_SLOT": "Only a node with exactly one input slot takes its guests further.",
    "NO_GAP": "It has no consumer further ahead than the very next node.",
    # Why a node lost to {0}: brief | sentence | code.
    "held_back": "held back|It is a start node, and bfs holds those back while anything else is"
    " ready.|START",
    "under_released": "a start node|It is a start node, and those lie under all released"
    " nodes.|START",
    "not_early": "not an input|Among start nodes, inputs such as {0:node} come first.|EARLY_TYPE",
    "later_in_file": "later in the file|Both are start nodes, and {0:node} is earlier in the"
    " file.|FILE_ORDER",
    "released_later": "released later|It joined the queue after {0:node}.|RELEASE_STEP",
    "released_earlier": "released earlier|It was released earlier, so it lies under"
    " {0:node}.|RELEASE_STEP",
    "pushed_earlier": "pushed first|One node released both, and pushed {0:node} last, on"
    " top.|CONSUMER_ORDER",
    "later_name": "by name|All else is equal, and the name of {0:node} sorts first.|NAME",
    "wider_fan_out": "more edges|It has more outgoing edges than {0:node}.|FAN_OUT",
    "larger_output": "larger output|Its output is larger than that of {0:node}.|OUTPUT_BYTES",
    "still_open": "waits|It depends on {0:node}: the walk came that way.|OPEN_VISIT",
    # Rows of the boards.
    "ready_row": "{0:node}|{1}|{2}",
    "priority_row": "{0:node}|{1:count}|{2}",
    "live_row": "{0:node}|{1:step}|{2:bytes}",
    "since_step": "step\N{NO-BREAK SPACE}{0:step}",
    "since_start": "start",
    # The result.
    "peak_at": "The estimated peak is at position {0:count}, where {1:node} runs.",
    "estimate": "Live memory is an estimate for comparing orders: GE's packing adds to it."
    " Weights, inputs and outputs add {0:bytes} in any order.",
    # Faults.
    "cycle": "{0:node/nodes} could not be sorted, because of this cycle: {1:nodes}.",
    "accepts_cycle": "GE accepts this order, though on {0:edge/edges} the consumer is not after"
    " the producer, as from {1:node} to {2:node}. The backward sorts do not check for cycles.",
    "released_early": "GE accepts this order, though on {0:edge/edges} the consumer is not after"
    " the producer, as from {1:node} to {2:node}. A loop-back node ran first, and lowered a count"
    " that never included it.",
    "priority_backfires": "Memory priority raises the peak of {0} from {1:bytes} to {2:bytes}:"
    " it picks small outputs, and ignores what a node frees.",
    "priority_unfolds": "Under memory priority, which TorchAir always sets, GE may not fold work on"
    " a constant that has several consumers. If it leaves those {0:node/nodes}, {1} peaks at"
    " {2:bytes}. A dump of the stage Build shows what it did.",
    "sparse_weights": "The model has {0:sparse weight/sparse weights}. skviz counts them as dense,"
    " but GE's importer ignores sparse weights, so make them dense before you compile.",
    "callers_unknown": "A ge_onnx file does not say which node calls a subgraph, so each graph"
    " counts alone. The ge_proto file gives the true peak.",
    "folded": "GE folds it into a weight, so its output is not live memory.",
    "unknown_sizes": "Unknown size: {0:tensor/tensors}, from {1:nodes}. The estimate leaves those"
    " out. GE counts each as -1 byte, the smallest of all, and settles the ties by name.",
    "weightless": "A layout that GE weighs as 0 bytes: {0:tensor/tensors}, from {1:nodes}. GE"
    " settles the ties by name.",
    "undescribed": "No sizes for {0:node/nodes}. Dump with {1:code} to get them.",
    "new_data_types": "skviz does not know the data type {0:code}. It takes such sizes as unknown,"
    " so orders that go by size may differ from GE's.",
    "dropped": "GE loses {0:edge/edges} in loading this dump, as from {1:node} to {2:node},"
    " because another edge has the same rank. So does the replay.",
    "no_consumer_order": "The dump does not record the order of consumers, so dfs is replayed as"
    " GE would run it after loading this file. The original run may differ.",
    "approximation": "This is plain ONNX, so the graph is an approximation: GE's importer also"
    " rewrites and fuses operators.",
}

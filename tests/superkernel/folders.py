"""Writing a model as the compiler would dump it, with only what skviz reads."""

import json
import re
import shutil

from skviz.samples import sample_path
from skviz.superkernel import load, replay
from skviz.superkernel.model.nodes import Marker, NodeType

GRAPH = "sk_graph_origin.json"


def copy_of_small(folder):
    """The `small` sample, to tamper with."""
    shutil.copytree(next(sample_path("small").rglob(GRAPH)).parent, folder, dirs_exist_ok=True)
    return folder


def mismatching(folder):
    """Without its node log, the replay of `small` has 10 launches, and the compiler 11."""
    (copy_of_small(folder) / "sk_node_detail.log").unlink()
    return folder


def rewrite(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def as_august(folder):
    """Rewrite a folder's graph and result logs as the rules 2026.08 would have written them."""
    run = _relog(folder, "2026.08")
    with (folder / "super_kernel.log").open("a") as log:
        for scope in (scope for scope in run.scopes if scope.launch):
            kind, blocks = scope.launch.type.value, scope.launch.blocks
            log.write(f"[ScopeCoreFinalize] scope {scope.serial} final core: ")
            log.write(f"type={kind}, blocks={blocks}, cube=0, vector=0\n")
    return folder


def as_september(folder):
    _relog(folder, "2026.09")
    return folder


def log_results(run, folder, *, with_shapes):
    """Write a replay as the split log's final listing and the log of fused nodes."""
    listing, fused = [], []
    for scope in run.scopes:
        info, graph = scope.break_info, run.graph
        listing.append(f"Scope (scopeId={scope.serial}): {len(scope.nodes)} nodes")
        if info.trigger is not None:
            trigger = graph.id_of(info.trigger)
            listing.append(f"BreakInfo: breakReason={info.reason.value}, triggerNode={trigger}")
        listing += [f"[nodeId:{node}, ]" for node in graph.ids(scope.nodes)]
        if scope.is_fused:
            kept, (kind, blocks) = graph.ids(scope.post.kept), scope.launch
            shape = f", kernelType: {kind.value}, numBlocks: {blocks}, batchMode: 1"
            header = f"SK Function: sk, scope id: {scope.serial}, Node Count: {len(kept)}"
            fused += [header + shape * with_shapes, *(f"[nodeId:{node}, ]" for node in kept)]
    banner = "===== Scope split results {}: pass=ScopeSplitPipelineFinal{} ====="
    begin = banner.format("begin", f", totalScopes={len(run.scopes)}")
    lines = [begin, *listing, banner.format("end", "")]
    (folder / "sk_scope_split.log").write_text("\n".join(lines) + "\n")
    (folder / "sk_fused_nodes.log").write_text("\n".join(fused) + "\n")


def _relog(folder, rules):
    dump = load(folder)
    run = replay(dump, rules=rules)
    graph = json.loads((folder / GRAPH).read_text())
    syncing = {node.id for node in dump.nodes if node.schedule_mode}
    for node in (node for stream in graph["streams"] for node in stream["nodes"]):
        node["taskInfo"][0].get("kernelParams", {})["isScheModeOn"] = node["nodeId"] in syncing
    (folder / GRAPH).write_text(json.dumps(graph))
    log_results(run, folder, with_shapes=rules == "2026.09")
    # The same nodes are fused as before, but under other ids and with other breaks.
    outcomes = folder / "sk_fusion_fail_reasons.log"
    ids = (scope.serial for scope in run.scopes if scope.is_fused)
    text = re.sub(r"\d+(?=, scopeBitFlag=)", lambda _: str(next(ids)), outcomes.read_text())
    outcomes.write_text(re.sub(r".*breakReason=.*\n", "", text))
    return run


def write_folder(model, folder):
    dump = model.dump()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / GRAPH).write_text(json.dumps(graph_json(dump)))
    (folder / "sk_node_detail.log").write_text("".join(map(_detail_line, dump.nodes)))
    cube, vector = dump.options.device
    (folder / "super_kernel.log").write_text(f"Get core nums: cube={cube}, vec={vector}\n")
    return folder


def graph_json(dump):
    options = dump.options
    bypasses = {
        "valueBreakerBypass": options.value_breaker_bypass,
        "taskBreakerBypass": int(options.task_breaker_bypass),
    }
    streams = [{"streamIdxInGraph": index, "nodes": []} for index in range(len(dump.stream_ids))]
    for node in dump.nodes:
        streams[node.stream]["nodes"].append(_node_json(node, options.rules != "2026.07"))
    return {
        "modelId": dump.model_id,
        "options": {
            "auto_op_parallel": {"value": int(options.heap == "custom")},
            "debug_per_op_max_core_num": {"value": int(options.per_op)},
            "aggressive_opt_strategies": {"value": bypasses},
        },
        "streams": streams,
    }


def _node_json(node, is_newer):
    task = {"streamId": 10 + node.stream, "taskType": node.type.value}
    if node.type is NodeType.KERNEL:
        task["kernelParams"] = {
            "funcName": node.name,
            "kernelType": node.kernel_type.value,
            "numBlocks": node.blocks,
            "cap": "0x10" if node.scale_up else "0x0",
            "binHandle": "0x1" if node.has_binary else "0x0",
            "resolvedNum": int(node.has_entry),
            **({"isScheModeOn": node.schedule_mode} if is_newer else {}),
        }
    elif node.is_event:
        task["eventParams"] = {"eventId": hex(node.event + 1), "eventFlag": 0x20 * node.external}
        if node.value_task:
            task["taskType"] = "VALUE_WAIT" if node.type is NodeType.WAIT else "VALUE_WRITE"
    marker = {
        "scopeName": node.region or None,
        "isScopeNode": True,
        "isScopeBegin": node.marker is Marker.BEGIN,
        "isScopeEnd": node.marker is Marker.END,
    }
    return {
        "nodeId": node.id,
        "nodeIdxInStream": node.position,
        "nodeType": node.type.value,
        **(marker if node.marker else {}),
        "taskInfo": [task],
    }


def _detail_line(node):
    return (
        f"Processed node [nodeId:{node.id}, streamIdxInGraph:{node.stream}] - KernelInfos{{"
        f"funcName:{node.name}, isScheModeOn:{node.schedule_mode:d}}}: type={node.type.value}, "
        f"isFusible={not node.dynamic:d}, stackSize=0\n"
    )

"""A model's `sk_meta` folder, as verbose as the compiler's. The record in it is skviz's replay."""

import json
from pathlib import Path
from typing import Any

import msgspec

from benchmarks import superkernel_logs
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.nodes import Marker, Node, NodeType
from skviz.superkernel.runs.what_if import replay_dump

GRAPH = "sk_graph_origin.json"
ADDRESS = "0x124000024000"

UNREAD_OF_A_KERNEL = {
    **dict.fromkeys(("funcHandle", "devargs"), ADDRESS),
    **dict.fromkeys(("launchKernelCfg", "opInfoPtr", "taskGrp"), "0x0"),
    **dict.fromkeys(("argsSize", "isHostArgs", "opInfoSize", "dynUbufSize", "allocUbufSize"), 0),
    **dict.fromkeys(("needMixKernelSplit", "hasDynUbufSize", "hasAllocUbufSize"), False),
}
ENTRY_POINT = {
    "funcAddr": ["0x0", ADDRESS],
    "prefetchCnt": [0, 3],
    "funcOffset": ["0x0", "0x24000"],
    "symbolBind": ["", "GLOBAL"],
}


def write(folder: Path, dump: Dump) -> None:
    folder.mkdir(parents=True)
    run = replay_dump(dump, {})
    _write_json(folder / GRAPH, _graph(dump))
    _write_json(folder / "sk_task_queue.json", _task_queues(run))
    superkernel_logs.write(folder, run)


def _write_json(path: Path, document: dict[str, Any]) -> None:
    path.write_bytes(msgspec.json.format(json.dumps(document).encode(), indent=2))


def _graph(dump: Dump) -> dict[str, Any]:
    streams = [
        {"streamIdxInGraph": index, "nodes": [_node(dump.nodes[node]) for node in members]}
        for index, members in enumerate(dump.graph.streams)
    ]
    options = {"auto_op_parallel": {"value": int(dump.options.heap == "custom")}}
    return {"modelId": "1_1", "options": options, "totalStreams": len(streams), "streams": streams}


def _node(node: Node) -> dict[str, Any]:
    task = {"taskId": node.id, "streamId": node.stream, "taskType": node.type, "taskTypeInt": 1}
    if node.type is NodeType.KERNEL:
        task["kernelParams"] = _kernel(node)
    elif node.event is not None:
        task["eventParams"] = {"eventId": hex(2**47 + node.event), "eventFlag": 0}
    return {
        "nodeId": node.id,
        "streamIdxInGraph": node.stream,
        "nodeIdxInStream": node.position,
        "nodeType": node.type,
        "scopeName": node.region or None,
        "isScopeNode": node.marker is not None,
        "isScopeBegin": node.marker is Marker.BEGIN,
        "isScopeEnd": node.marker is Marker.END,
        "isScopePlaceholder": node.marker is Marker.PLACEHOLDER,
        "preNodeId": node.id - 1,
        "nextNodeId": node.id + 1,
        "taskInfo": [task],
    }


def _kernel(node: Node) -> dict[str, Any]:
    entry_points = [ENTRY_POINT] if node.is_real_kernel and node.has_entry else []
    return {
        "funcName": node.name,
        "numBlocks": node.blocks,
        "cap": "0x0",
        "binHandle": ADDRESS,
        "kernelTypeInt": 2,
        "kernelType": node.kernel_type,
        "isSimtOp": False,
        "taskRatio": [0, 0],
        **UNREAD_OF_A_KERNEL,
        "resolvedNum": len(entry_points),
        "resolvedFuncs": entry_points,
    }


def _task_queues(run: Run) -> dict[str, Any]:
    """Of the right size, though not what the compiler would queue."""
    scopes = []
    for scope_id, scope in enumerate(run.scopes):
        if scope.is_fused:
            kernels = range(len(run.graph.real_kernels(scope.nodes)))
            sides = {"aic": _queue(kernels[::2]), "aiv": _queue(kernels[1::2])}
            scopes.append({"scopeId": scope_id, "taskQueues": sides})
    return {"scopes": scopes}


def _queue(kernels: range) -> dict[str, Any]:
    entries = (("PRELOAD", 4), ("SYNC", 0), ("FUNC", 4), ("SYNC", 0), ("SYNC", 0))
    tasks = [
        {"nodeIndex": kernel, "type": kind, "numBlocks": 24, "entryCnt": addresses}
        | {"args": "0x1", "debugOptions": 0, "entries": [ADDRESS] * addresses}
        for kernel in kernels
        for kind, addresses in entries
    ]
    return {"numBlocks": 24, "taskQue": {"taskInfos": tasks}}

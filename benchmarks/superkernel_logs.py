"""The logs of a replay, with the compiler's keywords and as many bytes to a line."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.nodes import Node, NodeType
from skviz.superkernel.model.scopes import Scope, runs_of

MAIN_LOG = "super_kernel.log"
PREFIX = "2026-01-01 00:00:00.000 [10000:140000000000000] [INFO] [sk_generated.cpp:100] [Print] "
FLAGS = "0" * 77
RULE = "=" * 10
PASSES = {
    "initial": "InitialScopeSplitPass",
    "sche_mode": "ScheModeKernelSplitPass",
    "deadlock": "DeadlockRefinePass",
    "event_only": "EventOnlyStreamRemovePass",
}


def write(folder: Path, run: Run) -> None:
    nodes = [_described(node) for node in run.graph.nodes]
    _write_log(folder / MAIN_LOG, [f"Get core nums: cube={run.device[0]}, vec={run.device[1]}"])
    _write_log(folder / "sk_node_detail.log", _node_details(run, nodes))
    _write_log(folder / "sk_scope_split.log", _split(run, nodes))
    _write_log(folder / "sk_fused_nodes.log", _super_kernels(run, nodes))
    _write_log(folder / "sk_fusion_fail_reasons.log", _outcomes(run, nodes))


def lengthen_main_log(folder: Path, size: int) -> None:
    """Put that many bytes before the one line that skviz needs, so that it must read them all."""
    needed = (folder / MAIN_LOG).read_text()
    filler = f"{PREFIX}Examined a node with the flags {FLAGS}\n" * 1000
    with (folder / MAIN_LOG).open("w") as log:
        log.writelines([filler] * (size // len(filler)))
        log.write(needed)


def _write_log(path: Path, messages: Iterable[str]) -> None:
    with path.open("w") as log:
        log.writelines(f"{PREFIX}{message}\n" for message in messages)


def _described(node: Node) -> str:
    place = (
        f"nodeId:{node.id}, streamId:{node.stream}, streamIdxInGraph:{node.stream}, "
        f"nodeIdxInStream:{node.position}"
    )
    if node.type is not NodeType.KERNEL:
        return f"[{place}, Event(eventId:0xaaab50000100, eventFlag:0x0, eventTaskFlag:0x0)]"
    return (
        f"[{place}] - KernelInfos{{funcName:{node.name:<32}, kernelType:{node.kernel_type.value}, "
        f"taskRatio:[0,0], cap:0, numBlocks:{node.blocks}, cubeNum:0, vecNum:0, "
        f"isScheModeOn:{node.schedule_mode:d}, needMixKernelSplit:0, resolvedNum:1, "
        "binHdl:0xaaab20000000, funcHdl:0xaaab10000000, devArgs:0x12c100000000}"
    )


def _node_details(run: Run, described: list[str]) -> Iterator[str]:
    for node, text in zip(run.graph.nodes, described, strict=True):
        yield (
            f"Processed node {text}: type={node.type.value}, scopeFlags={FLAGS}, "
            f"isFusible={node.has_entry:d}, stackSize=1"
        )


def _split(run: Run, described: list[str]) -> Iterator[str]:
    for result in run.passes:
        if result.name == "initial":
            yield f"{RULE}[ScopeSplitPipeline] iteration {result.round}{RULE}"
        yield f"{RULE}[ScopeSplitPipeline] running pass: {PASSES[result.name]}{RULE}"
        if result.name != "event_only":
            yield from _listing(run, PASSES[result.name], result.scopes, described)
    yield from _listing(run, "ScopeSplitPipelineFinal", run.scopes, described)


def _listing(run: Run, name: str, scopes: Sequence[Scope], described: list[str]) -> Iterator[str]:
    yield f"{RULE} Scope split results begin: pass={name}, totalScopes={len(scopes)} {RULE}"
    for place, scope in enumerate(scopes):
        size = len(scope.nodes)
        yield f"Scope {place} (scopeId={place}): {size} nodes, scopeBitFlags={FLAGS}"
        yield f"  BreakInfo: {_break(run, scope)}"
        yield f"  Scope {place} nodes: {size}"
        yield from _members(scope.nodes, described)
        for stream, members in runs_of(run.graph, scope.nodes).items():
            yield (
                f"  Scope {place} StreamInfo: streamIdx={stream}, headNode={members[0]}, "
                f"tailNode={members[-1]}, nodeSize={len(members)}"
            )
    yield f"{RULE} Scope split results end: pass={name} {RULE}"


def _break(run: Run, scope: Scope) -> str:
    reason, trigger, *_ = scope.break_info
    if trigger is None:
        return ""
    stream = run.graph.nodes[trigger].stream
    return f"breakReason={reason.value}, triggerNode={trigger}, triggerStream={stream}"


def _members(nodes: Sequence[int], described: list[str]) -> Iterator[str]:
    return (f"    [{rank}] {described[node]}" for rank, node in enumerate(nodes))


def _kept(run: Run) -> dict[int, Sequence[int]]:
    scopes = enumerate(run.scopes)
    return {place: scope.post.kept for place, scope in scopes if scope.post and scope.is_fused}


def _super_kernels(run: Run, described: list[str]) -> Iterator[str]:
    for place, kept in _kept(run).items():
        yield f"  SK Function: sk_{place}, scope id: {place}, Node Count: {len(kept)}"
        yield from _members(kept, described)


def _outcomes(run: Run, described: list[str]) -> Iterator[str]:
    yield "unfusible kernel:"
    for node, standing in enumerate(run.final_standings):
        if run.graph.is_real[node] and not standing.fusible:
            reason = standing.reason.value if standing.reason else "CAN_FUSE"
            yield f"Node {described[node]}: reason: {reason}"
    yield "scopes after fusion:"
    for place, kept in _kept(run).items():
        yield f"  scopeId={place}, scopeBitFlag={FLAGS}"
        yield f"    fusedNodeIds={list(kept)};"
        yield "    scopeStatus=SUCCESS"

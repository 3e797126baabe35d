"""Invented profiles and fault logs, in the real formats, for samples, tests and benchmarks.

The times come from a toy schedule, and say nothing about real speed.
"""

import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skviz.superkernel import Dump, check_run
from skviz.superkernel.model.nodes import NodeType
from skviz.superkernel.runs.super_kernels import super_kernels_of, task_list

HEADER = (
    "Device_id,Model ID,Task ID,Stream ID,Name,Type,Accelerator Core,Start Time(us),"
    "Duration(us),Block Num"
)
ORIGIN = 1_790_000_000_000_000_015
GAP = 1_200
PAUSE = 300_000


class Row(NamedTuple):
    model: int
    task: int
    stream: int
    name: str
    type: str
    start: int
    duration: int
    blocks: int


def profile_rows(
    dump: Dump,
    *,
    fused: bool,
    replays: int = 5,
    nanoseconds: Mapping[int, int] | None = None,
    extra: Mapping[int, int] | None = None,
    model: int = 48,
) -> list[Row]:
    """`nanoseconds` sets kernels' durations, and `extra` is added to a scope's super kernel."""
    checked, jitter = check_run(dump, {}), random.Random(fused)
    graph = checked.run.graph
    launches = {each.main: each for each in super_kernels_of(checked)} if fused else {}
    members = {kernel for each in launches.values() for kernel in each.kernels}

    def lasts(index: int) -> int:
        node = graph.nodes[index]
        usual = random.Random(node.short_name).randrange(4_000, 12_000) + 300 * node.blocks
        return (nanoseconds or {}).get(node.id, usual + 20 * jitter.randrange(5))

    rows, start = [], ORIGIN
    for _ in range(replays):
        free, fired = [start] * len(graph.streams), {}
        for index, node in enumerate(graph.nodes):
            stream = dump.stream_ids[node.stream] if fused else None
            ids = (model, node.position, 70 + node.stream if stream is None else stream)
            now = free[node.stream]
            if launch := launches.get(index):
                duration = sum(map(lasts, launch.kernels)) + (extra or {}).get(launch.place, 0)
                first, last = (graph.nodes[launch.kernels[at]].name for at in (0, -1))
                name = launch.scope.name or f"sk_{launch.place}_none_start_{first}_end_{last}"
                rows.append(Row(*ids, name, "SuperKernel", now, duration, 0))
                free[node.stream] += duration + GAP
            elif node.is_real_kernel and index not in members:
                name, duration = node.short_name, lasts(index)
                rows.append(Row(*ids, name, name, now, duration, node.blocks))
                free[node.stream] += duration + GAP
            elif node.type is NodeType.NOTIFY:
                fired[index] = now
            elif node.type is NodeType.WAIT:
                free[node.stream] = max(now, fired.get(graph.events[index].notify, now))
        start = max(free) + PAUSE
    return sorted(rows, key=lambda row: row.start)


def microseconds(nanoseconds: int) -> str:
    return f"{nanoseconds // 1000}.{nanoseconds % 1000:03}"


def kernel_details(rows: list[Row]) -> str:
    lines = (
        f"0,{row.model},{row.task},{row.stream},{row.name},{row.type},AI_CORE,"
        f"{microseconds(row.start)}\t,{microseconds(row.duration)},{row.blocks}"
        for row in rows
    )
    return "\n".join([HEADER, *lines, ""])


class Stopped(NamedTuple):
    side: str
    core: int
    state: int
    place: int
    found_in: int | None = None
    has_cond: bool = True
    error: str = "timeout or trap error."


def fault_log(dump: Dump, place: int, cores: list[Stopped], trace: list[Stopped] = ()) -> str:
    """A plog about the super kernel of this scope. `trace` is op trace's account of all cores."""
    checked = check_run(dump, {})
    (fused,) = (each for each in super_kernels_of(checked) if each.place == place)
    main = checked.run.graph.nodes[fused.main]
    scope_id = place if fused.scope.scope_id is None else fused.scope.scope_id
    runtime = [
        f"the error is fftsplus {'aivector' if each.side == 'AIV' else 'aicore'} error, core id is "
        f"{each.core}, dump info: current: 0x1240002a46a0. errorStr: {each.error} fixp_error0"
        for each in cores
    ]
    stream_id = dump.stream_ids[main.stream] or 0
    runtime.append(
        f"AI Core kernel execution failed, device_id=0, stream_id={stream_id}, "
        f"report_stream_id=2, task_id={main.position}, fault kernel_name=sk_entry_mix12, hash=1."
    )
    tasks = [checked.run.graph.nodes[index] for index in task_list(checked, fused.scope)]
    handler = [f"=== SkDfxInfo (offset=0, nodeCnt={len(tasks)}) ==="]
    for number, node in enumerate(tasks):
        handler.append(f"  [node {number}] binHdl=0x1")
        handler += [f"    Origin function name: {node.name}"] if node.is_real_kernel else []
    handler += _handler_cores(dump.model_id, scope_id, cores, trace)
    lines = [f"[ERROR] RUNTIME(4242,python3): {line}" for line in runtime]
    lines += [f"[ERROR] ASCENDCKERNEL(4242,python3): [SK] {line}" for line in handler]
    return "\n".join([*lines, ""])


def _handler_cores(
    model: str, scope_id: int, cores: list[Stopped], trace: list[Stopped]
) -> Iterator[str]:
    yield "=== Sub-kernel running info on exception cores ==="
    for each in cores:
        yield f"[Core {each.core}] ModelIdIdx=0, ModelId={model}, SkScopeId={scope_id}"
        yield f"[Core {each.core}] CoreType: {each.side}"
        if each.found_in is not None:
            yield f"[Core {each.core}] Found in node[{each.found_in}], entry[0]"
        if each.has_cond:
            cond = scope_id << 16 | each.place << 8 | each.state
            yield f"[Core {each.core}] {each.side} COND register value: {cond:#x}"
    if trace:
        yield "=== Sub-kernel running info on all 75 cores ==="
    for each in trace:
        slot = each.core + 25 * (each.side == "AIV")
        yield f"[Core {slot}] Type={each.side}, opState={each.state}, opId={each.place}"

"""The JSON of `skviz tiles` and `skviz symbols`."""

from collections import defaultdict
from typing import Any

from skviz.pypto.cost_model.orders import Order
from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.cost_model.scheduling import Estimate, Schedule
from skviz.pypto.cost_model.timeline import Timeline
from skviz.pypto.model.graph import ByPipe, Fault, Op
from skviz.pypto.model.program import Function
from skviz.pypto.symbols.kernel import Kernel

Json = dict[str, Any]


def schedule_json(function: Function, outcome: Schedule | Fault) -> Json:
    if isinstance(outcome, Fault):
        key = "unknown_opcodes" if outcome.code == "unknown_opcode" else "culprits"
        return {"name": function.name, "error": outcome.code, key: outcome.culprits}
    graph, listed = outcome.graph, outcome.program_order
    op_keys = ("magic", "opcode", "dom_count", "no_src_wakeup", "no_dst_wakeup")
    tile_keys = ("magic", "bytes", "outcast", "dom_count")
    return {
        "name": function.name,
        "error": None,
        "core": graph.core,
        "tiles": [_fields(tile, *tile_keys) | {"pipe": tile.pipe.name} for tile in graph.tiles],
        "ops": [_fields(op, *op_keys) | {"pipe": op.pipe.name} for op in graph.ops],
        "program_order": None if isinstance(listed, Fault) else _estimate(listed),
        "sort_tile": _sort_tile(outcome.sort_tile),
    }


def fit_json(leaf: Overview) -> Json:
    """`fits` is None for a leaf without a placement, unless something in it is too large."""
    over = leaf.oversize
    return {
        "fits": not leaf.overflows if leaf.memories or over else None,
        "oversize": over
        and {
            "memory": over.memory.name,
            "capacity": over.memory.capacity,
            "bytes": over.bytes,
            "tiles": over.tiles,
            "op": over.op.magic,
            "source": over.source or None,
        },
    }


def _sort_tile(estimate: Estimate | Fault) -> Json:
    if isinstance(estimate, Fault):
        return {"error": estimate.code}
    order = estimate.order
    return {
        "error": None,
        "copy_out_groups": _groups(order),
        "sequence": [
            {"kind": "op" if isinstance(node, Op) else "tile", "magic": node.magic}
            for node in order.sequence
        ],
        "issue_order": _magics(order.issue_order),
        **_estimate(estimate),
    }


def _estimate(estimate: Estimate) -> Json:
    return {
        "alloc_sequence": _magics(estimate.order.alloc_sequence),
        "timeline": _timeline(estimate.timeline),
    }


def _groups(order: Order) -> list[Json]:
    members = defaultdict(set)
    for root in order.roots:
        members[root.key].add(root.node.magic)
    return [{"key": key, "members": sorted(members[key])} for key in sorted(members)]


def _magics(lists: ByPipe) -> dict[str, list[int]]:
    return {pipe.name: [node.magic for node in nodes] for pipe, nodes in lists.items()}


def _timeline(timeline: Timeline) -> Json:
    return {
        "deadlock": timeline.deadlock,
        "total_cycles": timeline.total_cycles,
        "op_cycles": [timeline.span(op) for op in timeline.graph.ops],
        "tile_cycles": [timeline.span(tile) for tile in timeline.graph.tiles],
        "peak_bytes": {pipe.name: peak for pipe, peak in timeline.peak_bytes.items()},
    }


def kernel_json(kernel: Kernel) -> Json:
    heading = _fields(kernel.function, "name", "magic", "hash")
    heading |= _fields(kernel, "variant", "error")
    if kernel.error:
        return heading
    symbol_keys = ("name", "using", "in_loop", "declaration", "first_op", "tensors")
    return {
        **heading,
        **_fields(kernel, "caveats", "buffers", "usings", "ops"),
        "tile_tensors": [_fields(symbol, *symbol_keys) for symbol in kernel.tile_tensors],
    }


def _fields(value: object, *names: str) -> Json:
    return {name: getattr(value, name) for name in names}

"""`sk_graph_origin.json`. Only the fields declared here are decoded, which keeps it fast."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from skviz.errors import InputError, naming
from skviz.inputs import limits
from skviz.inputs.files import File
from skviz.superkernel.model.compiler_options import INNER
from skviz.superkernel.model.cores import KernelType
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.nodes import DEFAULT, KERNEL, Count, Marker, Node, NodeType
from skviz.superkernel.model.revision import Mark
from skviz.superkernel.readers.options_json import deciding_options, option_texts, recommends_scopes
from skviz.text import msg, tr

EXTERNAL_EVENT = 0x20
SCALE_UP = 0x10
DEFAULT_REGION = "default_sk_scope_name"
"""Stands for no name."""

_NODE_TYPES = {each.value: each for each in NodeType}
_KERNEL_TYPES = {
    **{each.value: each for each in KernelType},
    "MIX_AIC_1_0": KernelType.AIC_ONLY,
    "MIX_AIV_1_0": KernelType.AIV_ONLY,
    "MIX_AIC_1_1": KernelType.MIX_1_1,
    "MIX_AIC_1_2": KernelType.MIX_1_2,
}


class _Kernel(Struct, rename="camel", gc=False):
    func_name: str
    kernel_type: str
    num_blocks: Count
    bin_handle: str
    resolved_num: int
    kernel_type_int: object = None
    task_ratio: object = None
    cap: str = "0x0"
    is_simt_op: bool = False
    has_dyn_ubuf_size: bool | None = None
    is_sche_mode_on: bool | None = None


class _Event(Struct, rename="camel", gc=False):
    event_id: str
    event_flag: int = 0
    event_task_flag: int = 0


class _Task(Struct, rename="camel", gc=False):
    task_type: str
    stream_id: object = None
    kernel_params: _Kernel | None = None
    event_params: _Event | None = None


class _Node(Struct, rename="camel", gc=False):
    node_id: Count
    node_idx_in_stream: Count
    node_type: str
    task_info: Annotated[list[_Task], Meta(min_length=1)]
    scope_name: object = None
    is_scope_node: bool = False
    is_scope_begin: bool = False
    is_scope_end: bool = False
    skinfos: object = None


class _Stream(Struct, rename="camel"):
    stream_idx_in_graph: int
    nodes: list[_Node]


class _Graph(Struct, rename="camel"):
    streams: list[_Stream]
    options: dict[str, object] = {}
    model_id: object = ""


def read_graph_json(file: File) -> tuple[Dump, set[int]]:
    """All that the JSON says but the rules, and the kernels whose schedule mode it omits."""
    graph = file.json(_Graph, msg("a SuperKernel graph"), node_key="nodeId")
    limits.require_within(limits.NODES, len(graph.streams), msg("streams"), file)
    streams = sorted(graph.streams, key=lambda stream: stream.stream_idx_in_graph)
    raw_nodes = [(number, raw) for number, each in enumerate(streams) for raw in each.nodes]
    raw_nodes.sort(key=lambda pair: pair[1].node_id)
    handles: dict[str, int] = {}
    with naming(file):
        nodes = tuple(_node(raw, stream, handles) for stream, raw in raw_nodes)
        options = deciding_options(graph.options)
    stream_ids = (each.nodes[0].task_info[0].stream_id if each.nodes else None for each in streams)
    kernels = {
        raw.node_id: kernel for _, raw in raw_nodes if (kernel := raw.task_info[0].kernel_params)
    }
    modeless = {node for node, kernel in kernels.items() if kernel.is_sche_mode_on is None}
    marks = _marks(kernels.values(), graph.options)
    recorded = option_texts(graph.options)
    model_id = str(graph.model_id) if isinstance(graph.model_id, str | int) else ""
    shown_ids = tuple(map(_shown_id, stream_ids))
    dump = Dump(model_id, options, shown_ids, nodes, recorded_options=recorded, marks=marks)
    return dump, modeless


def _marks(kernels: Collection[_Kernel], options: Mapping[str, object]) -> tuple[Mark, ...]:
    inner = options.get(INNER)
    found = {
        Mark.KERNELS: bool(kernels),
        Mark.SCHEDULE_MODE_KEY: any(each.is_sche_mode_on is not None for each in kernels),
        Mark.SIMT_OPTION: isinstance(inner, dict) and Mark.SIMT_OPTION.value in inner,
        Mark.SIMT_WITHOUT_SIZE_KEY: any(
            each.is_simt_op and each.has_dyn_ubuf_size is None for each in kernels
        ),
        Mark.RECOMMENDED_SCOPES: recommends_scopes(options),
    }
    return tuple(mark for mark, is_there in found.items() if is_there)


def _shown_id(value: object) -> int | None:
    """An id that is only displayed, so that another shape is no reason to refuse the file."""
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def _node(raw: _Node, stream: int, handles: dict[str, int]) -> Node:
    task = raw.task_info[0]
    if raw.skinfos is not None or raw.node_type in ("MEMORY_WRITE", "MEMORY_WAIT"):
        raise InputError(tr("this is the model after fusion; open sk_graph_origin.json"))
    kind = _NODE_TYPES.get(raw.node_type) or _NODE_TYPES.get(task.task_type)
    if kind is None and (task.kernel_params or task.event_params):
        raise InputError(
            tr("node {0} is of the unknown type {1}", raw.node_id, repr(raw.node_type))
        )
    if kind is None or kind is DEFAULT:
        return Node(raw.node_id, stream, raw.node_idx_in_stream, DEFAULT)
    if kind is KERNEL and task.kernel_params:
        return _kernel(raw, stream, task.kernel_params)
    event = task.event_params
    if kind is KERNEL or event is None:
        raise InputError(tr("{0} node {1} has no parameters", kind.value, raw.node_id))
    value_task = task.task_type in ("VALUE_WRITE", "VALUE_WAIT")
    if value_task and not _bits(event.event_id):
        raise InputError(tr("value task {0} has a null address", raw.node_id))
    return Node(
        raw.node_id,
        stream,
        raw.node_idx_in_stream,
        kind,
        event=handles.setdefault(event.event_id.lower(), len(handles)),
        value_task=value_task,
        # The flags of a value task are all ones, and mean nothing.
        external=not value_task
        and bool(event.event_flag & EXTERNAL_EVENT or event.event_task_flag),
    )


@lru_cache(maxsize=64)
def _bits(text: str) -> int:
    try:
        return int(text, 16)
    except ValueError as fault:
        raise InputError(tr("{0} is not a hexadecimal number", repr(text[:40]))) from fault


def _type_by_number(kernel: _Kernel) -> KernelType:
    """For a name that skviz does not know, the type that the runtime's raw values give."""
    match kernel.kernel_type_int, kernel.task_ratio or [0, 0]:
        case (1, _) | (3, [_, 0]):
            return KernelType.AIC_ONLY
        case (2, _):
            return KernelType.AIV_ONLY
        case (3, [_, 1]):
            return KernelType.MIX_1_1
        case (3, [_, 2]):
            return KernelType.MIX_1_2
    return KernelType.DEFAULT


def _kernel(raw: _Node, stream: int, kernel: _Kernel) -> Node:
    marker = None
    if raw.is_scope_node:
        closing = Marker.END if raw.is_scope_end else Marker.PLACEHOLDER
        marker = Marker.BEGIN if raw.is_scope_begin else closing
    return Node(
        raw.node_id,
        stream,
        raw.node_idx_in_stream,
        KERNEL,
        name=kernel.func_name,
        kernel_type=_KERNEL_TYPES.get(kernel.kernel_type) or _type_by_number(kernel),
        blocks=kernel.num_blocks,
        schedule_mode=bool(kernel.is_sche_mode_on),
        scale_up=bool(_bits(kernel.cap) & SCALE_UP),
        has_binary=kernel.bin_handle != "0x0",
        has_entry=marker is not None or kernel.resolved_num > 0,
        simt=kernel.is_simt_op,
        simt_sizes_missing=kernel.is_simt_op and kernel.has_dyn_ubuf_size is False,
        marker=marker,
        region=_region(raw) if marker else "",
    )


def _region(marker: _Node) -> str:
    if not isinstance(marker.scope_name, str | None):
        raise InputError(tr("the scopeName of marker node {0} is not text", marker.node_id))
    return "" if marker.scope_name == DEFAULT_REGION else marker.scope_name or ""

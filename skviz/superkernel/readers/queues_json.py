"""`sk_task_queue.json`: what the cube and the vector cores of each super kernel execute."""

from msgspec import Struct

from skviz.inputs.files import File
from skviz.superkernel.model.nodes import Count
from skviz.superkernel.model.record import QueueEntry, QueueOp, Queues
from skviz.text import msg

_SYNTHESIZED = 2**32 - 1
_ENTRIES = {
    "FUNC": QueueOp.KERNEL,
    "EVENT_NOTIFY": QueueOp.NOTIFY,
    "EVENT_WAIT": QueueOp.WAIT,
    "EVENT_RESET": QueueOp.RESET,
}
_SYNCS = {
    "0x0": QueueOp.BARRIER_ALL,
    "0x1": QueueOp.BARRIER,
    "0x2": QueueOp.BARRIER,
    "0x3": QueueOp.SIGNAL,
    "0x4": QueueOp.SIGNAL,
    "0x5": QueueOp.AWAIT,
    "0x6": QueueOp.AWAIT,
}


class _Task(Struct, rename="camel", gc=False):
    type: str
    node_index: Count
    args: str = ""


class _Tasks(Struct, rename="camel", gc=False):
    task_infos: list[_Task] = []


class _Queue(Struct, rename="camel", gc=False):
    num_blocks: int = 0
    task_que: _Tasks | None = None


class _Sides(Struct, gc=False):
    aic: _Queue
    aiv: _Queue


class _Scope(Struct, rename="camel", gc=False):
    scope_id: int
    task_queues: _Sides


class _File(Struct):
    scopes: list[_Scope]


def read_queues(file: File) -> tuple[Queues, ...]:
    queues = []
    for scope in file.json(_File, msg("a list of task queues")).scopes:
        cube, vector = scope.task_queues.aic, scope.task_queues.aiv
        blocks = (cube.num_blocks, vector.num_blocks)
        queues.append(Queues(scope.scope_id, *blocks, _entries(cube), _entries(vector)))
    return tuple(sorted(queues, key=lambda each: each.scope_id))


def _entries(queue: _Queue) -> tuple[QueueEntry, ...]:
    entries = []
    for task in queue.task_que.task_infos if queue.task_que else ():
        entry = _SYNCS.get(task.args) if task.type == "SYNC" else _ENTRIES.get(task.type)
        if entry:
            entries.append((entry, None if task.node_index == _SYNTHESIZED else task.node_index))
    return tuple(entries)

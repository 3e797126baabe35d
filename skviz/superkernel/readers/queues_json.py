"""`sk_task_queue.json`: what the cube and the vector cores of each super kernel execute."""

from msgspec import Struct

from skviz.files import File
from skviz.superkernel.nodes import Count
from skviz.superkernel.record import Entry, QueueEntry, Queues

_SYNTHESIZED = 2**32 - 1
_ENTRIES = {
    "FUNC": Entry.KERNEL,
    "EVENT_NOTIFY": Entry.NOTIFY,
    "EVENT_WAIT": Entry.WAIT,
    "EVENT_RESET": Entry.RESET,
}
_SYNCS = {
    "0x0": Entry.BARRIER_ALL,
    "0x1": Entry.BARRIER,
    "0x2": Entry.BARRIER,
    "0x3": Entry.SIGNAL,
    "0x4": Entry.SIGNAL,
    "0x5": Entry.AWAIT,
    "0x6": Entry.AWAIT,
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
    for scope in file.json(_File, "a list of task queues").scopes:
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

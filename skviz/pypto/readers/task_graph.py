"""The tasks of a run and their dependencies: `dyn_topo.txt`, or the older `topo.json`."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from operator import itemgetter
from typing import NamedTuple

from msgspec import DecodeError, Raw, Struct, json

from skviz.errors import InputError
from skviz.inputs import limits
from skviz.inputs.files import File
from skviz.pypto.model.task_record import CUBE, HUB, VECTOR
from skviz.pypto.readers import program_json
from skviz.text import msg, tr

Places = dict[int, dict[int, int]]
"""Each task's position, by its batch and then by its id."""

_CALL_COLUMNS = ("rootHash", "opmagic", "leafHash", "coreType")
PIECE_BYTES = 100_000
_COLUMNS = ("seqNo", "taskId", *_CALL_COLUMNS, "successors")
_CORE_TYPES = {0: VECTOR, 1: CUBE, 4: HUB, 6: HUB}


class Call(NamedTuple):
    """The op of a root that a task comes from. Empty text is unknown."""

    root_hash: str = ""
    op: int | None = None
    leaf_hash: str = ""
    core_type: str = ""
    leaf_name: str = ""
    label: str = ""


class TaskGraph(NamedTuple):
    """Tasks are in the order of their batches, and then of their ids."""

    batches: tuple[int, ...]
    ids: tuple[int, ...]
    calls: Sequence[Call]
    call_of: Sequence[int]
    successors: Sequence[tuple[int, ...]]
    has_dependencies: bool = True
    splits_mixed_leaves: bool = False


def read_dyn_topo(file: File) -> TaskGraph:
    header, _, body = file.read().strip().partition(b"\n")
    limits.require_within(limits.NODES, body.count(b"\n"), msg("tasks"), file)
    names = header.decode(errors="replace").split(",")
    columns = {name.strip(): place for place, name in enumerate(names)}
    for name in _COLUMNS:
        if name not in columns:
            raise InputError(tr("{0}: its header has no column {1}", file.path.name, name))
    try:
        return _graph_of_rows(file, _rows(body), columns)
    except (DecodeError, IndexError) as fault:
        message = msg("{0} is damaged or cut short: a line is not a task's row of integers")
        raise InputError(tr(message, file.path.name)) from fault


def _rows(body: bytes) -> Iterator[tuple[int, ...]]:
    """Without their empty fields. Read as JSON, they take a fifth of the time of `int`."""
    # In pieces that fit the processor's cache, which takes half the time again.
    stream = BytesIO(body)
    while lines := stream.readlines(PIECE_BYTES):
        lists = b"],[".join([line.rstrip(b", \r\n") for line in lines]).replace(b" ", b"")
        while b",," in lists:
            lists = lists.replace(b",,", b",")
        yield from filter(None, json.decode(b"[[%b]]" % lists, type=list[tuple[int, ...]]))


def _graph_of_rows(
    file: File, rows: Iterator[tuple[int, ...]], columns: dict[str, int]
) -> TaskGraph:
    batch, task, first = (columns[name] for name in ("seqNo", "taskId", "successors"))
    call = itemgetter(*(columns[name] for name in (*_CALL_COLUMNS, "wrapId") if name in columns))
    distinct: dict[tuple[int, ...], int] = {}
    tasks = [
        (row[batch], row[task], distinct.setdefault(call(row), len(distinct)), row[first:])
        for row in rows
    ]
    tasks.sort()
    batches, ids, call_of, listed = (tuple(map(itemgetter(each), tasks)) for each in range(4))
    successors = _successors(file, batches, ids, listed)
    calls = [
        Call(str(root), op, str(leaf), _CORE_TYPES.get(core_type, ""))
        for root, op, leaf, core_type, *_ in distinct
    ]
    is_split = "wrapId" in columns and any(each[-1] != -1 for each in distinct)
    return TaskGraph(batches, ids, calls, call_of, successors, splits_mixed_leaves=is_split)


class _OldTask(Struct, rename="camel"):
    task_id: int
    successors: tuple[int, ...] = ()
    func_name: Raw = Raw()
    semantic_label: Raw = Raw()


def read_old_topo(file: File) -> TaskGraph:
    tasks = file.json(list[_OldTask], msg("a list of PyPTO tasks"), node_key="taskId")
    tasks.sort(key=lambda task: task.task_id)
    batches, ids = (0,) * len(tasks), tuple(task.task_id for task in tasks)
    text = program_json.text
    calls = [
        Call(leaf_name=text(task.func_name), label=text(task.semantic_label)) for task in tasks
    ]
    successors = _successors(file, batches, ids, [task.successors for task in tasks])
    return TaskGraph(batches, ids, calls, range(len(tasks)), successors)


def without_dependencies(keys: Iterable[tuple[int, int]]) -> TaskGraph:
    """All that times alone tell: that there are tasks with these batches and ids."""
    ordered = sorted(set(keys))
    batches, ids = tuple(map(itemgetter(0), ordered)), tuple(map(itemgetter(1), ordered))
    return TaskGraph(batches, ids, [Call()], [0] * len(ids), [()] * len(ids), False)


def places_of(batches: Sequence[int], ids: Sequence[int]) -> Places:
    places, start = {}, 0
    while start < len(ids):
        stop = bisect_right(batches, batches[start])
        places[batches[start]] = dict(zip(ids[start:stop], range(start, stop), strict=True))
        start = stop
    return places


def _successors(
    file: File, batches: Sequence[int], ids: Sequence[int], listed: Sequence[tuple[int, ...]]
) -> list[tuple[int, ...]]:
    """From ids to positions."""
    found: list[tuple[int, ...]] = []
    for batch, places in places_of(batches, ids).items():
        start, stop = len(found), bisect_right(batches, batch)
        if len(places) < stop - start:
            task = next(ids[each] for each in range(start, stop) if places[ids[each]] != each)
            raise InputError(
                tr("{0} lists task {1} of batch {2} twice", file.path.name, task, batch)
            )
        place = places.__getitem__
        try:
            found += [tasks and tuple(map(place, tasks)) for tasks in listed[start:stop]]
        except KeyError as fault:
            message = msg(
                "{0} is cut short or damaged: it lacks task {1} of batch {2}, a successor"
            )
            raise InputError(tr(message, file.path.name, fault.args[0], batch)) from None
    return found

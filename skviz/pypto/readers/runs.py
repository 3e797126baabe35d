"""Joining the files of a run to one another, and to the program."""

from collections.abc import Sequence
from typing import NamedTuple

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.pypto.model.program import Function
from skviz.pypto.model.task_record import HUB, NO_CORE, TaskKind, TaskRecord, Unit
from skviz.pypto.readers import task_graph, task_times
from skviz.pypto.readers.swimlane import read_swimlane
from skviz.pypto.readers.task_graph import Call, TaskGraph
from skviz.pypto.readers.task_times import Times
from skviz.text import msg, tr

_ADDED_HUB = "0"
"""The leaf hash of a hub that the compiler added."""


class RunFiles(NamedTuple):
    times: File
    is_swimlane: bool = False
    graph: File | None = None
    report: File | None = None
    config: File | None = None


def read_run(files: RunFiles, functions: Sequence[Function]) -> TaskRecord:
    """`functions` are those of the program beside the run, if there is one."""
    graph, times, unit = read_swimlane(files.times) if files.is_swimlane else _read_lists(files)
    if max(times.core_of, default=NO_CORE) == NO_CORE:
        raise InputError(tr("{0} has no times of tasks", files.times.path.name))
    program = _Program(functions, (files.graph or files.times).path.name)
    kinds = [program.kind_of(call) for call in graph.calls]
    distinct = {kind: place for place, kind in enumerate(dict.fromkeys(kinds))}
    place_of_call = [distinct[kind] for kind in kinds]
    is_simulated = unit == "cycles"
    # A swimlane lacks the order of successors, on which the dispatch depends.
    can_replay = is_simulated and files.graph is not None
    return TaskRecord(
        unit=unit,
        cores=times.cores,
        kinds=tuple(distinct),
        batches=graph.batches,
        ids=graph.ids,
        kind_of=tuple(map(place_of_call.__getitem__, graph.call_of)),
        core_of=tuple(times.core_of),
        starts=tuple(times.starts),
        ends=tuple(times.ends),
        successors=tuple(graph.successors),
        has_dependencies=graph.has_dependencies,
        total=task_times.read_total(files.report) if is_simulated else None,
        simulator=task_times.read_config(files.config) if can_replay else None,
        splits_mixed_leaves=graph.splits_mixed_leaves,
    )


def _read_lists(files: RunFiles) -> tuple[TaskGraph, Times, Unit]:
    cores = task_times.read_cores(files.times)
    if files.graph is None:
        graph = task_graph.without_dependencies(task_times.keys_in(cores))
    elif files.graph.name.endswith(".json"):
        graph = task_graph.read_old_topo(files.graph)
    else:
        graph = task_graph.read_dyn_topo(files.graph)
    times = task_times.join_times(cores, files.times, graph, files.graph or files.times)
    _check_core_types(graph, times, files)
    is_simulated = "_simulate" in files.times.name or any(core.core_type == HUB for core in cores)
    return graph, times, "cycles" if is_simulated else "ticks"


def _check_core_types(graph: TaskGraph, times: Times, files: RunFiles) -> None:
    for call, core in set(zip(graph.call_of, times.core_of, strict=True)):
        wanted = graph.calls[call].core_type
        if files.graph and core != NO_CORE and wanted not in ("", HUB, times.cores[core].type):
            message = msg(
                "{0} and {1} are from different compilations: they disagree on which tasks run "
                "on cube cores"
            )
            raise InputError(tr(message, files.times.path.name, files.graph.path.name))


class _Program:
    """Looks up what `program.json` says about the calls that a run names by hash."""

    def __init__(self, functions: Sequence[Function], run_file: str) -> None:
        self._run_file = run_file
        self._by_hash = {function.hash: function for function in reversed(functions)}
        self._by_name = {function.name: function for function in functions}
        self._labels: dict[str, dict[int, str]] = {}

    def kind_of(self, call: Call) -> TaskKind:
        if call.leaf_hash == _ADDED_HUB:
            return TaskKind(core_type=HUB)
        if not self._by_hash or not (call.leaf_hash or call.leaf_name):
            return TaskKind(call.leaf_hash, call.leaf_name, call.core_type, call.label)
        known = self._by_hash if call.leaf_hash else self._by_name
        leaf = self._find(known, call.leaf_hash or call.leaf_name)
        return TaskKind(leaf.hash, leaf.name, call.core_type, self._label(call) or call.label)

    def _label(self, call: Call) -> str:
        if call.op is None:
            return ""
        if call.root_hash not in self._labels:
            root = self._find(self._by_hash, call.root_hash)
            self._labels[call.root_hash] = {op.magic: op.label for op in root.operations}
        return self._labels[call.root_hash].get(call.op, "")

    def _find(self, known: dict[str, Function], key: str) -> Function:
        if key not in known:
            message = msg(
                "{0} and program.json are from different compilations: the program has no "
                "function {1}"
            )
            raise InputError(tr(message, self._run_file, key))
        return known[key]

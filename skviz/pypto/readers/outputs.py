"""Which dumps PyPTO's output folders hold, and which files belong to each."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.inputs.sources import Source
from skviz.pypto.model.program import Program
from skviz.pypto.readers.programs import read_program
from skviz.pypto.readers.runs import RunFiles, read_run

FILE_PATTERN = r"(\.json|dyn_topo\.txt|_simulate\.(stat\.report\.txt|config\.ini))(\.gz)?$"

_PROGRAM = "program.json"
_SIMULATION = "CostModelSimulationOutput"
_GRAPH, _OLD_GRAPH = "dyn_topo.txt", "topo.json"
_MEASURED = ("tilefwk_l1_prof_data.json", "tilefwk_prof_data.json")
_SIMULATED, _SWIMLANE = "_simulate.swim.json", "merged_swimlane.json"
_RUN_FILES = (_GRAPH, _OLD_GRAPH, *_MEASURED, _SIMULATED, _SWIMLANE)

_PROGRAM_SIGN = re.compile(rb'"(func_magicname|opmagic|rawmagic|curr_funcmagic|entryhash)"\s*:')
_SWIMLANE_SIGN = re.compile(rb'"Fake Core_0"|callOpMagic:')
_TIMES_SIGN = re.compile(rb'"blockIdx"\s*:.*"taskId"\s*:', re.S)
_PASS_FOLDER = re.compile(r"Pass_\d+_")
_LEAF_DUMP = re.compile(r"(before|after)_(\d+)_[^_]+_(.*_leaf_program_id_\d+).*\.json")

Readers = dict[str, Callable[[], Program]]


def find_programs(source: Source) -> Readers:
    if source.chosen:
        return _named(source, source.chosen)
    found: Readers = {}
    outputs = {file.path.parent for file in source.files if file.name == _PROGRAM}
    loose = []
    for file in source.files:
        if file.name == _PROGRAM:
            found[str(file)] = partial(_read, file, _run_in(source, file.path.parent))
        # A program hides the hundreds of other files that lie around and below it.
        elif outputs.isdisjoint(file.path.parents) or _is_copy(file, outputs):
            loose.append(file)
    failed = _last_leaf_dumps(loose)
    for folder, files in failed.items():
        label = str(files[0]) if len(files) == 1 else str(folder) if folder.name else source.name
        found[label] = partial(_read_leaves, files)
    loose = [file for file in loose if failed.keys().isdisjoint(file.path.parents)]
    found.update(_loose_dumps(source, loose))
    return dict(sorted(found.items()))


def _is_copy(file: File, outputs: set[PurePosixPath]) -> bool:
    return "program" in file.name and file.path.parent in outputs


def _named(source: Source, file: File) -> Readers:
    """Any file of a run opens the whole of it, as far as it lies beside that file."""
    folder = file.path.parent
    if file.name == _PROGRAM:
        return {str(file): partial(_read, file, _run_in(source, folder))}
    if file.name in (_GRAPH, _OLD_GRAPH):
        run = _run_in(source, folder)
    elif _is_program(file):
        return {str(file): partial(read_program, file)}
    else:
        run = _run_of(source, file)
    program = source.beside(file, _PROGRAM) if file.name in _RUN_FILES else None
    return {str(file): partial(_read, program, run, is_named=True)} if run else {}


def _loose_dumps(
    source: Source, files: Sequence[File]
) -> Iterator[tuple[str, Callable[[], Program]]]:
    """Programs under other names, and runs without a program."""
    outputs = {_output_folder(file) for file in files if file.name in _RUN_FILES}
    runs = [_run_in(source, folder) for folder in outputs]
    for file in files:
        if file.name.endswith(".json") and file.name not in _RUN_FILES:
            if _is_program(file):
                yield str(file), partial(read_program, file)
            elif file.path.parent.name != _SIMULATION:
                runs.append(_run_of(source, file))
    for run in filter(None, runs):
        yield str(run.times), partial(_read, None, run)


def _output_folder(file: File) -> PurePosixPath:
    folder = file.path.parent
    return folder.parent if folder.name == _SIMULATION else folder


def _is_program(file: File) -> bool:
    head = file.glimpse()
    return head.lstrip().startswith(b"{") and bool(_PROGRAM_SIGN.search(head))


def _run_in(source: Source, folder: PurePosixPath) -> RunFiles | None:
    """The run that tells most: measured before simulated, and with dependencies before without."""
    places = [(folder, name) for name in (*_MEASURED, _SWIMLANE, _SIMULATED)]
    places += [(folder / _SIMULATION, name) for name in (_SIMULATED, _SWIMLANE)]
    files = filter(None, (source.at(*place) for place in places))
    runs = filter(None, (_run_of(source, file) for file in files))
    return min(runs, key=lambda run: (run.graph is None, not run.is_swimlane), default=None)


def _run_of(source: Source, file: File) -> RunFiles | None:
    """The run whose times are in this file, if it holds any. A renamed file stands alone."""
    if file.name not in _RUN_FILES:
        head = file.glimpse().lstrip()
        if head.startswith(b"{") and _SWIMLANE_SIGN.search(head):
            return RunFiles(file, is_swimlane=True)
        is_times = head.startswith(b"[") and b"pipeLogs" not in head and _TIMES_SIGN.search(head)
        return RunFiles(file) if is_times else None
    report = source.beside(file, "_simulate.stat.report.txt")
    if file.name == _SWIMLANE:
        return RunFiles(file, is_swimlane=True, report=report)
    folder = _output_folder(file)
    graph, old_graph = source.at(folder, _GRAPH), source.at(folder, _OLD_GRAPH)
    # Release 0.2.0 writes a topo.json that holds only `null`.
    if graph is None and old_graph and old_graph.glimpse().lstrip().startswith(b"["):
        graph = old_graph
    return RunFiles(file, False, graph, report, source.beside(file, "_simulate.config.ini"))


def _read(file: File | None, run: RunFiles | None, is_named: bool = False) -> Program:
    """Unless it is the run that was asked for, a fault in it leaves the leaves open to view."""
    functions = read_program(file).functions if file else ()
    try:
        return Program(functions, read_run(run, functions) if run else None)
    except InputError as fault:
        if file is None or run is None or is_named:
            raise
        return Program(functions, run_fault=_without_folders(str(fault), run))


def _without_folders(message: str, run: RunFiles) -> str:
    """Sessions keep the message, and a folder may be named after a user or a process."""
    for file in filter(None, (run.times, run.graph)):
        for spelling in (f"{file.archive}: {file}", str(file)):
            message = message.replace(spelling, file.path.name)
    return message


def _last_leaf_dumps(files: Sequence[File]) -> dict[PurePosixPath, list[File]]:
    """For each compilation that failed, the last dump of each of its leaves."""
    stages = []
    for file in files:
        named = _LEAF_DUMP.fullmatch(file.name)
        if named and _PASS_FOLDER.match(file.path.parent.name):
            stages.append(((int(named[2]), named[1] == "after"), named[3], file))
    latest: dict[PurePosixPath, dict[str, File]] = defaultdict(dict)
    for _, leaf, file in sorted(stages, key=lambda stage: stage[0]):
        latest[file.path.parent.parent][leaf] = file
    return {folder: list(leaves.values()) for folder, leaves in latest.items()}


def _read_leaves(files: Sequence[File]) -> Program:
    return Program(tuple(each for file in files for each in read_program(file).functions))

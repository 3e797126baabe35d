"""Finding the models in a source, and reading one from its JSON and the logs beside it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import NoReturn

from msgspec.structs import replace

from skviz.errors import InputError, naming
from skviz.inputs.files import File
from skviz.inputs.sources import Source
from skviz.superkernel.compiler.rules import rules_named
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.record import (
    FUSED_LOG,
    MAIN_LOG,
    OUTCOME_LOG,
    QUEUES,
    SPLIT_LOG,
    Record,
)
from skviz.superkernel.model.revision import by_format
from skviz.superkernel.readers.graph_json import read_graph_json
from skviz.superkernel.readers.logs import read_device, read_error, read_launches
from skviz.superkernel.readers.node_log import read_node_log, with_logged_facts
from skviz.superkernel.readers.records import read_record, start_large_files
from skviz.text import msg, tr

GRAPH = "sk_graph_origin.json"
REWRITTEN_GRAPH = "sk_graph_updated.json"
NODE_LOG = "sk_node_detail.log"
LOGS = (MAIN_LOG, NODE_LOG, SPLIT_LOG, OUTCOME_LOG, FUSED_LOG)
MAY_FILES = (
    *("sk_graph_before.json", "sk_graph_after.json"),
    *("sk_raw_tasks_before.json", "sk_raw_tasks_after.json"),
)
_BY_STEM = {
    PurePosixPath(name).stem: name for name in (GRAPH, REWRITTEN_GRAPH, QUEUES, *LOGS, *MAY_FILES)
}
_STEM = re.compile("|".join(_BY_STEM))
FILE_PATTERN = rf"(\.json|({_STEM.pattern}|sk_device_args).*\.log)(\.gz)?$"
"""Any JSON file may be a renamed graph."""
_TOO_OLD = msg("{0}: a dump from a compiler older than 15 June 2026, which skviz does not read")


def find_dumps(source: Source, *, with_queues: bool = True) -> dict[str, Callable[[], Dump]]:
    """The task queues are large, and only the app and the exports need them."""
    folders: dict[PurePosixPath, list[File]] = defaultdict(list)
    for file in source.candidates:
        folders[file.path.parent].append(file)
    return {
        label: read
        for folder, files in folders.items()
        for label, read in _dumps_in(source, folder, files, with_queues)
    }


def _dumps_in(
    source: Source, folder: PurePosixPath, files: list[File], with_queues: bool
) -> Iterator[tuple[str, Callable[[], Dump]]]:
    label = str(source.chosen or (folder if folder.parts else source.name))
    graphs = [file for file in files if _role(file) == GRAPH]
    graphs = graphs or [file for file in files if _looks_like_a_graph(file, source)]
    for graph in graphs:
        yield str(graph) if graphs[1:] else label, partial(read_dump, source, graph, with_queues)
    signs = [file for file in files if _role(file)]
    if signs and not graphs:
        yield label, partial(_refuse, source, label, signs)


def _role(file: File) -> str | None:
    """The compiler's name for a file, which may since have become `rank0_x.log` or `x (1).log`."""
    stem = _STEM.search(file.name)
    name = _BY_STEM[stem[0]] if stem else None
    return name if name and file.name.endswith(PurePosixPath(name).suffix) else None


def _looks_like_a_graph(file: File, source: Source) -> bool:
    if _role(file) or not (source.chosen or file.name.endswith(".json")):
        return False
    head = file.glimpse()
    return b'"nodeIdxInStream"' in head or b'"totalStreams"' in head


def _refuse(source: Source, label: str, signs: list[File]) -> NoReturn:
    beside = partial(source.beside, signs[0])
    if any(_role(file) in MAY_FILES for file in signs):
        raise InputError(tr(_TOO_OLD, label))
    if source.chosen and _role(source.chosen) == REWRITTEN_GRAPH:
        raise InputError(
            tr("{0}: this is the model after fusion; open {1}, or its folder", label, GRAPH)
        )
    if source.chosen and beside(GRAPH):
        raise InputError(
            tr("{0}: this is not the graph; open its folder, or {1} beside it", label, GRAPH)
        )
    log = beside(MAIN_LOG)
    error = read_error(log) if log else None
    lack = msg("{0}: there is no {1} beside it") if source.chosen else msg("{0}: there is no {1}")
    message = tr(lack, label, GRAPH)
    if error:
        message = tr("{0}; the compiler refused the model: “{1}”", message, error)
    raise InputError(message)


def _companions(source: Source, graph: File) -> Callable[[str], File | None]:
    """Finds the files that were renamed along with the graph or, if none were, the plain ones."""
    before, _, after = graph.name.removesuffix(".json").partition(PurePosixPath(GRAPH).stem)

    def renamed(name: str) -> File | None:
        path = PurePosixPath(name)
        return source.beside(graph, f"{before}{path.stem}{after}{path.suffix}")

    return renamed if any(map(renamed, LOGS)) else partial(source.beside, graph)


def read_dump(source: Source, file: File, with_queues: bool) -> Dump:
    if b'"totalTasks"' in file.glimpse():
        raise InputError(tr(_TOO_OLD, file))
    beside = _companions(source, file)
    node_log, main_log = beside(NODE_LOG), beside(MAIN_LOG)
    large_files = start_large_files(beside(SPLIT_LOG), beside(QUEUES) if with_queues else None)
    dump, modeless = read_graph_json(file)
    facts = read_node_log(node_log, dump.nodes) if node_log else None
    device = read_device(main_log) if main_log else None
    record, has_earlier_run = read_record(beside, large_files)

    writer = rules_named(by_format((*(dump.marks or ()), *record.marks)).rules)
    if facts:
        dump = replace(dump, nodes=with_logged_facts(dump.nodes, modeless, facts, writer))
    else:
        dump = replace(dump, assumptions=("NO_SCHEDULE_MODE" if modeless else "NO_TASK_GROUPS",))
    # Scope ids repeat from run to run, and a main log that was cut down may lack the last.
    if main_log and writer.has_launch_shapes and not has_earlier_run:
        record = replace(record, launches=read_launches(main_log))

    dump = replace(dump, record=_with_encodings(record, beside, device))
    cube, vector = device or (None, None)
    options = replace(dump.options, rules=dump.revision.rules, cube_cores=cube, vector_cores=vector)
    dump = replace(dump, options=options)
    with naming(file):
        _ = dump.graph  # validated here, so that a refusal names the file
    return dump


def _with_encodings(
    record: Record, beside: Callable[[str], File | None], device: Cores | None
) -> Record:
    """Note which of the files that gave nothing are in UTF-16."""
    unread = record.cut_short if device else (MAIN_LOG, *record.cut_short)
    names = (name for name in unread if (file := beside(name)) and file.is_utf_16)
    return replace(record, in_utf_16=tuple(names))

"""Finding the models in a source, and reading one from its JSON and the logs beside it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import NoReturn

from msgspec.structs import replace

from skviz.errors import InputError
from skviz.files import File
from skviz.sources import Source
from skviz.superkernel.dump import Dump
from skviz.superkernel.readers.graph_json import read_graph_json
from skviz.superkernel.readers.logs import read_device, read_error
from skviz.superkernel.readers.node_log import with_logged_facts
from skviz.superkernel.readers.records import QUEUES, SPLIT_LOG, read_record
from skviz.superkernel.rules import rules_named

GRAPH = "sk_graph_origin.json"
REWRITTEN_GRAPH = "sk_graph_updated.json"
NODE_LOG = "sk_node_detail.log"
MAIN_LOG = "super_kernel.log"
MAY_FILES = (
    *("sk_graph_before.json", "sk_graph_after.json"),
    *("sk_raw_tasks_before.json", "sk_raw_tasks_after.json"),
)
_NEVER_THE_GRAPH = (REWRITTEN_GRAPH, QUEUES, *MAY_FILES)
_SIGNS_OF_A_MODEL = (REWRITTEN_GRAPH, MAIN_LOG, NODE_LOG, SPLIT_LOG, *MAY_FILES)


def find_dumps(source: Source, *, with_queues: bool = True) -> dict[str, Callable[[], Dump]]:
    """The task queues are large, and only the app shows them."""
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
    graphs = [file for file in files if file.name == GRAPH][:1]
    graphs = graphs or [file for file in files if _looks_like_a_graph(file, source)]
    for graph in graphs:
        yield str(graph) if graphs[1:] else label, partial(read_dump, source, graph, with_queues)
    signs = [file for file in files if file.name in _SIGNS_OF_A_MODEL]
    if signs and not graphs:
        yield label, partial(_refuse, source, label, signs)


def _looks_like_a_graph(file: File, source: Source) -> bool:
    if file.name in _NEVER_THE_GRAPH or not (source.chosen or file.name.endswith(".json")):
        return False
    try:
        head = file.head()
    except InputError:
        return False
    return b'"nodeIdxInStream"' in head or b'"totalStreams"' in head


def _refuse(source: Source, label: str, signs: list[File]) -> NoReturn:
    if any(file.name in MAY_FILES for file in signs):
        raise InputError(
            f"{label}: a dump from a compiler older than 15 June 2026, which skviz does not read"
        )
    if source.chosen:
        what = "the model after fusion" if source.chosen.name == REWRITTEN_GRAPH else "a log"
        raise InputError(f"{label}: this is {what}; open its folder, or {GRAPH} beside it")
    log = source.beside(signs[0], MAIN_LOG)
    error = read_error(log) if log else None
    cause = f"; the compiler refused the model: “{error}”" if error else ""
    raise InputError(f"{label}: there is no {GRAPH}{cause}")


def read_dump(source: Source, file: File, with_queues: bool) -> Dump:
    beside = partial(source.beside, file)
    dump, modeless = read_graph_json(file)
    rules = rules_named(dump.options.rules)
    if log := beside(NODE_LOG):
        dump = replace(dump, nodes=with_logged_facts(dump.nodes, modeless, log, rules))
    else:
        dump = replace(dump, assumptions=("NO_SCHEDULE_MODE" if modeless else "NO_TASK_GROUPS",))

    if (log := beside(MAIN_LOG)) and (device := read_device(log)):
        options = replace(dump.options, cube_cores=device.cube, vector_cores=device.vector)
        dump = replace(dump, options=options)
    dump = replace(dump, record=read_record(beside, with_queues))
    try:
        _ = dump.graph  # validated here, so that a refusal names the file
    except InputError as fault:
        raise InputError(f"{file}: {fault}") from fault
    return dump

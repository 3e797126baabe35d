"""GE's topological sorts, as an engine."""

from collections.abc import Callable
from functools import partial

from skviz.common.engine import Engine
from skviz.errors import naming
from skviz.ge.compare import compare
from skviz.ge.model.dump import Dump
from skviz.ge.model.nesting import build_model
from skviz.ge.model.options import FOCUS, GRAPH, SORT_OPTIONS
from skviz.ge.readers import FILE_PATTERN, looks_like_dump, read_dump
from skviz.inputs.files import File
from skviz.inputs.sources import Source


def _find(source: Source) -> dict[str, Callable[[], Dump]]:
    files = [file for file in source.candidates if looks_like_dump(file, named=bool(source.chosen))]
    return {str(file): partial(_read, file) for file in files}


def _read(file: File) -> Dump:
    dump = read_dump(file)
    with naming(file):
        build_model(dump)  # here, so that a refusal can name the file
    return dump


ENGINE = Engine(
    name="ge",
    title="GE",
    command="topo",
    options=(*SORT_OPTIONS, GRAPH, FOCUS),
    dump_type=Dump,
    file_pattern=FILE_PATTERN,
    find=_find,
    compare=compare,
)

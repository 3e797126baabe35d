"""GE's topological sorts, as an engine."""

from collections.abc import Callable
from functools import partial

from skviz.common.engine import Engine
from skviz.common.on_demand import on_demand
from skviz.errors import naming
from skviz.ge.model.dump import Dump
from skviz.ge.model.options import FOCUS, GRAPH, INPUT_SHAPE, SORT_OPTIONS
from skviz.ge.readers import FILE_PATTERN, looks_like_dump, read_dump
from skviz.ge.readers.stages import preferred
from skviz.inputs.files import File
from skviz.inputs.sources import Source

_open_model = on_demand("skviz.ge.loading:open_model")


def _find(source: Source) -> dict[str, Callable[[], Dump]]:
    files = [file for file in source.candidates if looks_like_dump(file, named=bool(source.chosen))]
    return {str(file): partial(_read, file, source) for file in files}


def _read(file: File, source: Source) -> Dump:
    dump = read_dump(file, {each.path: each for each in source.files})
    with naming(file):
        _open_model(dump)  # here, so that a refusal can name the file
    return dump


ENGINE = Engine(
    name="ge",
    title="GE",
    command="topo",
    options=(*SORT_OPTIONS, GRAPH, FOCUS, INPUT_SHAPE),
    dump_type=Dump,
    file_pattern=FILE_PATTERN,
    find=_find,
    compare=on_demand("skviz.ge.compare:compare"),
    preferred=preferred,
    as_format_1=on_demand("skviz.ge.format_1:as_format_1"),
)

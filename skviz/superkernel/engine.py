"""The SuperKernel engine, as the command line and the app see it."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any

from skviz.common.attachments import Attaching
from skviz.common.engine import Engine
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.names import without_pids
from skviz.superkernel.readers.folder import FILE_PATTERN, find_dumps
from skviz.superkernel.readers.nearby import find_attachments
from skviz.superkernel.runs.options import OPTIONS
from skviz.text import msg


def _on_demand(name: str) -> Callable[..., Any]:
    """A function that is imported when it is called, so that `split` and `verify` start sooner."""
    return lambda *arguments: resolve_name(f"skviz.superkernel.{name}")(*arguments)


ATTACHING = Attaching[Dump](
    title=msg("A profile, or the log of a crash or hang"),
    kinds={
        "profile": msg("a profile of this run, with SuperKernel on: a folder, archive or file"),
        "baseline": msg("a profile of the same model with SuperKernel off"),
        "log": msg("the report of a crash or hang: a plog, a folder of them, or a saved console"),
    },
    file_pattern=r"(\.(csv|log|txt|out)|(trace_view|msprof|sk_prof_device).*\.json)(\.gz)?$",
    find=find_attachments,
    attach=_on_demand("attachments:attach"),
)

ENGINE = Engine(
    name="superkernel",
    title="SuperKernel",
    command="split",
    options=OPTIONS,
    dump_type=Dump,
    file_pattern=FILE_PATTERN,
    find=find_dumps,
    find_for_reports=partial(find_dumps, with_queues=False),
    compare=_on_demand("comparison.report:compare"),
    fingerprint=_on_demand("comparison.difference:fingerprint"),
    anonymise=_on_demand("sharing.anonymise:anonymise"),
    compiled_at=_on_demand("comparison.compile_time:compiled_at"),
    graph_pattern=r"model_[0-9]+_[0-9]+",
    without_pids=without_pids,
    attaching=ATTACHING,
    graph_identity=_on_demand("model.identity:graph_identity"),
    as_format_1=_on_demand("format_1:as_format_1"),
)

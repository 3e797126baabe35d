"""The SuperKernel engine, as the command line and the app see it."""

from functools import partial

from skviz.common.attachments import Attaching
from skviz.common.engine import Engine
from skviz.common.on_demand import on_demand
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.names import without_pids
from skviz.superkernel.readers.folder import FILE_PATTERN, find_dumps
from skviz.superkernel.readers.nearby import find_attachments
from skviz.superkernel.runs.options import OPTIONS
from skviz.text import msg

ATTACHING = Attaching[Dump](
    title=msg("A profile, or the log of a crash or hang"),
    kinds={
        "profile": msg("a profile of this run, with SuperKernel on: a folder, archive or file"),
        "baseline": msg("a profile of the same model with SuperKernel off"),
        "log": msg("the report of a crash or hang: a plog, a folder of them, or a saved console"),
    },
    file_pattern=r"(\.(csv|log|txt|out)|(trace_view|msprof|sk_prof_device).*\.json)(\.gz)?$",
    find=find_attachments,
    attach=on_demand("skviz.superkernel.attachments:attach"),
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
    compare=on_demand("skviz.superkernel.comparison.report:compare"),
    fingerprint=on_demand("skviz.superkernel.comparison.difference:fingerprint"),
    anonymise=on_demand("skviz.superkernel.sharing.anonymise:anonymise"),
    compiled_at=on_demand("skviz.superkernel.comparison.compile_time:compiled_at"),
    graph_pattern=r"model_[0-9]+_[0-9]+",
    without_pids=without_pids,
    start_workers=on_demand("skviz.superkernel.advice.replays:start_workers"),
    attaching=ATTACHING,
    graph_identity=on_demand("skviz.superkernel.model.identity:graph_identity"),
    as_format_1=on_demand("skviz.superkernel.format_1:as_format_1"),
)

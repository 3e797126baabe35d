"""The SuperKernel engine, as the command line and the app see it."""

from skviz.engines import Engine
from skviz.superkernel.dump import Dump
from skviz.superkernel.readers.folder import find_dumps
from skviz.superkernel.settings import OPTIONS

ENGINE = Engine(
    name="superkernel",
    title="SuperKernel",
    command="split",
    options=OPTIONS,
    dump_type=Dump,
    file_pattern=(
        r"^(sk_(graph_origin|graph_before|raw_tasks_before|task_queue).*\.json"
        r"|(super_kernel|sk_(node_detail|scope_split|fused_nodes|fusion_fail_reasons))\.log)"
        r"(\.gz)?$"
    ),
    find=find_dumps,
)

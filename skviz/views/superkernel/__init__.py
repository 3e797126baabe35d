"""The SuperKernel view: a lane for each stream, with the scopes as bands."""

from skviz.superkernel.runs.what_if import check_replay
from skviz.text import msg
from skviz.views.base import EngineView
from skviz.views.superkernel.run import SuperKernelView, prepare

VIEW = EngineView(
    prepare=prepare,
    run=SuperKernelView,
    title="SuperKernel",
    question=msg("How many launches, and why did a scope end?"),
    recipe=msg("export ASCEND_OP_COMPILE_SAVE_KERNEL_META=1\n# run your model, then open sk_meta/"),
    remark=msg(
        "For the npugraph_ex backend; GE mode (torchair.scope.super_kernel) is not known to "
        "write this dump. The samples are synthetic models."
    ),
    picture="superkernel/templates/picture.svg",
    check=lambda prepared, settings: check_replay(prepared.dump, settings),
)

"""PyPTO programs in the debugger: the whole kernel, or one leaf under both orders."""

from skviz.common.options import Settings
from skviz.text import msg
from skviz.views.base import EngineView, RunView
from skviz.views.pypto.catalogue import Catalogue
from skviz.views.pypto.kernel.run import KernelView
from skviz.views.pypto.kinds import is_leaf
from skviz.views.pypto.run import LeafView


def _open(catalogue: Catalogue, settings: Settings) -> RunView:
    kind = LeafView if is_leaf(catalogue, settings) else KernelView
    return kind(catalogue, settings)


VIEW = EngineView(
    prepare=Catalogue,
    run=_open,
    title=msg("PyPTO"),
    question=msg("Which tiling is faster, why are cores idle, and does it fit on chip?"),
    recipe="python my_kernel.py\nskviz output/",  # not a message
    remark=msg("With run_mode SIM, a kernel is compiled and simulated without an NPU."),
    plain_settings={"view": "leaf"},
    picture="pypto/templates/picture.svg",
)

"""PyPTO programs in the debugger: the whole kernel, or one leaf under both orders."""

from skviz.common.options import Settings
from skviz.text import msg
from skviz.views.base import EngineView, RunView
from skviz.views.pypto.catalogue import Catalogue
from skviz.views.pypto.kernel.run import KernelView
from skviz.views.pypto.run import LeafView

_LEAF_SETTINGS = {"function", "order", "arch", "back_pressure", "main_block", "rules", "chip"}


def _open(catalogue: Catalogue, settings: Settings) -> RunView:
    """A run opens on the whole kernel, unless the settings are about a leaf."""
    name, kind = settings.get("function"), settings.get("view")
    if name is None and kind is None:
        is_leaf = catalogue.program.run is None or not _LEAF_SETTINGS.isdisjoint(settings)
    else:
        is_leaf = bool(name) or kind == "leaf" or (kind is None and catalogue.program.run is None)
    return LeafView(catalogue, settings) if is_leaf else KernelView(catalogue, settings)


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

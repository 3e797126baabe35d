"""PyPTO programs in the debugger: one leaf at a time, under both orders."""

from skviz.text import msg
from skviz.views.base import EngineView
from skviz.views.pypto.catalogue import Catalogue
from skviz.views.pypto.run import LeafView

VIEW = EngineView(
    prepare=Catalogue,
    run=LeafView,
    title=msg("PyPTO tiles"),
    question=msg(
        "Which pipe is the bottleneck, what did each op wait for, and does it fit on chip?"
    ),
    recipe="python my_kernel.py\nskviz output/output_*/program.json",  # not a message
    remark=msg("Every compilation writes program.json. With run_mode SIM it needs no NPU."),
    picture="pypto/templates/picture.svg",
)

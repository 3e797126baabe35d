"""The GE view: every setting's memory curve, above the graph of the one being stepped through."""

from skviz.text import msg
from skviz.views.base import EngineView
from skviz.views.ge.run import Prepared, SortView, check

VIEW = EngineView(
    prepare=Prepared,
    run=SortView,
    check=check,
    title=msg("GE topo"),
    question=msg("Which topological sort needs the least memory, and why is a node where it is?"),
    recipe="export DUMP_GE_GRAPH=2\nexport DUMP_GRAPH_LEVEL=2",
    remark=msg("Open a folder of ge_proto_*.txt stages, the .om that atc made, or an .onnx model."),
    picture="ge/templates/picture.svg",
)

"""Which file to open among the many that GE writes for one compilation."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

_STAGE = re.compile(r"ge_(proto|onnx)_([0-9]{1,18})_(?:graph_[0-9]+_)?(.*)\.(?:pb)?txt(?:\.gz)?")
FINAL_STAGE = "Build"


def preferred(labels: Sequence[str]) -> list[str]:
    """Of the stages in each folder, the final graph or else the last, as `ge_proto` if it is there.

    >>> stages = ["ge_proto_9_Build.txt", "ge_onnx_9_Build.pbtxt", "ge_proto_2_PreRunBegin.txt"]
    >>> preferred([*stages, "model.onnx"])
    ['ge_proto_9_Build.txt', 'model.onnx']
    """
    last: dict[PurePosixPath, tuple[tuple[bool, bool, int], str]] = {}
    stages = {label: _STAGE.fullmatch(PurePosixPath(label).name) for label in labels}
    for label, stage in stages.items():
        if stage:
            folder = PurePosixPath(label).parent
            # Some stages are dumped in one format only, and ge_proto says more.
            rank = (stage[3] == FINAL_STAGE, stage[1] == "proto", int(stage[2]))
            last[folder] = max(last.get(folder, (rank, label)), (rank, label))
    chosen = {label for _, label in last.values()}
    return [label for label in labels if label in chosen or not stages[label]]

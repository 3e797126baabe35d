"""Check the memory figures on the corpus's real GE graphs. The argument is the corpus."""

import sys
from collections.abc import Iterator
from pathlib import Path

from skviz import ge
from skviz.ge.gaps import Cause

CORPUS = Path(sys.argv[1])
DUMPS = CORPUS / "dumps" / "ge"

RECORDED = {
    "a3c_pong_model.om": (82_944, 82_944, 90_624),
    "ge_proto_00000062_Build.txt.gz": (3_614_208, 4_217_344, 4_523_008),
    "ge_proto_00037_Build.txt.gz": (33_556_480, 50_333_696, 54_529_024),
    "ge_onnx_00037_graph_0_Build.pbtxt.gz": (33_556_480, 50_333_696, 54_529_024),
}
"""The most block space that GE's offsets use at once, its reusable part, and its arena."""
ONLY_WEIGHTS_DIFFER = (
    "ge_proto_00017_OptimizeOriginalGraph_FeGraphFusionAfter.txt.gz",
    "light_resnet50.onnx",
)
UNDECIDED = {
    "minilm_dynamic.onnx": Cause.DYNAMIC_INPUTS,
    "ge_proto_00001_BeforeSummaryHandle.txt.gz": Cause.NOT_INFERRED,
    "ge_proto_00000001_Build.txt": Cause.UNKNOWN_SIZES,
}
MINILM_SHAPES = "input_ids:1,128;attention_mask:1,128;token_type_ids:1,128"


def answer(name: str, input_shape: str | None = None) -> ge.Answer:
    return ge.advise(ge.load(DUMPS / name, input_shape=input_shape))


def checks() -> Iterator[tuple[str, object, object]]:
    """Each file with what was found, and what is right."""
    for name, figures in RECORDED.items():
        found = answer(name)
        totals = found.placement and (found.placement.reusable_bytes, found.placement.arena_bytes)
        yield name, (found.recorded_bytes, *(totals or ())), figures
    for name in ONLY_WEIGHTS_DIFFER:
        found = answer(name)
        yield name, (found.ranking.all_equal, found.lower_bound_bytes), (True, 9_635_328)
    for name, cause in UNDECIDED.items():
        ranking = answer(name).ranking
        yield name, (ranking.best, ranking.gap and ranking.gap.cause), (None, cause)

    ranking = answer("minilm_dynamic.onnx", MINILM_SHAPES).ranking
    yield "minilm_dynamic.onnx with shapes", (ranking.gap, ranking.all_equal), (None, True)
    advice = answer("ge_proto_00026_afterUBMatch.txt.gz").advice
    yield "ge_proto_00026", [name for name, each in advice.items() if each], ["TorchAir"]
    advice = answer("nasnet_large.onnx").advice
    labels = [each and each.setting.label for each in (advice["atc"], advice["GE"])]
    yield "nasnet_large.onnx", labels, ["stable-rdfs", "dfs + priority"]
    best = ge.rank(ge.load(CORPUS / "cases" / "ge" / "weight_transpose.onnx")).best
    yield "weight_transpose.onnx", best and best.peak_bytes, 1024


if __name__ == "__main__":
    results = list(checks())
    wrong = [result for result in results if result[1] != result[2]]
    for name, found, right in wrong:
        print(f"{name}: found {found}, and not {right}")
    print(f"{len(results) - len(wrong)} passed, {len(wrong)} failed")
    sys.exit(bool(wrong))

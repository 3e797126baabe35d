import pytest
from msgspec.structs import replace

from skviz.superkernel import Model, explain, replay
from skviz.superkernel.causes.cause import Kind
from skviz.superkernel.causes.findings import Severity
from skviz.superkernel.causes.launch_hazards import launch_hazards
from tests.superkernel.graphs import one_stream, reset_events, signal

HASH = "ab" * 16


def static(operator):
    return f"static_kernel_{operator}_{HASH}_77_d0"


def findings(model):
    return {finding.kind: finding for finding in explain(replay(model)).findings}


@pytest.mark.parametrize(
    ("name", "neighbour", "said"),
    [
        (f"Add_{HASH}_1", "Other", "torch._foreach_add"),
        (f"MatMulV2_{HASH}_1", "Other", "MatMulV3"),
        (static("TopK"), "Other", "built with SuperKernel off"),
        (
            f"TopK_{HASH}_1",
            static("TopK"),
            "TopK has an entry point at 1 launch and lacks one at 1",
        ),
        (f"TopK_{HASH}_1", static("TopK"), "no static build matched"),
        (f"Add_{HASH}_1", static("Add"), "Add has an entry point at 1 launch"),
        (f"Add_{HASH}_1", static("Add"), "torch._foreach_add"),
        (f"TopK_{HASH}_1", "Other", "static_kernel_compile on"),
        (f"TopK_{HASH}_1", static("Other"), "summary.txt"),
        ("my_kernel", static("Other"), "SK_BIND"),
    ],
)
def test_the_names_make_one_cause_of_a_missing_entry_point_likely(name, neighbour, said):
    model, stream = one_stream()
    stream.kernel(neighbour, vector=1)
    stream.kernel(name, vector=1, has_entry=False)
    why = explain(replay(model))

    finding = why.findings[0]

    assert said in f"{why.text(finding.example)} {why.text(finding.mend)}"


@pytest.mark.parametrize(("wide", "is_cautioned"), [(static("MatMul"), True), ("MatMul", False)])
def test_only_a_hand_bound_narrow_kernel_is_asked_whether_it_syncs(wide, is_cautioned):
    model, stream = one_stream()
    stream.kernel(wide, cube=20, vector=40)
    narrow = stream.kernel("my_kernel", vector=11)

    assert (Kind.MAY_SYNC_ALL_CORES in findings(model)) is is_cautioned
    assert [cause.nodes for cause in launch_hazards(replay(model), [0, narrow])] == [(narrow,)]


@pytest.mark.parametrize(("name", "is_cautioned"), [("QuantBatchMatmulV3", True), ("Other", False)])
def test_a_mix_1_1_kernel_that_has_hung_in_a_1_2_launch_is_a_caution(name, is_cautioned):
    model, stream = one_stream()
    stream.kernel(name, cube=16, vector=16)
    stream.kernel(vector=32)

    severities = [each.severity for each in findings(model).values()]

    assert severities == [Severity.CAUTION] * is_cautioned


def test_a_fused_wait_for_the_outside_is_a_hazard():
    model, stream = one_stream(value_breaker_bypass=2)
    stream.kernel(vector=1)
    wait = stream.wait(model.address())
    stream.kernel(vector=1)

    assert findings(model)[Kind.OUTSIDE_WAIT_FUSED].roots == [wait]


def test_debug_options_are_one_finding():
    model, stream = one_stream()
    stream.kernel(vector=1), stream.kernel(vector=1)
    recorded = {"debug_sync_all": "1", "debug_op_exec_trace": "1", "early_start": "1"}
    why = explain(replay(replace(model.dump(), recorded_options=recorded)))

    (finding,) = why.findings

    assert why.text(finding.example).endswith("debug_sync_all, debug_op_exec_trace.")


@pytest.mark.parametrize(("is_ordered", "is_noted"), [(False, True), (True, False)])
def test_a_super_kernel_crowds_out_only_a_kernel_that_could_run_beside_it(is_ordered, is_noted):
    model = Model()
    main, side = model.stream(), model.stream()
    for cube in (24, 2, 24):
        main.kernel(cube=cube)
    if is_ordered:
        signal(model, main, side)
    side.kernel(cube=22, has_entry=False)

    assert (Kind.CROWDS_OUT in findings(reset_events(model))) is is_noted


def test_super_kernels_of_one_kernel_are_counted_together():
    model, stream = one_stream()
    for _ in range(3):
        stream.kernel(vector=1), stream.task()

    assert len(findings(model)[Kind.ONE_KERNEL].places) == 3

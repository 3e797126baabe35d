import pytest

from skviz.samples import sample_path
from skviz.superkernel import Model, explain, load, replay
from skviz.superkernel.causes.cause import Kind
from skviz.superkernel.sentences import SENTENCES
from tests.superkernel.graphs import RULE_SETS, one_stream, reset_events, signal


def kinds_found(model):
    return [finding.kind for finding in explain(replay(model)).findings]


def test_every_kind_has_a_title_and_a_remedy_in_words():
    assert all(f"{part}.{kind.value}" in SENTENCES for kind in Kind for part in ("title", "mend"))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_each_scope_of_the_small_sample_ends_for_its_own_cause(rules):
    why = explain(replay(load(sample_path("small")), rules=rules))

    assert [causes[0].kind for causes in why.causes] == [
        *(Kind.SCHEDULE_MODE, Kind.SCHEDULE_MODE, Kind.OP_UNSUPPORT, Kind.DEADLOCK),
        *(Kind.DEFAULT_TASK, Kind.IN_UNFUSIBLE_SCOPE, Kind.REGION_END),
    ]
    assert {kernel: cause.kind for kernel, cause in why.unfused.items()} == {
        0: Kind.NOT_IN_SCOPE,
        17: Kind.OP_UNSUPPORT,
        20: Kind.DYNAMIC_TASK_UNSUPPORT,
        32: Kind.IN_UNFUSIBLE_SCOPE,
    }


def test_a_suspended_stream_is_followed_to_the_kernel_that_holds_its_notify_up():
    model = Model()
    main, side = model.stream(), model.stream()
    main.kernel(vector=1)
    unsupported = main.kernel(vector=1, has_entry=False)
    (wait,) = signal(model, main, side)
    side.kernel(vector=1)

    stop, suspension = explain(replay(reset_events(model))).causes[0]

    assert (stop.nodes, stop.is_reported) == ((unsupported,), True)
    assert (suspension.nodes, suspension.is_reported) == ((wait, wait - 1, unsupported), False)


def test_an_isolated_event_is_blamed_on_the_copy_beside_it():
    model = Model()
    main, side = model.stream(), model.stream()
    main.kernel(vector=1)
    (wait,) = signal(model, main, side)
    copy = side.task()
    why = explain(replay(reset_events(model)))

    cause = why.causes[0][0]

    assert (cause.kind, cause.nodes) == (Kind.DEFAULT_TASK, (wait, copy))
    assert "round 1" in why.text(cause.phrase)


def test_a_cut_that_the_compiler_does_not_report_is_still_shown():
    model, stream = one_stream()
    stream.kernel(vector=1)
    stream.wait(model.event())
    stream.kernel(vector=1, has_entry=False)

    causes = explain(replay(model)).causes[0]

    assert [(cause.kind, cause.is_decisive) for cause in causes] == [
        (Kind.OP_UNSUPPORT, True),
        (Kind.NOTIFY_NOT_IN_GRAPH, False),
    ]


def test_a_failed_scope_names_the_run_that_was_too_short():
    model = Model()
    for stream in (model.stream(), model.stream()):
        stream.task()
        stream.kernel(vector=1)
        stream.task()
    why = explain(replay(model))

    assert why.unfused[1].kind is Kind.SCOPE_FUSE_PART
    assert "Stream 1 has 1 task; it needs 3 as the entry" in why.text(why.unfused[1].phrase)


def test_a_left_over_reason_is_said_not_to_apply():
    model, stream = one_stream()
    with stream.region(None):
        write = stream.notify(model.address())
    stream.kernel(vector=1)
    why = explain(replay(model))

    assert "IN_UNFUSIBLE_SCOPE is left over" in why.text(why.fate(write).phrase)


def test_a_stall_leaves_nodes_that_are_never_reached():
    model = Model()
    first, second = model.stream(), model.stream()
    event = model.event()
    first.wait(event)
    kernel = first.kernel(vector=1)
    first.task()
    second.wait(event)
    second.notify(event)

    assert explain(replay(model)).unfused[kernel].kind is Kind.NEVER_REACHED


def test_a_reset_that_post_processing_drops_is_pointed_out():
    model, stream = one_stream()
    address = model.address()
    stream.kernel(vector=1)
    stream.notify(address)
    stream.reset(address)

    assert kinds_found(model) == [Kind.DROPPED_RESET]


@pytest.mark.parametrize(("heap", "is_found"), [("custom", True), ("id", False)])
def test_a_wait_that_moves_past_a_notify_is_pointed_out(heap, is_found):
    model, stream = one_stream(heap=heap, value_breaker_bypass=2)
    stream.kernel(vector=1)
    stream.wait(model.address())
    stream.notify(model.address())
    stream.kernel(vector=1)

    assert (Kind.WAIT_PAST_NOTIFY in kinds_found(model)) is is_found


def test_a_trigger_that_hinges_on_waiter_order_is_pointed_out():
    model = Model()
    main, *sides = (model.stream() for _ in range(3))
    main.kernel(vector=1)
    signal(model, main, *sides)

    assert Kind.WAITER_ORDER in kinds_found(reset_events(model))


def test_a_stream_without_tasks_is_pointed_out():
    assert kinds_found(one_stream()[0]) == [Kind.EMPTY_STREAM]


@pytest.mark.parametrize("names", [("first", "second"), ("layer", "layer")])
def test_a_region_s_end_is_the_cause_only_for_the_nodes_right_after_it(names):
    model = Model()
    main, side = model.stream(), model.stream()
    for name, stream in zip(names, (side, main), strict=True):
        with main.region(name):
            stream.kernel(vector=1)
        main.kernel("Between", vector=1)
    late = side.kernel("Late", vector=1)
    why = explain(replay(model))

    first, second, *_ = why.causes[0]

    assert (first.kind, second.kind) == (Kind.REGION_END, Kind.NOT_IN_SCOPE)
    assert "Between" in why.text(first.phrase)
    assert f"#{late} Late is outside every named region" in why.text(second.phrase)


def test_a_notify_that_is_itself_the_obstacle_is_not_stuck_behind_itself():
    model = Model()
    main, side = model.stream(), model.stream()
    main.kernel(vector=1)
    (wait,) = signal(model, main, side)
    side.kernel(vector=1)
    why = explain(replay(reset_events(model), edit=f"exclude:{wait - 1}"))

    _, suspension = why.causes[0]

    assert f"until notify #{wait - 1}, where stream 0 stopped" in why.text(suspension.phrase)


def test_a_clash_of_two_super_kernels_names_the_other_and_blames_no_kernel():
    why = explain(replay(load(sample_path("decoder"))))

    (clash,) = (each for each in why.findings if each.kind is Kind.DEADLOCK_SUPER_KERNELS)

    assert why.text(clash.title).endswith("two super kernels do not fit together")
    assert "(from #116 DynamicQuant on, in layer_4, shared_expert)" in why.text(clash.example)
    assert "the same region name" in why.text(clash.mend)

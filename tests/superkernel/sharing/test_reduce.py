"""A few nodes that break as the whole model does."""

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from skviz.errors import UsageError
from skviz.samples import sample_path
from skviz.superkernel import Verdict, check_run, explain, load, replay, verify
from skviz.superkernel.sharing.reduce import HANDFUL, reduce
from tests.superkernel.graphs import RULE_SETS, models, one_stream


def ending(run, place):
    info, cause = run.scopes[place].break_info, explain(run).causes[place][0]
    return info.reason, run.graph.id_of(info.trigger), cause.kind, run.graph.id_of(cause.site)


def ids(dump):
    return [node.id for node in dump.nodes]


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("sample", ["small", "decoder"])
def test_every_break_of_the_samples_fits_a_handful_of_nodes(sample, rules):
    whole = check_run(load(sample_path(sample)), {"rules": rules})

    for position in range(len(whole.scopes)):
        dump, place = reduce(whole, position)

        assert len(dump.nodes) <= HANDFUL
        assert ending(replay(dump), place) == ending(whole.run, position)
        assert replay(dump).compiles


@settings(max_examples=30)
@given(models)
def test_any_scope_keeps_its_cause_and_trigger(model):
    whole = check_run(model.dump(), {"per_op": False})

    for position in range(len(whole.scopes))[::3]:
        dump, place = reduce(whole, position)

        assert ending(replay(dump), place) == ending(whole.run, position)


def test_an_unfusible_kernel_needs_one_kernel_before_it():
    model, stream = one_stream()
    with stream.region("layer"):
        kernels = [stream.kernel("Add", vector=8, has_entry=n != 50) for n in range(100)]

    dump, _ = reduce(check_run(model.dump(), {}), 0)

    assert ids(dump) == [kernels[49], kernels[50]]


def test_a_scope_that_ends_with_the_model_is_one_kernel():
    model, stream = one_stream()
    for _ in range(5):
        stream.kernel("Add", vector=8)

    assert len(reduce(check_run(model.dump(), {}), 0).dump.nodes) == 1


def test_regions_stay_whole():
    model, stream = one_stream()
    for layer in range(4):
        with stream.region(f"layer_{layer}"):
            stream.kernel("Add", vector=8)

    dump, _ = reduce(check_run(model.dump(), {}), 1)

    assert [node.region for node in dump.nodes if node.marker] == ["layer_1"] * 6 + ["layer_2"] * 6


def test_edits_and_options_are_built_in_and_no_record_is_claimed():
    what_if = {"heap": "custom", "edit": ("unfusible:7",)}

    dump, _ = reduce(check_run(load(sample_path("small")), what_if), 0)

    assert dump.options.heap == "custom"
    assert dump.model_id.endswith("(reduced from a what-if)")
    assert verify(dump).verdict is Verdict.NO_RECORD


def test_a_scope_that_only_the_record_has_is_refused():
    dump = load(sample_path("small"))
    tampered = replace(dump, nodes=tuple(replace(node, has_entry=True) for node in dump.nodes))

    with pytest.raises(UsageError, match="does not reproduce the compiler's scope 2"):
        reduce(check_run(tampered, {}), 2)


def test_a_run_without_scopes_is_refused():
    model, stream = one_stream()
    stream.task()

    with pytest.raises(UsageError, match="no scopes"):
        reduce(check_run(model.dump(), {}), 0)

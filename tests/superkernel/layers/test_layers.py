import pytest

from skviz import superkernel as sk
from skviz.samples import sample_path
from skviz.superkernel.layers.repeats import find_repeats
from skviz.superkernel.reports.layers import layers_json, layers_of

LAYER = ("Norm", "MatMul", "Attention", "Norm", "MatMul", "Gate", "Add")


def model_of(count, regions=(), odd=None, operators=lambda number: LAYER):
    """`regions` has a pattern for each share of a layer. In layer `odd`, Gate is unfusible."""
    model = sk.Model()
    stream = model.stream()
    stream.kernel("Embedding", vector=4)
    for number in range(count):
        names = operators(number)
        size = -(-len(names) // max(1, len(regions)))
        for share, pattern in enumerate(regions or [None]):
            if pattern:
                stream.begin(pattern.format(number))
            for name in names[share * size : (share + 1) * size]:
                stream.kernel(name, vector=4, has_entry=(name, number) != ("Gate", odd))
            if pattern:
                stream.end(pattern.format(number))
    for name in ("Norm", "Head", "ArgMax"):
        stream.kernel(name, vector=4)
    return model


def layers(model, **settings):
    checked = sk.check_run(model.dump() if isinstance(model, sk.Model) else model, settings)
    return layers_json(layers_of(checked, sk.explain(checked.run)))


@pytest.mark.parametrize(
    ("regions", "source"),
    [
        (["layer_{}"], "regions"),
        (["attn_{}", "mlp_{}"], "regions"),
        (["same"], "regions"),
        ((), "kernels"),
    ],
)
def test_layers_are_found_from_regions_or_else_from_kernels(regions, source):
    found = layers(model_of(6, regions))
    assert (found["source"], found["count"], found["columns"]) == (source, 6, list(LAYER))


def test_one_region_around_the_whole_model_says_nothing_of_its_layers():
    found = layers(model_of(6), edit="region:0-999=all")
    assert (found["source"], found["count"]) == ("kernels", 6)


def test_a_repeat_within_each_layer_is_not_taken_for_the_layer():
    experts = ("Norm", "Attention", *["Up", "Swish", "Down"] * 4, "Add")
    assert layers(model_of(5, operators=lambda number: experts))["columns"] == list(experts)


def test_several_passes_through_the_model_are_not_taken_for_its_layers():
    def operators(number):
        return LAYER if number % 20 else ("Embedding", *LAYER)

    assert layers(model_of(400, operators=operators))["columns"] == list(LAYER)


@pytest.mark.parametrize("regions", [["layer_{}"], ()])
def test_the_odd_layer_has_a_row_of_its_own_and_says_how_it_differs(regions):
    usual, odd = layers(model_of(6, regions, odd=2))["groups"]

    assert (usual["layers"], odd["layers"]) == ([0, 1, 3, 4, 5], [2])
    assert [each["text"] for each in odd["differences"]] == [
        "Gate has no SuperKernel entry point here, unlike in 5 others."
    ]


def test_a_layer_of_other_kernels_names_them():
    model = model_of(
        6, ["layer_{}"], operators=lambda n: LAYER if n else (*LAYER[:5], "Dense", "Add")
    )
    texts = [each["text"] for each in layers(model)["groups"][1]["differences"]]
    assert texts == ["It lacks 1 kernel: Gate.", "It has 1 other kernel: Dense."]


@pytest.mark.parametrize("sample", ["small", "sync-all", "deadlock"])
def test_a_model_without_repeats_has_no_layers(skviz, sample):
    assert skviz("explain", "--sample", sample, "--json").json["layers"] is None


def test_a_model_without_kernels_has_no_layers():
    model = sk.Model()
    model.stream().task()
    run = sk.replay(model)
    assert find_repeats(run.graph, run.regions) is None


def test_the_kernels_give_as_many_layers_as_the_regions():
    dump = sk.load(sample_path("decoder"))
    by_kernels = layers(dump, edit="remove:*")
    assert (layers(dump)["count"], by_kernels["count"], by_kernels["source"]) == (8, 8, "kernels")

"""Advice is something that the user's front end can do, and gives the peak that it promises."""

import random

import pytest

from skviz import ge
from skviz.ge.model.dump import Op, Recorded, Slot, Storage
from skviz.ge.model.nesting import build_model
from skviz.ge.model.options import every_setting
from skviz.ge.reports import verdict
from tests.ge.builder import CYCLE, TWO_BRANCHES, dump, kb, op


def answer(ops, recorded=None):
    return ge.advise(build_model(dump(*ops, recorded=recorded)))


def advised(ops, recorded=None):
    return {
        name: each and each.setting.label for name, each in answer(ops, recorded).advice.items()
    }


def chains():
    """Memory priority starts every chain before it finishes any, and dfs does not."""
    steps = [("a", "", 50), ("b", "a{}", 60), ("c", "b{}", 1)]
    links = [
        op(f"{to}{n}", by.format(n), size=kb(size)) for n in range(4) for to, by, size in steps
    ]
    return [op("x", kind="Data"), *links]


def early_branch(size):
    """dfs runs `side` first, and keeps it live beside 100 kB. rdfs runs it last."""
    return [
        op("x", kind="Data"),
        op("wide", "x", size=kb(99)),
        op("narrow", "wide", size=kb(1)),
        op("side", "x", size=kb(size)),
        op("end", "narrow", "side", size=kb(1)),
    ]


def random_ops(seed):
    rng = random.Random(seed)
    ops = [op("n0", kind="Data")]
    for n in range(1, 10):
        inputs = " ".join(f"n{each}" for each in rng.sample(range(n), min(n, rng.randint(1, 2))))
        ops.append(op(f"n{n}", *inputs.split(), size=kb(rng.randint(1, 99))))
    return ops


def test_each_spelling_gives_its_own_setting():
    reach = {"atc": [], "TorchAir": [], "GE": []}
    for setting in every_setting({}):
        for front_end, text in setting.spellings().items():
            reach[front_end].append(setting.label)
            assert ("MemoryPriority" in text) == (front_end == "GE" and setting.memory_priority)

    assert sorted(reach["atc"]) == ["bfs", "dfs", "rdfs", "stable-rdfs"]
    assert sorted(reach["TorchAir"]) == ["bfs + priority", "dfs + priority", "rdfs", "stable-rdfs"]
    assert len(reach["GE"]) == 6


def test_each_front_end_is_advised_against_its_own_default():
    assert advised(chains()) == {"atc": None, "TorchAir": "rdfs", "GE": None}
    line = verdict.verdict(answer(chains())).line
    assert line.startswith("With atc, keep dfs")
    assert "but the default of TorchAir peaks at" in line


def test_on_a_sorted_stage_advice_does_not_lean_on_the_order_of_the_dump():
    stable = [
        (found, tip)
        for seed in range(40)
        for found in [answer(random_ops(seed))]
        for tip in verdict.tips(found)
        if tip.write and found.advice[tip.front_end].setting.label == "stable-rdfs"
    ]

    assert stable
    for found, tip in stable:
        reach = (
            each for each in found.ranking.outcomes if tip.front_end in each.setting.spellings()
        )
        peak = found.advice[tip.front_end].peak_bytes
        assert sum(each.peak_bytes == peak for each in reach) == 1
        assert "a new compilation may not have" in tip.effect


def test_a_gain_under_five_percent_is_a_tie():
    assert advised(early_branch(5))["atc"] is None
    assert answer(early_branch(5)).ranking.best.setting.label == "dfs"
    assert advised(early_branch(6))["atc"] == "rdfs"


def test_a_recorded_setting_takes_the_place_of_the_default():
    assert advised(early_branch(50), Recorded(sorting_mode=2))["atc"] is None
    assert advised(TWO_BRANCHES, Recorded(sorting_mode=3))["atc"] == "dfs"


@pytest.mark.parametrize(
    ("recorded", "remark"),
    [
        (Recorded(3), "38% below stable-rdfs (430.1 kB), the setting that the dump recorded"),
        (Recorded(is_o1=True), "38% below stable-rdfs (430.1 kB), the default at O1, which"),
        (Recorded(training=True), "11% below bfs (299.0 kB), the default for training, which"),
    ],
)
def test_the_best_setting_is_measured_against_the_one_in_force(recorded, remark):
    headline, said = verdict.verdict(answer(TWO_BRANCHES, recorded))

    assert headline == "dfs peaks lowest: 266.2 kB"
    assert said.startswith(remark)


def test_if_no_order_does_better_it_names_the_tensors_to_look_at():
    found = answer(TWO_BRANCHES, Recorded(sorting_mode=1))

    assert (
        verdict.verdict(found).line == "Keep dfs: it peaks at 266.2 kB, and no order does better."
    )
    assert [text for _, _, text in verdict.largest_at_peak(found)] == ["a (262.1 kB)", "c (4.1 kB)"]


def test_an_invalid_order_is_never_the_best():
    assert verdict.verdict(answer(CYCLE)).line == "No setting gives a valid order."


@pytest.mark.parametrize(
    ("more", "headline"),
    [
        (
            [op("open", "x", size=-1), op("use", "open", "narrow")],
            "No best sort: 1 size is unknown",
        ),
        ([op("y", kind="Data", size=-1), op("z", "y", size=-1)], "No best sort until shapes are"),
        ([Op("bare", "Op"), op("use", "bare")], "The dump has no sizes"),
        ([op("p", stream=0), op("q", stream=1)], "The estimate does not hold"),
    ],
)
def test_nothing_is_advised_where_the_estimate_cannot_decide(more, headline):
    found = answer([*early_branch(50), *more])

    assert verdict.verdict(found).headline.startswith(headline)
    assert (found.ranking.best, set(found.advice.values())) == (None, {None})


def test_an_unknown_size_that_every_order_holds_alike_decides_nothing():
    tail = [op("found", "end", size=-1), op("count", "found")]

    assert advised([*early_branch(50), *tail])["atc"] == "rdfs"


def test_a_compiled_graph_is_measured_by_the_order_that_ge_made():
    """Its recorded order is already the best, though a replay of dfs would give another."""
    placed = [
        Op(each.name, each.type, each.inputs, each.input_slots, each.outputs, storage=storage)
        for index, each in enumerate(early_branch(50))
        for storage in [Storage((Slot(offset=index * 2**20),))]
    ]

    assert advised(placed)["atc"] is None


def test_a_notebook_shows_the_headline_and_what_to_write():
    html = answer(early_branch(6))._repr_html_()
    assert "rdfs peaks lowest" in html
    assert "--topo_sorting_mode=2" in html

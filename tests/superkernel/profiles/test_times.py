import json
import shutil

import pytest

from scripts.invented_device import kernel_details, profile_rows
from skviz import superkernel as sk
from skviz.samples import sample_path
from skviz.superkernel.profiles.losses import losses
from skviz.superkernel.profiles.verdicts import Sample, TimeVerdict, judge


def timed(folder, model, on, off):
    for name, rows in (("on.csv", on), ("off.csv", off)):
        (folder / name).write_text(kernel_details(rows))
    return sk.attach(model, profile=folder / "on.csv", baseline=folder / "off.csv")


@pytest.mark.parametrize(
    ("on", "off", "verdict"),
    [
        ([90] * 3, [100] * 3, TimeVerdict.BENEFICIAL),
        ([110] * 3, [100] * 3, TimeVerdict.REGRESSED),
        ([98] * 3, [100] * 3, TimeVerdict.NEUTRAL),
        ([4.1] * 3, [5] * 3, TimeVerdict.NEUTRAL),
        ([80, 90, 100], [100] * 3, TimeVerdict.NEUTRAL),
        ([50] * 2, [100] * 3, TimeVerdict.INSUFFICIENT_EVIDENCE),
    ],
)
def test_a_gain_counts_from_a_microsecond_three_percent_and_twice_the_noise(on, off, verdict):
    on, off = (Sample([round(each * 1000) for each in side]) for side in (on, off))

    assert judge(on, off) is verdict


def test_slow_super_kernels_of_the_same_operators_are_one_loss(tmp_path):
    model = sk.Model()
    stream = model.stream()
    for layer in range(3):
        with stream.region(f"layer_{layer}"):
            stream.kernel("MatMul", cube=24), stream.kernel("Add", vector=8)
    equal = dict.fromkeys(range(len(model.nodes)), 10_000)
    on = profile_rows(model.dump(), fused=True, nanoseconds=equal, extra={0: 6_200, 2: 9_200})
    off = profile_rows(model.dump(), fused=False, nanoseconds=equal)

    times = sk.times(timed(tmp_path, model, on, off))

    (loss,) = losses(times)
    assert [place.scope.fused.place for place in loss.places] == [2, 0]
    assert loss.microseconds == pytest.approx(13)
    assert times.scopes[1].verdict is TimeVerdict.BENEFICIAL
    assert list(times.gaps.values()) == [1.2, 1.2]


@pytest.mark.parametrize(("blocks", "is_starved"), [(22, True), (4, False)])
def test_a_kernel_is_starved_only_if_it_does_not_fit_beside_the_super_kernel(
    tmp_path, blocks, is_starved
):
    model = sk.Model()
    main, side = model.stream(), model.stream()
    with main.region("layer"):
        main.kernel("MatMul", cube=20), main.kernel("MatMul", cube=20)
    victim = side.kernel("Gate", cube=blocks)
    on = profile_rows(model.dump(), fused=True, nanoseconds={victim: 200_000})
    off = profile_rows(model.dump(), fused=False, nanoseconds={victim: 7_000})

    found = losses(sk.times(timed(tmp_path, model, on, off)))

    assert [loss.places[0].starved for loss in found] == [victim] * is_starved


def test_a_what_if_has_no_times(skviz):
    assert sk.times(sk.load(sample_path("timed")), heap="id").span == (None, None)
    assert "predicts none" in skviz("time", "--sample", "timed", "--heap", "id").refusal


def test_the_command_gives_medians_for_each_fused_scope(skviz, tmp_path):
    small = sk.load(sample_path("small"))
    fixed = dict.fromkeys(range(44), 10_000)
    on, off = (profile_rows(small, fused=each, nanoseconds=fixed) for each in (True, False))
    timed(tmp_path, small, on, off)
    flags = ["--profile", tmp_path / "on.csv", "--baseline", tmp_path / "off.csv"]

    report = skviz("time", "--sample", "small", *flags, "--json").json

    assert report["replays"] == {"on": 5, "off": 5}
    assert report["joined_kernels"] == {"on": 20, "off": 20}
    first = report["scopes"][0]
    assert (first["scope"], first["on_us"], first["off_us"]) == (0, 20, 21.2)
    assert first["verdict"] == "beneficial"
    assert "Measured" in skviz("explain", "--sample", "small", *flags).out.splitlines()[0]


def test_sk_prof_above_the_model_is_found_unasked_and_partial_runs_are_left_out(skviz, tmp_path):
    shutil.copytree(sample_path("small"), tmp_path / "4242" / "model_48_1")

    def event(core, start, duration, name="sk_4", **place):
        ids = {"modelId": "48_1", "skId": 4, **place}
        return {
            "name": f"[0/48]{name}",
            "pid": "AIV",
            "tid": core,
            "ts": start,
            "dur": duration,
            "args": ids,
        }

    events = [event(core, start, 30) for core in (25, 26) for start in (100, 200)]
    events += [event(25, start, 5, "RmsNorm", nodeId=0) for start in (101, 201)]
    events += [event(26, 103, 6, "RmsNorm", nodeId=0), {}]
    (tmp_path / "4242" / "sk_prof_device_0.json").write_text(json.dumps(events))

    (member,) = sk.load(tmp_path).attached.members

    assert (member.node, member.starts, member.durations) == (4, (1000,), (8000,))
    assert "#4 RmsNorm  S0     8.0 µs" in skviz("time", tmp_path).out


@pytest.mark.parametrize("sample", ["timed", "hang"])
def test_attachments_survive_an_anonymous_session(skviz, tmp_path, sample):
    skviz("export", "--sample", sample, "--anonymise", "-o", tmp_path / "a.skviz")

    assert sk.load(tmp_path / "a.skviz").attached == sk.load(sample_path(sample)).attached


def test_tables_and_traces_carry_the_times(skviz, tmp_path):
    skviz("export", "--sample", "timed", "--table", "scopes", "-o", tmp_path / "a.csv")
    skviz("export", "--sample", "timed", "-o", tmp_path / "a.trace.json")
    first = sk.times(sk.load(sample_path("timed"))).scopes[0].time

    assert f",{first.on.median:.2f}".rstrip("0") in (tmp_path / "a.csv").read_text().splitlines()[1]
    events = json.loads((tmp_path / "a.trace.json").read_text())["traceEvents"]
    (launch,) = (event for event in events if event["name"] == "S0")
    assert launch["dur"] in first.on.values


def test_the_remedy_of_a_loss_unfuses_just_its_kernels(skviz):
    def fused_kernels(*flags):
        scopes = skviz("split", "--sample", "timed", *flags, "--json").json["scopes"]
        kept = {node for scope in scopes for node in scope["post"].get("kept_nodes") or ()}
        return kept & {node["node"] for node in report["nodes"]}

    report = skviz("time", "--sample", "timed", "--json").json
    loss = report["findings"][0]
    slow = [scope["kernels"] for scope in report["scopes"] if scope["scope"] in loss["scopes"]]

    assert fused_kernels() - fused_kernels(*loss["args"]) == set().union(*slow)
    assert "super_kernel_scope_begin(None)" in loss["snippet"]


def test_with_profiles_on_both_sides_worse_means_slower(tmp_path):
    small = sk.load(sample_path("small"))
    off = profile_rows(small, fused=False)
    quick, slow = (
        timed(tmp_path, small, profile_rows(small, fused=True, extra={0: extra}), off)
        for extra in (0, 90_000)
    )

    assert sk.compare(quick, slow).is_worse
    assert not sk.compare(slow, quick).is_worse
    assert "more time" in sk.compare(quick, slow).summary[0]

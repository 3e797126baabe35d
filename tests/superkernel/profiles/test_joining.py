import json
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from scripts.invented_device import Row, kernel_details, microseconds, profile_rows
from skviz import SkvizError
from skviz import superkernel as sk
from skviz.samples import sample_path

DECODER = sk.load(sample_path("decoder"))
ON, OFF = (profile_rows(DECODER, fused=fused) for fused in (True, False))
EAGER = 2**32 - 1


def spans(rows, replays=5):
    size = len(rows) // replays
    each = (rows[at : at + size] for at in range(0, len(rows), size))
    return [(max(r.start + r.duration for r in some) - some[0].start) / 1000 for some in each]


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profiles")

    def join(content, model=DECODER, kind="baseline", name="kernel_details.csv", **more):
        text = content if isinstance(content, str) else kernel_details(content)
        (folder / name).write_bytes(text.encode())
        times = sk.times(sk.attach(model, **{kind: folder / name}, **more))
        return times.span.on if kind == "profile" else times.span.off

    return join


def one_stream(*names):
    model = sk.Model()
    stream = model.stream()
    for name in names:
        stream.kernel(name, vector=8)
    return model


def test_a_replay_lasts_from_its_first_start_to_its_last_end(joined):
    assert joined(OFF).values == spans(OFF)
    assert joined(ON, kind="profile").values == spans(ON)


@given(st.integers(0, len(OFF) // 5 - 1), st.integers(0, len(OFF) // 5 - 1))
def test_replays_that_the_profile_cuts_are_left_out(joined, head, tail):
    whole = spans(OFF)[bool(head) : 5 - bool(tail)]

    assert joined(OFF[head : len(OFF) - tail]).values == whole


def test_a_last_row_that_is_cut_within_its_duration_is_left_out(joined):
    whole = kernel_details(OFF)

    assert joined(whole[: whole.rindex(".")]).values == spans(OFF)[:-1]
    assert joined(whole.rstrip()).values == spans(OFF)


@pytest.mark.parametrize("model_id", ["49_1", "model_49_1"])
def test_of_two_graphs_that_fit_the_dump_takes_its_own(joined, model_id):
    twin = [row._replace(model=49, start=row.start + 10**10, duration=1000) for row in ON]

    span = joined(ON + twin, replace(DECODER, model_id=model_id), "profile")

    assert span.values == spans(twin)


def test_streams_that_never_overlap_are_not_paired_across_replays(joined):
    model = sk.Model()
    first, second, ready = model.stream(), model.stream(), model.event()
    first.kernel("A", vector=1), first.notify(ready), second.wait(ready)
    second.kernel("B", vector=1), second.reset(ready)
    rows = profile_rows(model.dump(), fused=False)

    assert joined(rows[1:-1], model).values == spans(rows)[1:-1]


def test_an_eager_warm_up_of_the_same_kernels_is_no_replay(joined):
    warm_up = [row._replace(model=EAGER, start=row.start - 10**9) for row in OFF]

    assert joined(warm_up + OFF).values == spans(OFF)


def as_excel_saves(text):
    rows = [line.split(",") for line in text.splitlines()]
    for cells in rows[1:]:
        cells[7], cells[8] = f'"{cells[7]}"', f"{float(cells[8]):g}"
    return "\ufeff" + "".join(",".join(cells) + "\r\n" for cells in rows) + ",,,,,,,,,\r\n"


def shuffled(text):
    header, *lines = text.splitlines()
    random.Random(1).shuffle(lines)
    return "\n".join([header, *lines, *lines[:9]])


@pytest.mark.parametrize(
    "saved",
    [
        as_excel_saves,
        shuffled,
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "Decode, batch 4\n\n" + text,
        lambda text: text.replace("\t", "").replace("\n", ",more\n").replace(",more", "", 1),
        lambda text: text.replace("Name,Type", "Op Name,OP Type").replace("Block Num", "Block Dim"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_times(joined, saved):
    assert joined(saved(kernel_details(OFF))).values == spans(OFF)


def test_starts_that_a_spreadsheet_has_rounded_are_refused(joined):
    rounded = [row._replace(start=row.start // 10_000 * 10_000) for row in OFF]
    scientific = kernel_details(OFF).replace(microseconds(OFF[3].start) + "\t", "1.79E+15")

    for content in (rounded, scientific, scientific.replace("1.79E", "1.78957E")):
        with pytest.raises(SkvizError, match="spreadsheet"):
            joined(content)


def test_task_time_joins_without_model_ids(joined):
    lines = ["kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us)"]
    for row in ON:
        name = "sk_entry_mix12" if row.type == "SuperKernel" else row.name
        times = f"{microseconds(row.duration)},{microseconds(row.start)}\t"
        lines.append(f"{name},AI_CORE,{row.stream},{row.task},{times}")
    lines += [f"N/A,MODEL_EXECUTE,2,{task},1,{task}" for task in range(3)]

    assert joined("\n".join(lines), kind="profile").values == spans(ON)


def test_a_timeline_counts_only_the_kernels_of_the_device(joined):
    def event(row, pid, kind="AI_CORE"):
        ids = {"Model Id": row.model, "Physic Stream Id": row.stream, "Task Id": row.task}
        times = {"ts": microseconds(row.start), "dur": row.duration / 1000}
        return {"ph": "X", "pid": pid, "name": row.name, **times, "args": ids | {"Task Type": kind}}

    events = [event(row, pid) for row in OFF for pid in (7, 8)]
    events.append(event(OFF[0]._replace(task=999), 7, "MEMCPY_ASYNC"))
    events.append(
        {"ph": "M", "name": "process_name", "pid": 7, "args": {"name": "Ascend Hardware"}}
    )

    assert joined(json.dumps(events), name="trace_view.json").values == spans(OFF)


def test_slices_in_an_archive_are_one_profile(tmp_path):
    with zipfile.ZipFile(tmp_path / "prof.zip", "w") as archive:
        for number, part in enumerate((OFF[:100], OFF[100:])):
            name = f"PROF_1/output/op_summary_slice_{number}_2026092114132{number}.csv"
            archive.writestr(name, kernel_details(part))

    assert sk.times(sk.attach(DECODER, baseline=tmp_path / "prof.zip")).span.off.values == spans(
        OFF
    )


def without_ids(rows):
    lines = (line.split(",") for line in kernel_details(rows).splitlines())
    return "\n".join(",".join(cells[4:]) for cells in lines)


def test_level_0_joins_only_a_model_of_one_stream(joined):
    model = one_stream("A", "B", "C")
    rows = profile_rows(model.dump(), fused=False)

    assert joined(without_ids(rows), model).values == spans(rows)
    with pytest.raises(SkvizError, match="level 0"):
        joined(without_ids(OFF))


def test_a_collective_without_a_stream_has_no_time(tmp_path):
    model = one_stream("A", "aiv_all_reduce_float", "C")
    rows = profile_rows(model.dump(), fused=False)
    rows = [row._replace(stream="N/A", task="N/A") if row.task == 1 else row for row in rows]
    (tmp_path / "off.csv").write_text(kernel_details(rows))

    times = sk.times(sk.attach(model, baseline=tmp_path / "off.csv"))

    assert times.attached.baseline.untimed == (1,)
    assert times.kernel(0).off
    assert times.scopes[0].time.off is None


@pytest.mark.parametrize(
    ("rows", "kind", "cause"),
    [
        ([row._replace(model=EAGER) for row in OFF], "baseline", "only eager launches"),
        (
            [row._replace(type="X") if row.task == 2 else row for row in OFF],
            "baseline",
            "has X there",
        ),
        ([row._replace(blocks=row.blocks + 1) for row in OFF], "baseline", "another batch size"),
        (ON, "baseline", "give it as --profile"),
        (OFF, "profile", "give it as --baseline"),
        (
            [row._replace(name=row.name.replace("sk_", "sk_9")) for row in ON],
            "profile",
            "one process",
        ),
        ([*OFF, Row(48, 0, 99, "Sort", "Sort", OFF[9].start, 5, 1)], "baseline", "runs Sort"),
    ],
)
def test_a_profile_that_does_not_fit_is_refused_with_the_cause(joined, rows, kind, cause):
    with pytest.raises(SkvizError, match=cause):
        joined(rows, kind=kind)


def test_of_two_graphs_that_fit_the_user_names_one(joined):
    other = [row._replace(model=49, start=row.start + 10**9, duration=1000) for row in OFF]

    with pytest.raises(SkvizError, match="48, 49 all fit"):
        joined(OFF + other)
    assert joined(OFF + other, profile_model="48").values == spans(OFF)
    with pytest.raises(SkvizError, match="no graph 7, only 48"):
        joined(OFF, profile_model="7")


@pytest.mark.parametrize("is_ordered", [True, False])
def test_twin_streams_are_told_apart_only_by_their_events(tmp_path, is_ordered):
    model = sk.Model()
    first, second, ready = model.stream(), model.stream(), model.event()
    early = first.kernel("A", vector=1)
    if is_ordered:
        first.notify(ready), second.wait(ready), second.reset(ready)
    late = second.kernel("A", vector=1)
    rows = profile_rows(model.dump(), fused=False, nanoseconds={early: 9000, late: 5000})
    (tmp_path / "off.csv").write_text(kernel_details(rows))

    if is_ordered:
        times = sk.times(sk.attach(model, baseline=tmp_path / "off.csv"))
        assert [times.kernel(each).off.median for each in (early, late)] == [9, 5]
    else:
        with pytest.raises(SkvizError, match="ambiguous"):
            sk.attach(model, baseline=tmp_path / "off.csv")

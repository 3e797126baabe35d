import shutil
import zipfile

import pytest
from msgspec.structs import replace

from scripts.invented_device import Stopped, fault_log
from skviz import SkvizError
from skviz import superkernel as sk
from skviz.samples import sample_path

SMALL = sk.load(sample_path("small"))
CRASH = "The DDR address 0x12c180040000 is out of range."
CONSOLE = (
    "(Worker pid=4242) there is an exception of aivec error, core id is 5, error code = 0x800000, "
    "dump info: pc start: 0x1000, current: {pc:#x}, vec error info: 0\n"
    "Aicore kernel execute failed, device_id=0, stream_id=10, report_stream_id=2, task_id={task}, "
    "flip_num=0, fault kernel_name={name}, fault kernel info ext=none\n"
)


@pytest.fixture
def locate(tmp_path):
    def run(text, model=SMALL):
        (tmp_path / "plog.log").write_text(text)
        return sk.locate(sk.attach(model, log=tmp_path / "plog.log"))

    return run


def repeating(names):
    model = sk.Model()
    stream = model.stream()
    for name in names:
        stream.kernel(name, vector=8)
    return model.dump()


def handler_part(text):
    return "".join(line for line in text.splitlines(True) if "RUNTIME" not in line)


def test_cond_is_trusted_over_the_first_call_of_the_function(locate):
    dump = repeating("ABAB")
    (fault,) = locate(fault_log(dump, 0, [Stopped("AIV", 5, 2, 2, 0, error=CRASH)]), dump)

    assert (fault["kind"], fault["suspects"], fault["decided"]) == ("crash", [2], True)


def test_without_cond_every_call_of_the_function_is_a_candidate(locate):
    dump = repeating("ABAB")
    (fault,) = locate(fault_log(dump, 0, [Stopped("AIV", 5, 2, 2, 0, False, CRASH)]), dump)

    assert (fault["suspects"], fault["decided"]) == ([0, 2], False)
    assert fault["cores"][0]["node"] is None


def test_a_handler_that_is_cut_short_leaves_the_candidates_open(locate):
    text = fault_log(SMALL, 2, [Stopped("AIV", 5, 2, 1, 1, error=CRASH)])

    (fault,) = locate(text.partition("[node 0]")[0])

    assert fault["suspects"] == locate(text.partition("[ERROR] ASCENDC")[0])[0]["suspects"] != []


def test_a_failed_core_without_its_task_is_said_to_be_cut_short(locate):
    with pytest.raises(SkvizError, match="cut short"):
        locate(CONSOLE.format(pc=0, task=0, name="").splitlines()[0])


def test_the_report_of_another_model_is_refused_under_the_later_spelling_of_ids(locate):
    text = fault_log(replace(repeating("AB"), model_id="model_48_1"), 0, [Stopped("AIV", 5, 2, 1)])

    assert locate(text, replace(repeating("AB"), model_id="model_48_1"))
    with pytest.raises(SkvizError, match="the model 48_1"):
        locate(text, replace(repeating("AB"), model_id="model_49_1"))


def test_a_place_past_255_spills_into_the_scope_id(locate):
    dump = repeating("A" * 600)
    (fault,) = locate(fault_log(dump, 0, [Stopped("AIV", 5, 2, 259, 0, error=CRASH)]), dump)

    assert fault["suspects"] == [259]


def test_timeouts_after_a_crash_are_its_consequence(locate):
    cores = [Stopped("AIC", 1, 2, 1), Stopped("AIV", 5, 2, 3, error=CRASH)]
    (fault,) = locate(fault_log(SMALL, 2, cores))

    assert (fault["kind"], fault["scope"], fault["scope_id"]) == ("crash", 2, 7)
    assert fault["suspects"] == [13]
    assert "0x12c1" not in fault["text"]


def test_a_crash_in_the_entry_has_no_suspect(locate):
    (fault,) = locate(fault_log(SMALL, 3, [Stopped("AIV", 7, 1, 0, error=CRASH)]))

    assert (fault["what"], fault["suspects"]) == ("entry", [])


def test_op_trace_has_all_cores_and_a_stale_index_means_nothing(locate):
    stuck = [Stopped("AIC", 3, 2, 1)]
    (fault,) = locate(fault_log(SMALL, 2, stuck, [*stuck, Stopped("AIV", 5, 1, 4)]))

    assert (fault["kind"], fault["suspects"]) == ("hang", [11])
    idle = {"type": "AIV", "core": 5, "reported": False, "state": "entered"}
    assert fault["cores"][1] == idle | {"node": None, "after": None}


def test_cores_between_kernels_point_at_the_next_wait(locate):
    model = sk.Model()
    main, side, ready = model.stream(), model.stream(), model.event()
    side.kernel("Slow", vector=1, has_entry=False), side.notify(ready)
    main.kernel("A", vector=8)
    wait = main.wait(ready)
    main.kernel("B", vector=8), side.task(), side.reset(ready)
    dump = model.dump()
    run = sk.replay(dump)

    (fault,) = locate(fault_log(dump, run.scope_of[wait], [Stopped("AIV", 0, 3, 0)]), dump)

    assert (fault["what"], fault["suspects"]) == ("wait", [wait])
    assert "follows #0 Slow" in fault["text"]


def test_only_the_runtime_tells_a_hang_from_a_crash(locate):
    (fault,) = locate(handler_part(fault_log(SMALL, 2, [Stopped("AIC", 3, 2, 1)])))

    assert (fault["kind"], fault["suspects"]) == (None, [11])


def test_a_console_names_a_kernel_that_runs_alone(locate):
    (fault,) = locate(CONSOLE.format(pc=1, task=13, name="MoeGatingTopK"))

    assert (fault["kind"], fault["scope"], fault["suspects"]) == ("crash", None, [17])


def test_a_console_is_narrowed_by_the_addresses_in_the_dump(locate, tmp_path):
    console = CONSOLE.format(pc=0x5010, task=8, name="sk_entry_mix12")
    folder = shutil.copytree(sample_path("small"), tmp_path / "model")
    (folder / "sk_device_args.log").write_text(
        "Dumping device args for function: sk_7_decode\n"
        "dfx[3]: bin=0x1, ori=0x2, aicSize=0x0, aivSize=0x1800,\n  entryAiv[0]=0x5000\n"
    )

    assert locate(console)[0]["suspects"] == [12, 13, 16]
    assert locate(console, folder)[0]["suspects"] == [13]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("name: SwiGlu", "name: Gelu", "has other kernels"),
        ("SkScopeId=7", "SkScopeId=70", "no super kernel of the id 70"),
        ("ModelId=48_1", "ModelId=model_49_1", "about the model 49_1"),
    ],
)
def test_a_log_of_another_run_is_refused(locate, old, new, cause):
    with pytest.raises(SkvizError, match=cause):
        locate(fault_log(SMALL, 2, [Stopped("AIC", 3, 2, 1)]).replace(old, new))


def test_a_log_without_a_report_says_that_hangs_are_reported_late(locate):
    with pytest.raises(SkvizError, match="20 minutes"):
        locate("[INFO] all is well\n")


def test_a_folder_of_logs_tells_of_each_fault_once(skviz, tmp_path):
    hang = fault_log(SMALL, 2, [Stopped("AIC", 3, 2, 1)])
    (tmp_path / "a.log").write_text(handler_part(hang))
    (tmp_path / "b.log").write_text(hang + fault_log(SMALL, 3, [Stopped("AIV", 7, 1, 0)]))

    faults = skviz("locate", "--sample", "small", "--log", tmp_path, "--json").json["faults"]

    assert [(fault["scope"], fault["kind"]) for fault in faults] == [(2, "hang"), (3, "hang")]


def test_a_report_in_the_log_of_another_model_of_the_process_is_found_unasked(skviz, tmp_path):
    process = tmp_path / "sk_meta" / "4242"
    shutil.copytree(sample_path("small"), process / "model_48_1")
    shutil.copytree(sample_path("sync-all"), process / "model_49_1")
    with (process / "model_49_1" / "super_kernel.log").open("a") as log:
        log.write(handler_part(fault_log(SMALL, 2, [Stopped("AIC", 3, 2, 1)])))

    assert skviz("explain", process, "--choose", "48").out.startswith("✕ Crash or hang in #11")
    assert skviz("explain", process, "--choose", "49", "--json").json["faults"] == []
    verified = skviz("verify", process, "--choose", "48")
    assert (verified.status, "✕ Crash or hang in #11" in verified.out) == (0, True)


def test_a_session_holds_no_pid_or_address(skviz, tmp_path):
    (tmp_path / "plog.log").write_text(fault_log(SMALL, 2, [Stopped("AIV", 5, 2, 3, error=CRASH)]))
    skviz("export", "--sample", "small", "--log", tmp_path / "plog.log", "-o", tmp_path / "a.skviz")

    with zipfile.ZipFile(tmp_path / "a.skviz") as session:
        stored = session.read("dump.json").decode()
    assert "is out of range" in stored
    assert not [text for text in ("4242", "0x12", "plog") if text in stored]

import contextlib
import json
import random
import re
import shutil

import msgspec
import pytest

from skviz import SkvizError, pypto
from skviz.discovery import find_entries
from skviz.pypto.engine import ENGINE
from skviz.pypto.tasks.calls import count_calls
from skviz.samples import sample_path
from skviz.views.page import to_json
from skviz.views.pypto import VIEW
from tests.pypto.builder import Leaf, add_of_exp, document_of, read
from tests.pypto.runs import Run, add_program


@pytest.fixture
def folder(tmp_path):
    run = Run().task(0, 2, 100, 110, [1, 1]).task(1, 3, 115, 130)
    add_program(run.measured(tmp_path / "output_4242"))
    return tmp_path / "output_4242"


@pytest.mark.parametrize("name", ["", "program.json", "dyn_topo.txt", "tilefwk_L1_prof_data.json"])
def test_any_file_of_a_run_opens_all_of_it(skviz, folder, name):
    report = skviz("tasks", folder / name, "--json").json

    assert (report["unit"], report["span"], report["causes"]) == (
        "ticks",
        30,
        {"input": 1, "start": 1},
    )
    assert report["leaves"][0]["name"] == "demo_leaf0_4"


def test_a_named_program_finds_the_simulation_in_the_folder_below():
    folder = sample_path("attention")
    assert pypto.load(folder / "program.json") == pypto.load(folder)


def test_a_run_survives_an_archive_and_a_session(skviz, tmp_path):
    archive = shutil.make_archive(tmp_path / "run", "gztar", sample_path("attention"))
    skviz("export", archive, "-o", tmp_path / "run.skviz")
    assert pypto.load(tmp_path / "run.skviz") == pypto.load(sample_path("attention"))


def test_a_run_does_not_move_the_notes_on_its_program(folder):
    with_run = ENGINE.as_format_1(pypto.load(folder))
    (folder / "tilefwk_L1_prof_data.json").unlink()
    assert with_run == ENGINE.as_format_1(pypto.load(folder))


def test_times_alone_claim_no_reason(skviz, folder, tmp_path):
    alone = shutil.copy(folder / "tilefwk_L1_prof_data.json", tmp_path / "slow.json")

    printed = skviz("tasks", alone).out

    assert "no dependencies" in printed
    assert "critical path runs" not in printed


def test_the_newer_columns_are_found_by_the_header_in_a_windows_file(folder):
    before, graph = pypto.load(folder).run, folder / "dyn_topo.txt"
    text = (
        graph.read_text()
        .replace("psgId,", "psgId,wrapId,staticSuccCount,")
        .replace(",0,,", ",0,-1,2,")
    )
    graph.write_bytes(text.replace(",0,\n", ",0,-1,0\n").replace("\n", "\r\n").encode("utf-8-sig"))
    assert pypto.load(folder).run == before


def test_a_lost_task_is_counted_and_a_hub_is_not(skviz, tmp_path):
    Run().task(0, 2, 0, 9).task(1).hub(2).measured(tmp_path)

    assert skviz("tasks", tmp_path, "--json").json["missing"] == 1
    assert "1 task has no times" in skviz("tasks", tmp_path).out


def test_a_program_of_another_compilation_is_refused_by_name_but_its_leaves_open(skviz, folder):
    add_program(folder, leaf_hash="7")

    assert "dyn_topo.txt and program.json are from different" in skviz("tasks", folder).refusal
    assert skviz("tiles", folder).status == 0


def test_times_of_another_compilation_are_refused_by_name(skviz, folder):
    (folder / "dyn_topo.txt").write_text("\n".join(Run().task(0).lines))
    assert "prof_data.json has times for task 1 of batch 0" in skviz("tasks", folder).refusal


@pytest.mark.parametrize("name", ["dyn_topo.txt", "tilefwk_L1_prof_data.json"])
def test_a_file_that_is_cut_short_is_named_without_its_folder(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-40])

    program = pypto.load(folder.parent)

    assert b"4242" not in msgspec.json.encode(program)
    with pytest.raises(SkvizError, match=name):
        pypto.kernel_run(program)


def test_a_program_alone_says_which_files_have_the_times(skviz):
    assert "dyn_topo.txt" in skviz("tasks", "--sample", "softmax").refusal


def swimlane(*lanes):
    def task(number, lane, start):
        hint = "rootHash:1, callOpMagic:10001, leafHash:18000000000000000002"
        about = {"taskId": number, "seqNo": 0, "color": "gate", "event-hint": hint}
        return {"ph": "X", "tid": lane, "ts": start, "dur": 2.0, "args": about}

    names = enumerate(["AIV_25", "AIV_26", "Fake Core_0", *lanes])
    events = [
        {"ph": "M", "name": "thread_name", "tid": tid, "args": {"name": name}}
        for tid, name in names
    ]
    events += [task(0, 0, 1.0), task(1, 1, 4.0), task(2, 2, 0.0)]
    events += [
        {"ph": "s", "id": 9, "tid": 0, "ts": 2.9999},
        {"ph": "f", "id": 9, "tid": 1, "ts": 4.0},
    ]
    return json.dumps({"traceEvents": events})


@pytest.mark.parametrize(
    ("lanes", "unit", "gap"), [((), "nanoseconds", 1000), (("HUB_80",), "cycles", 1800)]
)
def test_a_swimlane_opens_alone_under_any_name(skviz, tmp_path, lanes, unit, gap):
    (tmp_path / "from li.json").write_text(swimlane(*lanes))

    report = skviz("tasks", tmp_path, "--json").json

    assert (report["unit"], report["tasks"], report["verdict"]) == (unit, 2, "not_replayed")
    assert report["critical_path"]["tasks"][1] == {
        "batch": 0,
        "task": 1,
        "cause": "input",
        "gap": gap,
    }
    assert (report["cores"][0]["core"], report["leaves"][0]["hash"]) == (24, "18000000000000000002")


def test_the_files_of_one_run_are_one_dump(tmp_path):
    Run().task(0, 2, 0, 9).simulated(tmp_path, total=12)
    (tmp_path / "CostModelSimulationOutput" / "merged_swimlane.json").write_text(swimlane("HUB_80"))

    (entry,) = find_entries(tmp_path)

    assert entry.read().run.total == 12


@pytest.mark.parametrize(("end", "total"), [([0, 7], 8), ([1, "rows"], None)])
def test_a_constant_loop_gives_all_calls_and_a_symbolic_one_those_of_an_iteration(end, total):
    entry, loop, root = Leaf("PROGRAM_ENTRY"), Leaf("loop"), Leaf("root")
    entry.json |= {"graphtype": 5, "functype": 0, "hash": "0"}
    loop.json |= {"graphtype": 0, "functype": 3, "hash": "1"}
    loop.json["dynamic"] = {"begin": [0, 0], "end": end, "step": [0, 2]}
    root.json |= {"graphtype": 2, "hash": "2"}
    for caller, callee in [(entry, "1"), (loop, "2"), (root, "42"), (root, "42")]:
        caller.op("CALL", calleehash=callee)

    assert count_calls(read(document_of(entry, loop, root, add_of_exp())))["42"] == (2, total)


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_run_is_shown_or_refused(tmp_path, seed):
    chance = random.Random(seed)
    folder = shutil.copytree(sample_path("attention"), tmp_path / "run")
    path = chance.choice([folder / "dyn_topo.txt", *sorted(folder.glob("Cost*/*"))])
    pieces = re.split(r"(\d+)", path.read_text())
    place = chance.randrange(1, len(pieces), 2)
    pieces[place] = chance.choice(["0", "1", "4", "-1", "", "x", str(2**70), pieces[place - 2]])
    path.write_text("".join(pieces))

    with contextlib.suppress(SkvizError):
        view = VIEW.run(VIEW.prepare(pypto.load(folder)), {"view": "kernel"})
        shown = [view.scene(), view.tabs()[0].plots(), view.timeline(), view.report()]
        assert to_json([*shown, *map(view.details, view.selections())])

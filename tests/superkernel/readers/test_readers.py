import contextlib
import gzip
import random
import re
import shutil

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skviz.errors import InputError, MissingSettingsError, SkvizError
from skviz.samples import sample_path
from skviz.superkernel import check_run, explain, load, replay
from skviz.superkernel.model.record import QueueOp
from skviz.superkernel.reports.split_json import split_json
from tests.superkernel.folders import GRAPH, copy_of_small, rewrite, write_folder
from tests.superkernel.graphs import one_stream, random_model

SMALL = load(sample_path("small"))
RESULT_LOGS = ["sk_scope_split.log", "sk_fusion_fail_reasons.log", "sk_fused_nodes.log"]


@pytest.fixture
def folder(tmp_path):
    return copy_of_small(tmp_path / "sk_meta" / "77" / "模型 [1]")


@pytest.mark.parametrize("seed", range(8))
def test_a_written_model_replays_as_the_sketch_does(tmp_path, seed):
    model = random_model(seed)
    sketched = replay(model)

    # The graph alone does not tell the later rule sets apart.
    written = replay(load(write_folder(model, tmp_path)), rules=sketched.rules.name)

    assert split_json(written) == split_json(sketched)


def test_the_logs_supply_schedule_mode_task_groups_and_cores():
    assert [node.id for node in SMALL.nodes if node.schedule_mode] == [6]
    assert [node.id for node in SMALL.nodes if node.dynamic] == [20]
    assert (SMALL.options.device, SMALL.stream_ids) == ((24, 48), (10, 11, 12))


def test_the_task_queues_are_kept_without_addresses():
    queues = next(each for each in SMALL.record.queues if each.scope_id == 4)

    assert queues.vector[:2] == ((QueueOp.KERNEL, 0), (QueueOp.BARRIER, 0))
    assert b"0x" not in msgspec.json.encode(SMALL)


def test_a_second_download_is_read_with_its_own_logs(folder):
    for file in sample_path("deadlock").iterdir():
        shutil.copy(file, folder / f"{file.stem} (1){file.suffix}")

    assert load(folder, choose="(1)") == load(sample_path("deadlock"))
    assert load(folder / GRAPH) == SMALL


def test_one_broken_rank_does_not_hide_the_others(folder):
    broken = copy_of_small(folder.parent.parent / "78" / "model")
    (broken / GRAPH).write_text("{")

    assert load(folder.parent.parent, choose="77") == SMALL
    with pytest.raises(InputError, match=f"78/model/{GRAPH}: .*cut short"):
        load(folder.parent.parent, choose="78")


def test_an_unknown_type_name_falls_back_on_the_tasks_other_fields(folder):
    rewrite(folder / GRAPH, '"nodeType": "KERNEL"', '"nodeType": "NEW"')
    rewrite(folder / GRAPH, '"kernelType": "AIV_ONLY"', '"kernelType": "NEW", "kernelTypeInt": 2')

    assert load(folder) == SMALL


def test_of_two_runs_in_the_logs_the_last_counts(folder):
    for log in folder.glob("sk_*.log"):
        earlier = sample_path("decoder") / f"{log.name}.gz"
        log.write_bytes(gzip.decompress(earlier.read_bytes()) + log.read_bytes())

    assert load(folder) == SMALL


def test_schedule_mode_in_the_json_means_the_newer_rules(tmp_path):
    model, stream = one_stream(rules="2026.09")
    stream.kernel(vector=1, schedule_mode=True)
    (write_folder(model, tmp_path) / "sk_node_detail.log").unlink()

    dump = load(tmp_path)

    assert (dump.options.rules, dump.nodes[0].schedule_mode) == ("2026.09", True)
    assert dump.assumptions == ("NO_TASK_GROUPS",)


@pytest.mark.parametrize("log", ["", "Get core nums: cube=24, vec=4"])
def test_core_counts_are_never_guessed(folder, log):
    (folder / "super_kernel.log").write_text(log)

    with pytest.raises(MissingSettingsError, match="--cube-cores and --vector-cores"):
        replay(load(folder))
    assert not replay(load(folder), cube_cores=24, vector_cores=48).is_what_if


@pytest.mark.parametrize("name", [GRAPH, "sk_node_detail.log"])
@pytest.mark.parametrize("keep", [0, 2000, -30])
def test_an_input_that_is_cut_short_is_refused(folder, name, keep):
    (folder / name).write_bytes((folder / name).read_bytes()[:keep])

    with pytest.raises(InputError, match=f"{name}: .*(cut short|empty)"):
        load(folder)


@pytest.mark.parametrize("runs", [1, 2])
@pytest.mark.parametrize("name", RESULT_LOGS)
def test_a_cut_log_is_never_a_silent_match_or_an_unexplained_mismatch(folder, name, runs):
    for other in set(RESULT_LOGS) - {name}:
        (folder / other).unlink()
    log = (folder / name).read_bytes()
    # The last two lines of the fail reasons say nothing that is compared.
    line_ends = [match.end() for match in re.finditer(b"\n", log)][:-2]

    for cut in line_ends + [end - 9 for end in line_ends[1:]]:
        (folder / name).write_bytes(log * (runs - 1) + log[:cut])
        verification = check_run(load(folder), {}).verification

        if difference := verification.first_difference:
            assert difference.phrase[0] == "differs.compiler_failed"  # "or it was cut short there"
        else:
            assert any(note[0].endswith("cut_short") for note in verification.notes)


def test_fused_nodes_that_stop_before_the_other_log_does_are_cut_short(folder):
    log = folder / "sk_fused_nodes.log"
    log.write_text(log.read_text().rpartition("  SK Function")[0])

    assert load(folder).record.cut_short == (log.name,)


@pytest.mark.parametrize("named", ["", "super_kernel.log"])
def test_a_folder_without_the_graph_quotes_the_compilers_error(folder, named):
    (folder / GRAPH).unlink()
    (folder / "super_kernel.log").write_text("[1:2] [ERROR] [a.cpp:1] [Add] Notify twice!\n")

    with pytest.raises(InputError, match=r"no sk_graph_origin\.json.*“Notify twice!”"):
        load(folder / named)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("sk_graph_updated.json", "the model after fusion"),
        ("sk_graph_updated (1).json", "the model after fusion"),
        ("sk_graph_before.json", "older"),
    ],
)
def test_the_compilers_other_graphs_are_refused_by_name(folder, name, message):
    (folder / GRAPH).rename(folder / name)

    with pytest.raises(InputError, match=message):
        load(folder / name)


@pytest.mark.parametrize("name", [*RESULT_LOGS, "super_kernel.log", "sk_task_queue.json"])
def test_naming_another_file_of_the_folder_says_what_to_open(folder, name):
    with pytest.raises(InputError, match=f"{name}: .*open its folder"):
        load(folder / name)


def test_a_renamed_graph_of_may_is_known_by_its_content(tmp_path):
    (tmp_path / "x.json").write_text('{"totalStreams": 0, "totalTasks": 0, "streams": []}')

    with pytest.raises(InputError, match=r"x\.json: .*older"):
        load(tmp_path)


def test_a_repeated_id_is_refused(folder):
    (folder / "sk_node_detail.log").unlink()
    rewrite(folder / GRAPH, '"nodeId": 5,', '"nodeId": 4,')

    with pytest.raises(InputError, match=f"{GRAPH}: node id 4 is used twice"):
        load(folder)


@given(seed=st.integers(0, 10**6))
def test_a_mutated_folder_gives_a_result_or_a_refusal(tmp_path_factory, seed):
    rng = random.Random(seed)
    folder = copy_of_small(tmp_path_factory.mktemp("mutated"))
    file = rng.choice(sorted(folder.iterdir()))
    content = bytearray(file.read_bytes())
    digits = [place for place, byte in enumerate(content) if chr(byte).isdigit()]
    for place in rng.sample(digits, 3):
        content[place] = rng.choice(b"0123456789")
    if rng.random() < 0.5:
        start = rng.randrange(len(content))
        content[start : start + rng.choice([1, 80, 10**6])] = rng.choice([b"", b"\xff", b"9" * 30])
    file.write_bytes(content)

    with contextlib.suppress(SkvizError):
        checked = check_run(load(folder), {})
        assert checked.launches.before >= len(explain(checked.run).unfused)
        assert all(scope.nodes for scope in checked.scopes)

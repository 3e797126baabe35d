import subprocess
import sys

import pytest

from skviz.inputs import limits
from skviz.superkernel.runs import checked_run
from tests.superkernel.folders import copy_of_small, mismatching


def test_the_table_lists_each_scope_under_the_verdict_and_the_launches(skviz):
    lines = skviz("split", "--sample", "small").out.splitlines()

    assert lines[1].startswith("✓ Matches the compiler's log")
    assert lines[lines.index("") - 1] == "20 → 11 launches: 7 super kernels + 4 kernels alone."
    assert "DEADLOCK_DETECTED" in lines[-4]


def test_json_has_the_dumps_ids(skviz):
    scope = skviz("split", "--sample", "small", "--json").json["scopes"][3]

    assert scope == {
        "nodes": [22, 23],
        "scope_names": ["decode"],
        "streams": [{"stream": 0, "head": 22, "tail": 23, "size": 2}],
        "break": {"reason": "DEADLOCK_DETECTED", "trigger_node": 24, "trigger_stream": 0},
        "post": {"status": "SUCCESS", "kept_nodes": [22, 23], "main_node": 22},
    }


def test_the_newer_rules_add_shapes(skviz):
    scope = skviz("split", "--sample", "sync-all", "--rules", "2026.09", "--json").json["scopes"][0]

    assert scope["launch"] == {"type": "AIV_ONLY", "blocks": 4}
    assert scope["break"]["mismatch"] == {"core": "vector", "expected": 4, "actual": 8}


def test_a_switch_can_be_turned_off_which_makes_a_what_if(skviz):
    out = skviz("split", "--sample", "decoder", "--no-task-breaker-bypass").out

    assert "◇ What-if, which the compiler has no record of: --no-task-breaker-bypass" in out


def test_several_models_need_a_choice(skviz, tmp_path):
    for name in ("model_48_1", "model_48_2"):
        copy_of_small(tmp_path / name)

    assert "model_48_1, model_48_2" in skviz("split", tmp_path).refusal
    assert skviz("split", tmp_path, "--choose", "48_2").status == 0


def test_an_edit_that_names_no_node_is_refused(skviz):
    assert "999 names no" in skviz("split", "--sample", "small", "--edit", "fusible:999").refusal


def test_it_starts_without_the_heavy_libraries():
    script = (
        "import sys; from skviz.cli import main; main(['split', '--sample', 'small', '--json']);"
        "sys.exit(bool({'dash', 'pandas', 'plotly', 'networkx'} & sys.modules.keys()))"
    )

    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize("command", ["split", "explain", "advise", "verify", "compare"])
def test_a_what_if_does_not_hide_a_mismatch(skviz, tmp_path, command):
    out = " ".join(skviz(command, mismatching(tmp_path), "--edit", "fusible:17").out.split())
    trusted = skviz(command, "--sample", "small", "--edit", "fusible:17").out

    assert "Even without these changes, the replay does not match" in out
    assert "11 for the compiler, 10 in the replay" in out
    assert "Even without" not in trusted


def test_a_what_if_of_a_dump_without_a_record_is_replayed_once(skviz, monkeypatch):
    replay, calls = checked_run.replay_dump, []

    def counted(*arguments, **keywords):
        calls.append(arguments)
        return replay(*arguments, **keywords)

    monkeypatch.setattr(checked_run, "replay_dump", counted)

    report = skviz("split", "--sample", "deadlock", "--per-op", "--json").json

    assert (report["verdict_as_dumped"], len(calls)) == ("no_record", 1)


def test_the_first_line_has_the_options_that_are_on(skviz):
    assert "task_breaker_bypass 1." in skviz("split", "--sample", "decoder").out


def test_a_session_is_held_to_the_node_limit(skviz, tmp_path, monkeypatch):
    session = tmp_path / "run.skviz"
    skviz("export", "--sample", "small", "-o", session)
    monkeypatch.setattr(limits, "NODES", 43)

    assert "more than 43 nodes" in skviz("split", session).refusal

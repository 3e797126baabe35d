import json
import re

import pytest

from skviz.samples import sample_path
from skviz.sessions.format import digest
from skviz.superkernel import Model, Reason, Verdict, check_run, load, replay, verify
from skviz.superkernel.format_1 import as_format_1
from skviz.superkernel.model.revision import Mark, detect
from tests.superkernel.folders import (
    GRAPH,
    copy_of_small,
    log_results,
    mismatching,
    rewrite,
    write_folder,
)
from tests.superkernel.graphs import reset_events

SPLIT, FUSED = "sk_scope_split.log", "sk_fused_nodes.log"
KERNELS, KEY, OPTION = Mark.KERNELS, Mark.SCHEDULE_MODE_KEY, Mark.SIMT_OPTION


@pytest.mark.parametrize(
    ("marks", "rules", "second_try"),
    [
        ({KERNELS, Mark.NODE_COUNT, Mark.PARENT_SCOPE}, "2026.07", None),
        ({KERNELS, OPTION, Mark.CORE_RISE}, "2026.07", None),
        ({KERNELS, OPTION, Mark.BATCH_MODE}, "2026.08", "2026.09"),
        ({KERNELS, KEY, Mark.NODE_COUNT, Mark.BATCH_MODE}, "2026.09", "2026.08"),
        ({KERNELS, KEY, Mark.NODE_COUNT}, "2026.08", "2026.09"),
        ({KERNELS, KEY, Mark.PARENT_SCOPE}, "2026.08", "2026.09"),
        ({KERNELS, KEY, Mark.SHAPE_BEFORE}, "2026.09", "2026.08"),
        ({OPTION}, "2026.09", "2026.08"),
    ],
)
def test_the_formats_choose_the_rules(marks, rules, second_try):
    assert detect(marks)[:2] == (rules, second_try)


def siblings(rules):
    """Two super kernels that wait for one event, and that only 2026.09 cuts."""
    model = Model(rules=rules)
    source, *waiters = model.stream(), model.stream(), model.stream()
    event = model.event()
    source.notify(event)
    for name, stream in zip("ab", waiters, strict=True):
        with stream.region(name):
            stream.kernel(cube=16)
            stream.wait(event)
            stream.kernel(cube=16)
    return reset_events(model)


@pytest.mark.parametrize(("rules", "with_shapes"), [("2026.08", True), ("2026.09", False)])
def test_a_record_that_contradicts_the_first_rules_gets_a_second_try(tmp_path, rules, with_shapes):
    model = siblings(rules)
    log_results(replay(model), write_folder(model, tmp_path), with_shapes=with_shapes)
    dump = load(tmp_path)
    what_if = replay(dump, heap="custom")

    checked = check_run(dump, {})

    assert dump.options.rules != rules == checked.run.rules.name == what_if.rules.name
    assert checked.verification.verdict is Verdict.MATCH
    assert ("note.second_try", dump.options.rules, rules) in checked.verification.notes
    assert verify(dump, rules=rules).verdict is Verdict.MATCH
    assert replay(dump, rules=dump.options.rules).is_what_if


def test_the_graph_alone_is_a_guess_only_where_the_rules_matter(tmp_path):
    plain = Model(rules="2026.09")
    plain.stream().kernel(vector=1)
    dump = load(write_folder(siblings("2026.09"), tmp_path / "siblings"))

    assert replay(dump).assumptions == ["RULES_GUESSED"]
    assert replay(dump, rules="2026.09").assumptions == []
    assert replay(load(write_folder(plain, tmp_path / "plain"))).assumptions == []


@pytest.mark.parametrize(
    ("key", "reason"),
    [({}, Reason.SIMT_OP_UNSUPPORT), ({"hasDynUbufSize": False}, Reason.KERNEL_ATTR_GET_FAILED)],
)
def test_an_absent_buffer_size_key_is_not_a_false_one(tmp_path, key, reason):
    model = Model()
    model.stream().kernel(vector=1)
    file = write_folder(model, tmp_path) / GRAPH
    graph = json.loads(file.read_text())
    graph["streams"][0]["nodes"][0]["taskInfo"][0]["kernelParams"].update(isSimtOp=True, **key)
    file.write_text(json.dumps(graph))

    assert replay(load(tmp_path)).standings[0].reason is reason
    assert as_format_1(load(tmp_path)).nodes[0].simt_sizes_missing


def test_cann_9_1_tells_a_drop_from_a_rise_by_the_kernels_that_it_blames(tmp_path):
    for log in copy_of_small(tmp_path).glob("*.log"):
        log.write_text(re.sub("ScheMode core (drop|rise)", "SyncAll op causes", log.read_text()))
    assert verify(load(tmp_path)).verdict is Verdict.MATCH

    (tmp_path / "sk_node_detail.log").unlink()
    reasons = [scope.reason for scope in check_run(load(tmp_path), {}).scopes]
    assert reasons[:2] == ["SCHEMODE_CORE_DROP", "SCHEMODE_CORE_RISE"]


@pytest.fixture
def unknown(tmp_path):
    """Its record has 11 launches, and its replay 10."""
    rewrite(mismatching(tmp_path / "dump") / SPLIT, "DeadlockRefinePass", "ParallelPass")
    return tmp_path / "dump"


@pytest.mark.parametrize("command", ["split", "verify", "explain", "advise"])
def test_an_unknown_revision_heads_every_report(skviz, unknown, command):
    text = " ".join(skviz(command, unknown).out.split())
    report = skviz(command, unknown, "--json").json

    assert "Unknown compiler revision" in text
    assert "ParallelPass" in text
    assert "20 → 11 launches" in text
    assert "Differs from" not in text
    assert report["verdict"] == "unknown_revision"
    assert report["unknown_revision"] == {"passes": ["ParallelPass"], "options": []}


def test_an_unknown_revisions_scopes_are_the_recorded_ones(skviz, unknown):
    report = skviz("split", unknown, "--json").json
    recorded = skviz("split", "--sample", "small", "--json").json["scopes"]

    assert [each["nodes"] for each in report["scopes"]] == [each["nodes"] for each in recorded]
    assert [each["break"] for each in report["scopes"]] == [each["break"] for each in recorded]
    assert len(report["replay"]["scopes"]) != len(recorded)


def test_an_unknown_pass_is_not_counted_as_compared(unknown):
    assert verify(load(unknown)).checks[0][:2] == ("passes", 2)


def test_a_what_if_on_an_unknown_revision_says_so(skviz, unknown):
    arguments = ("split", unknown, "--heap", "custom")

    assert "Unknown compiler revision" in skviz(*arguments).out
    assert skviz(*arguments, "--json").json["verdict_as_dumped"] == "unknown_revision"
    assert "OTHER_RULES" in replay(load(unknown), heap="custom").assumptions


@pytest.mark.parametrize("suffix", ["md", "skviz"])
def test_exports_keep_an_unknown_revision(skviz, unknown, tmp_path, suffix):
    file = tmp_path / f"run.{suffix}"
    skviz("export", unknown, "-o", file)

    text = file.read_text() if suffix == "md" else skviz("split", file).out
    assert "Unknown compiler revision" in text


@pytest.mark.parametrize(("value", "verdict"), [("true", "unknown_revision"), ("0", "match")])
def test_recommended_scopes_have_no_rules(tmp_path, value, verdict):
    file = copy_of_small(tmp_path) / GRAPH
    graph = json.loads(file.read_text())
    graph["options"]["opt_extend_option"] = {"value": {"recommended_fusion_scopes": [value]}}
    file.write_text(json.dumps(graph))

    assert verify(load(tmp_path)).verdict == verdict


def test_notes_are_filed_under_the_digest_that_the_release_made():
    assert digest(as_format_1(load(sample_path("small")))) == (
        "e9abbec0d55fbd1fc8ad0dfbc43d31af636cf5bfd372050a9f87387e122b3b07"
    )


def test_a_reduced_model_still_rests_on_other_rules(skviz, unknown, tmp_path):
    skviz("reduce", unknown, "--scope", 5, "-o", tmp_path / "part.skviz")

    assert "OTHER_RULES" in replay(load(tmp_path / "part.skviz")).assumptions

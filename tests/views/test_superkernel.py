import gc
import html
import random
import re
import weakref

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from skviz.samples import sample_path
from skviz.superkernel import Model, load
from skviz.superkernel.compiler.postprocess import with_waits_delayed
from skviz.superkernel.model.compiler_options import Heap
from skviz.superkernel.model.record import QueueOp
from skviz.views.page import to_json
from skviz.views.superkernel import VIEW
from skviz.views.superkernel.queues import draw
from tests.superkernel.folders import mismatching
from tests.superkernel.graphs import models, one_stream


def run_of(subject, **given_settings):
    dump = subject.dump() if isinstance(subject, Model) else load(subject)
    return VIEW.run(VIEW.prepare(dump), given_settings)


def sample(name, **given_settings):
    return run_of(sample_path(name), **given_settings)


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", str(markup))).split())


def tab(run, key):
    return next(each for each in run.tabs() if each.key == key)


def page(run, selection):
    return text_of(run.details(selection).html)


def seen_at_the_end(scene):
    last = scene.first_step + len(scene.steps) - 1

    def holding(spans):
        return [span for span in spans if span.start <= last < span.stop]

    bands = [
        (replace(band, low=0, high=0), scene.members[band.low : band.high])
        for band in holding(scene.bands)
    ]
    boards = [replace(board, rows=holding(board.rows)) for board in scene.boards]
    looks = {
        (mark.index + more, mark.look)
        for mark in holding(scene.marks)
        for more in range(mark.count)
    }
    return last, scene.steps[-1], scene.phases, scene.boxes, bands, boards, looks


@given(models)
@settings(max_examples=40)
def test_the_ending_shows_what_the_whole_scene_ends_with(model):
    run = run_of(model)

    assert len(run.ending().steps) == 1
    assert seen_at_the_end(run.ending()) == seen_at_the_end(run.scene())


@given(models)
@settings(max_examples=20)
def test_the_steps_are_those_of_the_result_even_if_a_heap_never_picks_alike(model):
    chance = random.Random(0)
    run = VIEW.run(VIEW.prepare(model.dump()), {"heap": lambda node, last: chance.random()})

    assert seen_at_the_end(run.ending()) == seen_at_the_end(run.scene())
    assert run.context.traced is run.run


def test_the_ending_of_a_mismatch_shows_the_record(tmp_path):
    run = run_of(mismatching(tmp_path))

    assert run.ending().steps[-1].phrase[0] == "step.record"
    assert seen_at_the_end(run.ending()) == seen_at_the_end(run.scene())


def test_findings_are_ranked_by_what_their_remedies_save():
    run = sample("decoder")
    run.settle()

    panel = text_of(tab(run, "findings").panel(""))

    assert run.opening().selection == "finding:top"
    assert re.findall(r"−(\d+)launch", panel)[:3] == ["9", "7", "2"]
    assert "Neighbouring regions have different names" in page(run, "finding:top")
    assert "data-refresh" not in tab(run, "findings").panel("")


def test_findings_show_before_any_replay_and_the_replays_can_be_resumed():
    run = sample("small")
    run.act("cancel")

    panel = text_of(tab(run, "findings").panel(""))

    assert "MoeGatingTopK has no SuperKernel entry point" in panel
    assert "Stopped after 0 replays" in panel
    run.act("resume")
    assert "data-refresh" in tab(run, "findings").panel("")
    run.settle()
    assert "Ranked by" in tab(run, "findings").panel("")


def test_a_deadlock_shows_its_witness_and_the_sum_of_cores():
    details = sample("deadlock").details("scope:0")

    assert list(details.spotlight.nodes) == [8, 4, 2, 1, 0]
    assert "12 held + 20 for other work, of 24" in text_of(details.html)
    assert "8 over" in text_of(details.html)


def test_a_fused_scope_shows_its_record_its_main_node_and_its_lineage():
    text = page(sample("small"), "scope:2")

    assert "scopeId7" in text
    assert "sk_7_decode_start_QuantBatchMatmulV3_end_AddRmsNorm" in text
    assert "Main node#8 QuantBatchMatmulV3" in text
    assert "it is what follows a SCHEMODE_CORE_RISE cut at #8" in text


def test_a_failed_scope_shows_the_run_that_was_too_short():
    model = Model()
    for stream in (model.stream(), model.stream()):
        stream.task()
        stream.kernel(vector=1)
        stream.task()

    assert "✕ needs 3" in page(run_of(model), "scope:0")


def test_a_failed_compilation_says_why_and_counts_nothing():
    run = sample("small", cube_cores=20)

    assert "The compilation fails" in text_of(run.answer())
    assert "#5 MatMulV2 needs 24 cube cores" in page(run, "verdict")
    assert tab(run, "regions").table().frame["launches"].isna().all()


def test_a_what_if_is_set_against_the_dump_and_each_edit_adds_to_the_others():
    run = sample("small", edit=("blocks:20=12",))

    assert "What-if: --edit blocks:20=12 · was 11" in text_of(run.answer())
    assert "Launches: 11 → 10" in page(run, "verdict")
    assert 'data-add="{"edit": ["fusible:17"]}"' in html.unescape(run.details("node:17").html)


def test_the_regions_table_lists_the_scopes_that_each_became():
    table = tab(sample("small"), "regions").table().frame

    assert table[["region", "launches", "scopes"]].to_numpy().tolist() == [
        ["decode", 10, "S0, S1, S2, S3, S4, S5, S6"],
        ["(unnamed)", 1, ""],
    ]


def test_on_a_mismatch_tables_and_details_are_of_the_record(tmp_path):
    run = run_of(mismatching(tmp_path))

    table = tab(run, "scopes").table().frame

    assert list(table["scope_id"]) == [4, 6, 7, 8, 9, 2, 3]
    assert list(table["log"])[::6] == ["≠ differs", "✓ same"]
    assert "Only the compiler's record has this scope" in page(run, "scope:0")
    assert "are the replay's, which differs" in text_of(tab(run, "findings").panel(""))


def test_on_a_mismatch_a_node_s_record_and_replay_are_told_apart(tmp_path):
    run = run_of(mismatching(tmp_path))

    nodes = tab(run, "nodes").table().frame.set_index("id")

    assert nodes.loc[22, ["scope", "recorded_reason"]].tolist() == [3, ""]
    assert nodes.loc[22, "reason"] == "SCOPE_FUSE_PART"
    assert nodes.loc[20, "recorded_reason"] == "DYNAMIC_TASK_UNSUPPORT"
    assert "Recordedunfusible DYNAMIC_TASK_UNSUPPORT" in page(run, "node:20")
    assert tab(run, "scopes").table().headings["why"] == "Why, in the replay"


def test_a_what_if_keeps_a_mismatch_in_sight(tmp_path):
    run = run_of(mismatching(tmp_path), edit=("fusible:17",))
    run.settle()

    assert "the replay had 10" in text_of(run.answer())
    assert "Even without it, the replay differs" in text_of(run.answer())
    assert "even without your changes" in text_of(tab(run, "findings").panel(""))
    assert "11 for the compiler, 10 in the replay" in page(run, "verdict")
    assert all("does not match" in page(run, each) for each in ("plan", "finding:top"))
    assert any("does not match" in point for point in run.report()[0].points)


def test_the_report_has_the_options_and_says_whose_findings_they_are(tmp_path):
    run = run_of(mismatching(tmp_path))
    run.settle()

    result, findings, advice, *_ = run.report()

    assert "rules 2026.07, id heap, 24 cube and 48 vector cores" in result.points[0]
    assert "the replay, which has 20 → 10 launches" in findings.points[0]
    assert findings.points[0] in advice.points


def test_the_basis_says_what_a_result_rests_on(tmp_path):
    folder = mismatching(tmp_path)

    assert sample("small").basis() == "replayed; matches the compiler's log"
    assert sample("deadlock").basis() == "replayed; no log to check"
    assert sample("small", heap="custom").basis() == "what-if: --heap custom"
    assert run_of(folder).basis() == "recorded; the replay differs; rests on an assumption"
    assert "without it the replay differs" in run_of(folder, heap="custom").basis()


@pytest.mark.parametrize("name", ["small", "decoder"])
def test_task_queues_name_the_right_nodes_and_each_signal_precedes_its_wait(name):
    run = sample(name)
    graph = run.run.graph
    recorded = {queues.scope_id: queues for queues in run.checked.record.queues}

    for scope in run.checked.scopes:
        tasks = scope.replayed.post.kept
        if run.run.options.heap is Heap.CUSTOM:
            tasks = with_waits_delayed(graph, tasks)
        items, arrows = draw(graph, recorded[scope.scope_id], tasks)

        assert {item.node for item in items} - {None} == set(tasks)
        for item in (item for item in items if item.node is not None):
            assert item.entry.value == graph.nodes[item.node].type.value.lower()
        assert len(arrows) == sum(item.entry is QueueOp.AWAIT for item in items)
        assert all(signal.x < wait.x and signal.lane != wait.lane for signal, wait in arrows)


def test_names_from_a_dump_are_never_markup():
    model, stream = one_stream()
    for name in ("<img>a", "<img>b"):
        with stream.region(name):
            stream.kernel("<img>|{0}", vector=1)
            stream.kernel("<img>", vector=1, has_entry=False)
    run = run_of(model)
    run.settle()

    pages = [run.details(selection).html for selection in run.selections()]

    assert not any("<img" in each for each in [*pages, tab(run, "findings").panel("")])


def test_the_report_has_the_findings_the_advice_and_the_plan():
    run = sample("decoder")
    run.settle()

    sections = run.report()

    assert [each.title for each in sections[:3]] == ["Result", "Findings", "Advice"]
    assert sections[3].title == "Plan for today: Give all named regions one name"
    assert 'super_kernel_scope_begin("fused")' in sections[3].snippet


@settings(max_examples=15)
@given(models)
def test_every_panel_of_any_model_renders_and_links_to_pages_that_exist(model):
    run = run_of(model)
    run.settle()

    pages = [run.answer(), *(each.panel("") for each in run.tabs() if each.panel)]
    pages += [run.details(selection).html for selection in run.selections()]

    linked = {found for each in pages for found in re.findall(r'data-select="([^"]*)"', each)}
    assert linked <= set(run.selections())
    assert all(len(each.table().frame) == each.count for each in run.tabs() if each.table)
    assert to_json(run.scene())


def test_a_run_that_was_shown_is_freed_without_the_collector():
    view = VIEW.run(VIEW.prepare(load(sample_path("small"))), {"heap": "custom"})
    gc.disable()
    try:
        view.settle()
        view.scene(), view.answer(), view.tabs()[0].panel("")
        for selection in view.selections():
            view.details(selection)
        run = weakref.ref(view.run)

        del view

        assert run() is None
    finally:
        gc.enable()

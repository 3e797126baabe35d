import html
import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skviz.discovery import find_entry
from skviz.errors import UsageError
from skviz.ge.model.dump import Recorded
from skviz.ge.model.options import every_setting
from skviz.samples import sample_path
from skviz.text.phrases import Words
from skviz.views.ge import VIEW
from skviz.views.scene import NO_NODE, Stop
from tests.ge.builder import CYCLE, TWO_BRANCHES, dump, op, op_lists
from tests.ge.test_cases import CASES

SETTINGS = st.sampled_from([setting.as_settings() for setting in every_setting({})])


def run_of(subject, **settings):
    return VIEW.run(VIEW.prepare(subject), settings)


def say(scene, phrase):
    return Words(scene.words, lambda node: scene.boxes[node].name).text(phrase)


def rows_at(board, step):
    rows = [row for row in board.rows if row.start <= step < row.stop]
    return sorted(rows, key=lambda row: row.order)


def plot_of(run):
    (plot,) = run.tabs()[0].plots()
    return plot


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", str(markup))).split())


def test_it_opens_at_the_peak_of_the_recorded_mode():
    run = run_of(dump(*TWO_BRANCHES, recorded=Recorded(sorting_mode=0)))
    scene = run.scene()
    step = scene.steps[run.opening().step]
    assert "c runs at the peak, 299.0 kB" in say(scene, step.phrase)
    assert step.stops & Stop.BREAK
    assert "bfs recorded" in text_of(run.tabs()[0].panel(""))


def test_a_step_says_why_its_node_is_next_and_what_it_releases():
    scene = run_of(dump(*TWO_BRANCHES), mode="dfs").scene()
    assert say(scene, scene.steps[1].phrase) == (
        "Op|a is next|Step 0 gave it its last missing input, and dfs takes the node released last."
        " It makes c ready. Its 262.1 kB stay live until c at step 2."
    )


def test_a_backward_step_names_the_producer_that_it_beat():
    scene = run_of(dump(*TWO_BRANCHES), mode="rdfs").scene()
    assert "before mul, as rdfs visits the smaller output first" in say(
        scene, scene.steps[2].phrase
    )


def test_the_delay_pass_is_a_phase_and_the_final_order_follows_it():
    scene = run_of(dump(*TWO_BRANCHES), mode="rdfs").scene()
    _, delay, final = scene.phases
    assert say(scene, scene.steps[delay.start].phrase).startswith(
        "Delay pass|b moves to just before mul"
    )
    names = [scene.boxes[step.node].name for step in scene.steps[final.start : -1]]
    assert " ".join(names) == "x a c w cast b mul add out"


def test_a_constant_is_folded_into_its_consumer():
    boxes = {
        box.name: box for box in run_of(dump(op("w", kind="Const"), op("cast", "w"))).scene().boxes
    }
    assert (boxes["w"].host, boxes["cast"].caption) == (1, "+1 const")


def test_no_node_moves_between_settings():
    scenes = [run_of(dump(*TWO_BRANCHES), mode=mode).scene() for mode in ("bfs", "rdfs")]
    first, second = ([(box.x, box.y) for box in scene.boxes] for scene in scenes)
    assert first == second


def test_a_focus_draws_only_ancestors_and_descendants():
    run = run_of(dump(*TWO_BRANCHES), focus="a")
    drawn = [box.name for box in run.scene().boxes if box.host == NO_NODE]
    assert drawn == ["x", "a", "c", "add", "out", "Out of focus"]
    assert all(run.details(selection) for selection in run.selections())
    with pytest.raises(UsageError, match="no node 'ghost'"):
        run_of(dump(*TWO_BRANCHES), focus="ghost")


@pytest.mark.parametrize(("mode", "arrows"), [("dfs", {(1, 2), (2, 1)}), ("stable-rdfs", {(1, 2)})])
def test_a_cycle_or_an_invalid_order_opens_on_its_edges(mode, arrows):
    run = run_of(dump(*CYCLE), mode=mode)
    scene = run.scene()
    marked = [scene.edges[mark.index] for mark in scene.edge_marks if mark.look == "problem"]
    assert set(scene.steps[run.opening().step].spotlight.path) == arrows
    assert {(edge.source, edge.target) for edge in marked} == arrows


def test_a_point_of_another_curve_leads_to_that_settings_step():
    subject = dump(*TWO_BRANCHES)
    lines = plot_of(run_of(subject, mode="bfs")).figure["data"]
    line = next(line for line in lines if line.get("name") == "dfs + priority")
    settings = {name: value for name, value in line["meta"]["set"].items() if value}
    live = rows_at(run_of(subject, **settings).scene().boards[1], line["customdata"][6])
    assert [row.phrase[-1] // 1024 for row in live] == [256, 16, 4]
    assert line["y"][6] == 282.624


def test_a_long_curve_keeps_only_its_crests():
    ops = [op(f"n{index}", size=900 if index == 1234 else 1) for index in range(3000)]
    plot = plot_of(run_of(dump(*ops)))
    line = next(line for line in plot.figure["data"] if not line["meta"].get("set"))
    assert (len(line["x"]), max(zip(line["y"], line["x"], strict=True))) == (300, (1024, 1234))
    assert plot.hint.endswith("the highest of every 10")


def test_a_fault_in_another_graph_shows_in_the_answer():
    assert "✕ 1 other graph has no valid order" in run_of(dump(op("a"), body=CYCLE)).answer()
    assert "✕" not in run_of(dump(op("a"), body=TWO_BRANCHES)).answer()


def test_a_long_name_is_shortened_but_can_be_found_whole():
    name = "model/layers.11/self_attn/q_proj/MatMul"
    (box,) = run_of(dump(op(name))).scene().boxes
    assert (box.key, box.name) == (name, "model/layers.11/se…oj/MatMul")
    assert name in box.search


def test_without_sizes_no_curve_and_no_peak_is_shown():
    run = run_of(dump(op("a", sizes=[-1, -1]), op("b", "a")))
    scene = run.scene()

    assert "No best sort: 2 sizes are unknown" in text_of(run.answer())
    assert plot_of(run).figure["data"] == []
    assert "512 B" not in text_of(run.tabs()[0].panel("")) + say(scene, scene.steps[-1].phrase)


def test_the_form_asks_once_for_each_named_dimension():
    model = find_entry(CASES / "dynamic_batch.onnx").read()
    panel = html.unescape(run_of(model, input_shape="x:4,1024").tabs()[0].panel(""))

    assert '"input_shape": "x:{d0},1024"' in panel
    assert re.findall(r'<input name="(\w+)" value="(\w*)"', panel) == [("d0", "4")]


def test_a_compiled_graph_opens_on_its_placement_whose_blocks_lead_to_their_nodes():
    run = run_of(find_entry(sample_path("built")).read())
    placement, memory, *_ = run.tabs()
    (plot,) = placement.plots()
    norm = run.graph.node("norm")

    assert text_of(run.answer()).startswith("GE allocated 6.7 MB")
    assert {"node": norm} in plot.figure["data"][0]["customdata"]
    spans = [(patch.x0, patch.x1) for patch in plot.patches if patch.node == norm]
    assert spans == [(0.5, 2.5), (1.5, 6.5)]
    assert "The recorded order 5.2 MB" in text_of(memory.panel(""))


def test_shortened_names_stay_distinct():
    names = [f"gpu_0/res{n}_0_branch2a_batch_norm_running_variance" for n in range(30)]
    names += [f"a_very_long_common_beginning_{n}_and_a_common_end" for n in range(30)]
    boxes = run_of(dump(*map(op, names))).scene().boxes

    assert len({box.name for box in boxes}) == len(names)
    assert [box.full_name or box.name for box in boxes] == names


def test_a_search_finds_the_other_graphs():
    (found,) = run_of(dump(op("a"), body=[op("inner")])).scene().findable

    assert (found.label, found.link["set"]["graph"]) == ("body", "body")


def test_a_node_links_to_its_place_in_every_setting():
    page = run_of(dump(*TWO_BRANCHES), mode="dfs").details("node:cast").html
    assert "stable-rdfs 2 6" in text_of(page)
    assert str(page).count("data-step") == 8


def test_a_caller_and_its_subgraph_link_to_each_other():
    subject = dump(op("if", subgraphs=("body",)), body=[op("inner")])
    assert '"graph": "body"' in html.unescape(run_of(subject).details("node:if").html)
    assert 'data-select="node:if"' in run_of(subject, graph="body").answer()
    (graphs,) = (tab.table() for tab in run_of(subject).tabs() if tab.key == "graphs")
    assert graphs.frame["caller"].tolist() == ["", "if"]


def test_names_stay_text():
    run = run_of(dump(op("<b>", kind="<i>"), op("user", "<b>")), focus="<b>")
    pages = [run.answer(), *(run.details(each).html for each in run.selections())]
    assert not re.search(r"<i>|<b>(?![A-Z])", "".join(pages))


def test_the_report_names_the_option_to_pass():
    result, peaks = run_of(find_entry(sample_path("branchy")).read()).report()
    assert "--topo_sorting_mode=2" in result.snippet
    assert len(peaks.points) == 8


def test_an_empty_graph_has_one_step():
    run = run_of(dump())
    assert [step.phrase for step in run.scene().steps] == [("empty",)]
    assert plot_of(run).figure["data"] == []


@given(op_lists(cycles=True), SETTINGS)
def test_the_frontier_board_is_in_the_order_that_the_engine_keeps(ops, settings):
    run = run_of(dump(*ops), **settings)
    board = run.scene().boards[0]
    for step in range(len(run.sort.pop_order)):
        frontier = run.sort.trace.state_at(step)["frontier"]
        assert [row.node for row in rows_at(board, step)] == sorted(frontier, key=frontier.get)
    assert all(len(row.order) == len(board.criteria) for row in board.rows)


@given(op_lists(cycles=True), SETTINGS)
def test_every_part_of_any_run_can_be_shown(ops, settings):
    run = run_of(dump(*ops), **settings)
    scene = run.scene()
    assert all(say(scene, step.phrase).count("|") == 2 for step in scene.steps)
    assert all(say(scene, row.phrase) for board in scene.boards for row in board.rows)
    assert all(run.details(selection).html for selection in run.selections())
    assert all(tab.panel("") for tab in run.tabs() if tab.panel)
    assert len(run.timeline().slices) == len(run.sort.pop_order)
    assert all(len(cursor.x) == len(scene.steps) for cursor in plot_of(run).cursors)
    assert msgspec.json.encode([scene, plot_of(run), run.result(), run.report(), run.controls()])


def test_the_answer_is_marked_as_an_estimate_and_a_failure_as_a_fault():
    assert "≈ estimate" in text_of(run_of(dump(*TWO_BRANCHES)).answer())
    assert "✕ this sort fails" in text_of(run_of(dump(*CYCLE)).answer())


def test_the_report_and_an_exported_page_name_the_setting_and_the_other_graphs():
    run = run_of(dump(op("a"), body=CYCLE), mode="bfs", graph="body")
    result, _peaks, graphs, caveats = run.report()

    assert "Basis: replayed bfs; memory is an estimate." in result.points
    assert graphs.points[1] == "body: fails"
    assert caveats.points[0].startswith("With bfs: ")
    assert "Steps through bfs in body · 1 other graph" in text_of(run.answer())
    assert "body fails" in text_of(run.details("graphs").html)


def test_no_option_is_offered_that_would_gain_nothing():
    branchy = find_entry(sample_path("branchy")).read()
    already_best = msgspec.structs.replace(branchy, recorded=Recorded(sorting_mode=2))
    for subject in (dump(op("a", size=4)), already_best):
        run = run_of(subject)
        assert "topo_sorting_mode" not in run.tabs()[0].panel("") + run.report()[0].snippet


def test_a_small_graph_has_ticks_only_at_whole_positions():
    assert plot_of(run_of(dump(op("a"), op("b", "a")))).figure["layout"]["xaxis"]["dtick"] == 1

import contextlib
import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skviz import SkvizError
from skviz.pypto import load, schedule
from skviz.pypto.reports.wording import SENTENCES
from skviz.samples import sample_path
from skviz.text.phrases import Words
from skviz.views.pypto import VIEW
from skviz.views.scene import Stop
from skviz.views.tables import LINK_COLUMN
from tests.pypto.builder import Leaf, add_of_exp, document_of, overfull, read, unknown_opcode
from tests.pypto.strategies import damaged, leaves


def run_of(*leaves, **settings):
    return VIEW.run(VIEW.prepare(read(document_of(*leaves))), settings)


def sample(name, **settings):
    return VIEW.run(VIEW.prepare(load(sample_path(name))), settings)


def text(html):
    return " ".join(re.sub(r"<[^>]+>", "", str(html)).split())


def sentences(scene):
    words = Words(SENTENCES, lambda node: scene.boxes[node].name)
    return [words.text(step.phrase) for step in scene.steps]


def tab(run, key):
    return next(tab for tab in run.tabs() if tab.key == key)


def index_of(scene, key):
    return [box.key for box in scene.boxes].index(key)


def show_everything(run):
    """All that the app or an export can ask of a run."""
    scene = run.scene()
    shown = [scene, sentences(scene), str(run.answer()), run.size(), run.result(), run.report()]
    shown += [run.timeline(), [str(run.details(s).html) for s in run.selections()]]
    for page in run.tabs():
        shown += [page.plots and page.plots(), page.panel and str(page.panel(""))]
        shown.append(page.table and page.table().frame.to_csv())
    assert run.controls()
    return msgspec.json.encode(shown, enc_hook=str).decode()


def test_the_slowest_leaf_opens_with_its_bottleneck_and_its_fit():
    assert text(sample("matmul").answer()).startswith(
        "MTE2 is the bottleneck load ops keep MTE2 busy for 91% of 14,631 estimated cycles "
        "✓ This leaf fits · L0A is full"
    )


def test_the_table_of_leaves_is_slowest_first_and_each_row_opens_its_leaf():
    run = run_of(unknown_opcode("odd"), add_of_exp("quick"), overfull("slow"))
    table = tab(run, "leaves").table().frame

    assert list(table["leaf"]) == ["slow", "quick", "odd"]
    assert table["fullest"][0] == "UB reaches 288 of 192 KiB"
    assert table["problem"][0] == "does not fit"
    assert "ERF" in table["problem"][2]
    assert table[LINK_COLUMN][1]["set"] == {"function": "quick"}


def test_a_what_if_stays_on_the_same_leaf():
    slow = Leaf("slow")
    for _ in range(9):
        slow.store(slow.load())
    run = run_of(overfull("deadlocks"), slow, back_pressure=True)

    assert run.controls()[0].value == "slow"
    assert "1 other leaf deadlocks" in text(run.answer())


def test_a_leaf_that_cannot_be_scheduled_shows_its_cause_and_keeps_its_names():
    run = run_of(unknown_opcode("odd"), add_of_exp(), function="odd")
    assert "does not know the opcode ERF" in text(run.answer())
    assert [page.key for page in run.tabs()] == ["leaves", "memory", "symbols", "steps"]
    assert "10002" in text(run.details("name:ubTensor_0").html)


def test_program_order_is_the_default_and_both_orders_are_plotted():
    run = run_of(add_of_exp())
    timeline = tab(run, "timeline").plots()[0]
    headings = [note["text"] for note in timeline.figure["layout"]["annotations"]]

    assert [phase.label for phase in run.scene().phases] == ["Program order", "Simulation"]
    assert headings[:2] == ["<b>Program order</b> (the default)", "3,425 cycles"]
    assert "3,342 cycles" in headings
    assert "not a measurement" in timeline.hint


def test_a_step_of_the_walk_says_why_its_input_went_first():
    scene = run_of(add_of_exp(), order="sort-tile").scene()
    assert (
        "tile 5 is the heaviest input of ADD 10004 left: weight 5 against 3." in sentences(scene)[0]
    )
    assert [step for step, shown in enumerate(scene.steps) if shown.stops & Stop.CHOICE] == [0]


def test_an_op_appears_on_the_timeline_of_the_chosen_order_when_it_is_emitted():
    run = run_of(add_of_exp(), order="sort-tile")
    scene = run.scene()
    exp = index_of(scene, "op10003")

    chosen, other = (p for p in tab(run, "timeline").plots()[0].patches if p.node == exp)

    assert (chosen.x0, other.x0, other.appears) == (1454, 2904, 0)
    assert sentences(scene)[chosen.appears].startswith("SortTile walk|EXP 10003 is emitted")


def test_the_simulation_shows_what_runs_and_what_is_queued():
    scene = run_of(add_of_exp()).scene()
    step = next(n for n, said in enumerate(sentences(scene)) if "allocates UB tile 5" in said)
    pipes = next(board for board in scene.boards if board.title == "Op pipes")
    words = Words(SENTENCES, lambda node: scene.boxes[node].name)

    rows = sorted(
        (row for row in pipes.rows if row.start <= step < row.stop), key=lambda r: r.order
    )

    assert [words.text(row.phrase) for row in rows] == [
        "MTE2 load|COPY_IN 10001|runs to 1,452",
        "MTE2 load|COPY_IN 10002|queued",
    ]


def test_an_op_says_which_load_it_waited_for_and_where_it_came_from():
    details = sample("matmul").details("node:op10020")
    said = text(details.html)

    assert "A_MULACC_B waited for a load" in said
    assert "Its L0B input came last, from L1_TO_L0B 10019" in said
    assert "That needed COPY_IN 10036" in said
    assert "kernels.py:30" in said
    assert len(details.spotlight.path) == 2


def test_a_load_that_the_compiler_inserted_points_to_the_line_of_its_reader():
    said = text(sample("softmax").details("node:op10039").html)
    assert "kernels.py:16 is that of its neighbour PAIRMAX 10013" in said


def test_a_deadlock_shows_the_blocked_queue_and_the_tiles_that_hold_the_buffer():
    run = run_of(overfull(), back_pressure=True)
    assert text(run.answer()).startswith("The estimate deadlocks")
    assert "UB tile 2, UB tile 4" in text(run.details("leaf").html)
    assert "It never gets UB tile 5" in text(run.details("node:op10003").html)


def test_an_op_is_linked_to_the_blocks_that_it_uses():
    run = run_of(add_of_exp())
    exp = index_of(run.scene(), "op10003")
    patches = tab(run, "memory").plots()[0].patches
    assert [(patch.y0, patch.y1) for patch in patches if patch.node == exp] == [(4, 8), (8, 12)]


def test_a_name_from_the_kernel_finds_its_tile_and_its_ops():
    run = run_of(add_of_exp())
    found = [box.name for box in run.scene().boxes if "ubTensor_2" in box.search.split()]
    row = tab(run, "symbols").table().frame.set_index("name").loc["ubTensor_2"]

    assert found == ["COPY_IN 10002", "EXP 10003", "UB tile 4"]
    assert (row["first_op"], row["reused_by"], row["number"]) == (10002, "10003", "exact")


def test_a_number_that_may_differ_is_never_shown_as_certain():
    run = sample("softmax")
    table = tab(run, "symbols").table().frame
    said = text(run.details("node:op10013").html)

    assert set(table[table["kind"] != "buffer"]["number"]) == {"may differ"}
    assert said.count("≈ubTensor_") == said.count("ubTensor_") == 3
    assert "≈UB_S" not in said
    assert "lowest symbol number" in text(tab(run, "symbols").panel(""))


def test_two_symbols_on_one_buffer_say_how_they_differ():
    leaf = Leaf()
    leaf.apply("EXP", leaf.load(), mem_range=[0, 4096], offset=[1, 0])
    assert "offset [1, 0]" in text(run_of(leaf).details("name:ubTensor_0").html)


def test_the_trace_has_a_track_for_each_pipe_under_each_order():
    timeline = run_of(add_of_exp()).timeline()
    assert timeline.axis == "estimated cycles"
    assert timeline.tracks[::3] == ["Program order: MTE2 load", "SortTile: MTE2 load"]
    for source, target in timeline.flows:
        assert timeline.slices[source].start < timeline.slices[target].start


def test_text_from_a_dump_stays_text():
    leaf = Leaf("<i>leaf</i>")
    leaf.op("<i>CALL", [leaf.load()], [leaf.tile()], file="<i>.py", line=1, semantic_label="<i>")
    run = run_of(leaf)
    pages = [run.answer(), *(run.details(selection).html for selection in run.selections())]
    assert "&lt;i&gt;CALL" in "".join(pages)
    assert "<i>" not in "".join(pages) + str(tab(run, "timeline").plots()[0].figure)


def test_an_unknown_selection_has_no_details_and_an_unknown_leaf_is_refused():
    assert run_of(add_of_exp()).details("node:op1") is None
    with pytest.raises(SkvizError, match="no function is named 'x'"):
        run_of(add_of_exp(), function="x")


@given(
    st.one_of(st.builds(Leaf), leaves(cyclic=True)),
    st.sampled_from(["program", "sort-tile"]),
    st.booleans(),
)
def test_any_leaf_can_be_shown(leaf, order, back_pressure):
    assert "demo_leaf0_4" in show_everything(run_of(leaf, order=order, back_pressure=back_pressure))


@given(damaged(sample_path("softmax").read_text()))
def test_a_damaged_dump_is_shown_or_refused(document):
    with contextlib.suppress(SkvizError):
        assert show_everything(VIEW.run(VIEW.prepare(read(document)), {}))


def test_a_leaf_that_does_not_fit_shows_whichever_leaf_is_open():
    run = run_of(add_of_exp("small"), overfull("big"), function="small")
    listed = run.details("leaves").html

    assert "✓ This leaf fits" in text(run.answer())
    assert re.search(r'data-select="leaves"[^>]*>✕ 1 other leaf does not fit', run.answer())
    assert "big It does not fit on A2A3: UB reaches 288 of 192 KiB." in text(listed)
    assert '"function": "big"' in listed.unescape()
    assert "✕ This leaf does not fit" in text(run_of(overfull()).answer())


def test_the_report_covers_every_leaf_and_then_the_open_one():
    run = run_of(add_of_exp("small"), overfull("big"), unknown_opcode("odd"), function="small")
    result, every_leaf, open_leaf, _memory = run.report()

    assert run.size() == "1 of 3 leaves: vector core, 5 ops"
    assert "1 leaf does not fit on chip, by the capacities of A2A3." in result.points
    assert [line.partition(":")[0] for line in every_leaf.points] == ["big", "small", "odd"]
    assert "UB reaches 288 of 192 KiB" in every_leaf.points[0]
    assert open_leaf.title == "The open leaf, small"


@pytest.mark.parametrize(
    ("settings", "basis"),
    [
        ({}, "program order, A2A3"),
        ({"order": "sort-tile"}, "what-if: SortTile"),
        ({"arch": "A5", "back_pressure": True}, "what-if: A5, back pressure"),
    ],
)
def test_the_result_says_what_it_rests_on(settings, basis):
    run = run_of(add_of_exp(), **settings)
    assert run.basis() == f"cost-model estimate of PyPTO 0.2.0; {basis}"
    assert f"Basis: {run.basis()}." in run.report()[0].points


def test_an_exported_page_can_name_its_leaf_and_list_the_others():
    run = run_of(add_of_exp("one"), add_of_exp("two"), function="two", arch="A5")
    assert "Steps through two (Program order, A5 latencies) · 1 other leaf" in text(run.answer())
    assert "leaves" in run.selections()


def test_the_stack_never_calls_an_emitted_node_unvisited():
    leaf = load(sample_path("softmax")).leaves[0]
    emitted = set()
    for step, state in schedule(leaf, record=True).sort_tile.trace.walk():
        emitted |= {step.node} if step.rule == "EMIT" else set()
        assert not [
            entry
            for entry in state["stack"].values()
            if entry.node in emitted and entry.state == "unvisited"
        ]


def test_an_overflow_fills_its_bar_however_little_is_live():
    leaf = Leaf()
    leaf.load(mem_range=[300 * 1024, 301 * 1024], life_range=[0, 9])
    assert "width: 100.0%; background: var(--problem)" in run_of(leaf).details("leaf").html


def test_a_bar_of_the_other_order_opens_that_order_and_a_tile_marks_its_ops():
    run = run_of(add_of_exp())
    patches = tab(run, "timeline").plots()[0].patches
    tile = next(index for index, box in enumerate(run.scene().boxes) if box.key == "tile5")

    assert [patch.link for patch in patches if patch.node == 0] == [
        {"node": 0},
        {"node": 0, "set": {"order": "sort-tile"}},
    ]
    assert sum(patch.node == tile for patch in patches) == 4


def test_a_search_finds_an_extent_and_a_leafs_hash():
    searches = " ".join(each.search for each in sample("softmax").scene().findable)
    assert "sym_108_dim_0" in searches
    assert load(sample_path("softmax")).leaves[0].hash in searches


def test_notes_on_a_leaf_do_not_depend_on_how_it_was_chosen():
    run = run_of(add_of_exp("k_leaf0_4"), overfull("k_leaf1_5"))

    assert run.settings_for_notes({"function": "leaf1_5", "view": "leaf"}) == {}
    assert run.settings_for_notes({"function": "leaf0_4"}) == {"function": "k_leaf0_4"}

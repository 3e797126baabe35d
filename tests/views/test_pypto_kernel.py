import json
import re

import pytest

from skviz import SkvizError, pypto
from skviz.discovery import find_entry
from skviz.samples import sample_path
from skviz.views.opened import Opened
from skviz.views.page import to_json
from skviz.views.pypto import parts
from skviz.views.scene import Stop
from tests.pypto.runs import Run, add_program, chain

SAMPLE = sample_path("attention-small-tiles")


def opened(path=SAMPLE, **settings):
    entry = find_entry(path)
    return Opened.of(entry, entry.read(), settings)


def text(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def everything(view):
    shown = [view.scene(), view.answer(), view.controls(), view.report(), view.timeline()]
    shown += [view.details(selection) for selection in view.selections()]
    for tab in view.tabs():
        shown += [tab.plots and tab.plots(), tab.panel and tab.panel("")]
        shown.append(tab.table and tab.table().frame.to_csv())
    return to_json(shown).decode()


def test_a_run_opens_on_the_whole_kernel_with_its_total_and_main_reason():
    answer = text(opened().run.answer())

    assert answer.startswith("The kernel takes 66,017 simulated cycles 72 cores are 7% busy")
    assert "scheduling gaps · try larger tiles" in answer


@pytest.mark.parametrize("settings", [{"view": "leaf"}, {"order": "sort-tile"}])
def test_a_setting_of_a_leaf_opens_a_leaf_with_a_way_back(settings):
    assert "↑ Whole kernel" in text(opened(**settings).run.answer())


def test_notes_on_the_kernels_steps_are_kept_apart_from_those_on_a_leafs():
    kernel, leaf = opened().variants(), opened(view="leaf").variants()
    assert (kernel["step"], leaf["step"], kernel["plain"]) == (
        "part=1&view=kernel",
        "",
        "view=leaf",
    )


def test_a_task_says_what_it_waited_for_and_where_that_time_went():
    run = pypto.kernel_run(pypto.load(SAMPLE))
    task, _, _, gap = run.waits.critical_path[1]

    page = opened().run.details(f"node:task0.{run.record.ids[task]}").html

    assert "It waited for an input" in page
    assert f"{gap:,} cycles, replayed" in page
    assert run.leaf_of(task).name in page


def test_the_brackets_stop_at_each_task_of_the_critical_path():
    assert sum(bool(step.stops & Stop.BREAK) for step in opened().run.scene().steps) == 6


def test_idle_cores_share_a_lane():
    (plot,) = opened().tab("timeline").plots()
    assert "<i>21 idle AIV</i>" in plot.figure["layout"]["yaxis"]["ticktext"]


def test_no_hash_reaches_the_browser_as_a_number():
    def number(digits):
        assert abs(int(digits)) < 2**53

    json.loads(everything(opened().run), parse_int=number)


def test_a_measured_run_with_a_hub_a_lost_task_and_an_overlap_is_shown(tmp_path):
    run = Run().task(0, 2, 100, 110, [1]).hub(1, [2]).task(2, 2, 108, 120, [3]).task(3)
    add_program(run.measured(tmp_path))

    view = opened(tmp_path, colour="label").run

    assert "1 task has no times" in view.answer()
    assert "gate" in everything(view)
    assert view.timeline().tracks == ["AIV 2", "AIV 2"]


def test_a_long_run_is_stepped_through_in_parts_that_end_with_a_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_TASKS", 10)
    chain(40, batch_size=8).measured(tmp_path)

    view = opened(tmp_path, part=2).run

    assert [box.key for box in view.scene().boxes] == [f"task1.{task}" for task in range(8)]
    assert 'data-select="node:task0.7"' in view.details("node:task1.0").html
    assert len(view.timeline().slices) == 40
    assert "part 5: " in everything(view)
    with pytest.raises(SkvizError, match="has 5 parts"):
        opened(tmp_path, part=6)


def test_the_first_part_claims_a_match_only_for_itself(monkeypatch):
    monkeypatch.setattr(parts, "PART_TASKS", 20)

    assert text(opened().run.answer()).count("Replay matches this part") == 1
    assert "this part" not in text(opened(part=2).run.answer())
    assert "Part 1 of" in everything(opened().run)


def test_a_table_of_a_leaf_can_be_exported_from_a_run(skviz, tmp_path):
    skviz("export", SAMPLE, "--table", "ops", "-o", tmp_path / "ops.csv")
    assert "COPY_IN" in (tmp_path / "ops.csv").read_text(encoding="utf-8")

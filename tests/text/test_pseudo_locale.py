"""Under the pseudo-locale, no English is left in anything that a user reads."""

import pytest

from skviz.common.engine import ENGINE_NAMES
from skviz.discovery import find_entry
from skviz.export import Extras, export, format_named
from skviz.samples import sample_path, samples_of
from skviz.text.language import speaking
from skviz.text.phrases import PLACEHOLDER
from skviz.views.opened import Opened
from tests.text.pseudo import english_words, pseudo_locale, shown_text, words_of

SAMPLES = [(engine, sample.name) for engine in ENGINE_NAMES for sample in samples_of(engine)]
NAMES = {
    "superkernel": {"skviz", "None", "rename", "remove", "fused", "rebuild", "widen", "excluded"},
    "pypto": {"skviz", "using", "float", "half", "param", "size", "Hardware"},
    "ge": {"skviz", "bfs", "dfs", "rdfs", "atc"},
}
"""Of programs, of the values of their options, and in generated C++."""
COMMANDS = {
    "superkernel": ["split", "verify", "explain", "advise"],
    "pypto": ["tiles", "symbols"],
    "ge": ["topo"],
}
CODE_COMMANDS = {"advise", "symbols"}
"""They print code, which has English keywords."""


@pytest.fixture(autouse=True)
def _pseudo():
    with speaking(pseudo_locale()):
        yield


def open_sample(name):
    entry = find_entry(sample_path(name))
    return Opened.of(entry, entry.read(), {})


def scene_texts(scene):
    yield from (PLACEHOLDER.sub(" ", sentence) for sentence in scene.words.values())
    yield from (f"{box.name} {box.label} {box.foot} {box.caption}" for box in scene.boxes)
    yield from (f"{lane.label} {lane.detail}" for lane in scene.lanes)
    yield from (f"{phase.label} {phase.context}" for phase in scene.phases)
    yield from (item.label for item in (*scene.legend, *scene.far_legend))
    for board in scene.boards:
        yield from (board.title, board.hint, *board.columns)
    yield from (scene.legend_note, scene.break_name, scene.phase_name)
    yield from (scene.band_name, scene.landmark_name)


def tab_texts(tab):
    yield from (tab.title, tab.hint)
    if tab.panel:
        yield shown_text(tab.panel(""))
    for plot in tab.plots() if tab.plots else ():
        yield from (plot.title, plot.hint)
        for trace in plot.figure["data"]:
            yield from (shown_text(str(trace.get(key, ""))) for key in ("name", "hovertext"))


def screen_texts(opened):
    run = opened.run
    run.settle()
    yield from (run.size(), run.basis(), shown_text(run.answer()))
    yield from scene_texts(run.scene())
    for control in opened.controls:
        yield from (control.label, *control.choices.values())
    for tab in opened.tabs():
        yield from tab_texts(tab)
        if tab.table:
            yield export(opened, format_named(".csv"), Extras(table=tab.key)).decode()
    for selection in run.selections():
        yield shown_text(run.details(selection).html)
    for section in run.report():
        yield from (section.title, *section.points)


@pytest.mark.parametrize(("engine", "sample"), SAMPLES)
def test_the_screens(engine, sample):
    opened = open_sample(sample)

    left = english_words(" ".join(screen_texts(opened)))

    assert left - words_of(opened.dump) - NAMES[engine] == set()


@pytest.mark.parametrize(("engine", "sample"), SAMPLES)
def test_the_commands(skviz, engine, sample):
    commands = [each for each in COMMANDS[engine] if each not in CODE_COMMANDS]
    printed = " ".join(skviz(command, "--sample", sample).out for command in commands)

    left = english_words(printed)

    assert left - words_of(open_sample(sample).dump) - NAMES[engine] == set()

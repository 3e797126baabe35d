import json
import zipfile
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skviz.common.engine import ENGINE_NAMES
from skviz.discovery import find_entry
from skviz.samples import sample_path
from skviz.sessions.format import FORMAT, SESSION_MEMBER, Place
from skviz.views.opened import Opened
from skviz.views.page import page_data
from tests.export.unpacking import members

RELEASED = Path(__file__).parents[1] / "stored" / "sessions"
REPORTS = [
    ("small", ["--heap", "custom", "--edit", "fusible:17"], "split"),
    ("small", [], "verify"),
    ("small", [], "explain"),
    ("matmul", ["--arch", "A5"], "tiles"),
    ("matmul", [], "symbols"),
    ("branchy", ["--mode", "rdfs"], "topo"),
]


def reopened(path):
    entry = find_entry(path)
    return Opened.of(entry, entry.read(), entry.settings)


def rewritten(source, target, change):
    content = {name: json.loads(data) for name, data in members(source.read_bytes()).items()}
    change(content)
    with zipfile.ZipFile(target, "w") as zipped:
        for name, data in content.items():
            zipped.writestr(name, json.dumps(data))
    return target


@pytest.fixture
def saved(skviz, tmp_path):
    skviz("export", "--sample", "small", "-o", tmp_path / "saved.skviz")
    return tmp_path / "saved.skviz"


@pytest.mark.parametrize(("sample", "flags", "command"), REPORTS)
def test_a_session_stands_for_its_dump_and_its_settings(skviz, tmp_path, sample, flags, command):
    skviz("export", "--sample", sample, *flags, "-o", tmp_path / "saved.skviz")
    renamed = (tmp_path / "saved.skviz").rename(tmp_path / "attachment (1)")

    assert (
        skviz(command, renamed, "--json").json
        == skviz(command, "--sample", sample, *flags, "--json").json
    )


def test_saving_a_session_again_changes_nothing(skviz, tmp_path):
    first, second = tmp_path / "first.skviz", tmp_path / "second.skviz"
    skviz(
        "export", "--sample", "small", "--versus", sample_path("deadlock"), "--step", 9, "-o", first
    )
    skviz("export", first, "-o", second)

    assert members(first.read_bytes()) == members(second.read_bytes())


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.skviz")), ids=lambda path: path.stem)
def test_a_file_of_each_released_format_opens_whole(skviz, tmp_path, path):
    opened = reopened(path)
    skviz("export", path, "-o", tmp_path / "again.skviz")
    before, after = members(path.read_bytes()), members((tmp_path / "again.skviz").read_bytes())
    again = find_entry(tmp_path / "again.skviz").session

    assert not opened.change_since_saved
    assert [note.text for note in again.notes] == ["Look here: 看这里", ""]
    assert (again.place, again.versus) == (opened.saved_place, opened.entry.session.versus)
    for name in before.keys() - {SESSION_MEMBER}:
        dump = msgspec.json.decode(after[name], type=opened.entry.engine.dump_type)
        if opened.entry.session.format == 1:
            dump = opened.entry.engine.as_format_1(dump)
        assert json.loads(msgspec.json.encode(dump)) == json.loads(before[name])


def test_there_is_a_file_of_each_engine_in_todays_format():
    sessions = [find_entry(path).session for path in RELEASED.glob("*.skviz")]

    assert {each.run.engine for each in sessions if each.format == FORMAT} == set(ENGINE_NAMES)


def test_a_newer_format_says_so(skviz, saved):
    def from_the_future(content):
        content[SESSION_MEMBER] = {"format": FORMAT + 1, "unknown": "shape"}

    assert (
        "saved by a newer skviz" in skviz("split", rewritten(saved, saved, from_the_future)).refusal
    )


def test_a_replay_that_has_changed_since_says_so(skviz, saved):
    def with_another_result(content):
        content[SESSION_MEMBER]["run"]["result"] = "0" * 64

    assert not page_data(reopened(saved), Place(), ())["warning"]
    rewritten(saved, saved, with_another_result)

    assert "another result" in page_data(reopened(saved), Place(), ())["warning"]
    assert "another result" in skviz("split", saved, "--json").err


def test_a_session_without_its_dump_is_refused(skviz, saved):
    damaged = rewritten(saved, saved, lambda content: content.pop("dump.json"))

    assert "saved.skviz: a damaged session" in skviz("split", damaged).refusal


def places_in(data):
    """Every (container, key) of a JSON value."""
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield data, key
        yield from places_in(data[key])


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.skviz")), ids=lambda path: path.stem)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.randoms(use_true_random=False), st.sampled_from([None, -1, 0, 3, 10**9, "", "x", [], {}]))
def test_a_mutated_session_gives_a_result_or_a_refusal(skviz, tmp_path, path, random, value):
    def mutate(content):
        container, key = random.choice(list(places_in(content)))
        container[key] = value

    mutated = rewritten(path, tmp_path / "mutated.skviz", mutate)
    outcome = skviz("export", mutated, "--step", 0, "-o", tmp_path / "out.md", "--force")

    assert outcome.status == 0 or outcome.refusal

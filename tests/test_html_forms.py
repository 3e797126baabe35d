import pytest

import skviz
from skviz import ge, pypto
from skviz import superkernel as sk
from skviz.samples import sample_path


def small():
    return sk.load(sample_path("small"))


def branchy():
    return ge.load(sample_path("branchy"))


def attention():
    return pypto.load(sample_path("attention"))


RESULTS = {
    "44 nodes": small,
    "DEADLOCK_DETECTED": lambda: sk.replay(small()),
    "Matches the compiler": lambda: sk.check_run(small(), {}),
    "match": lambda: sk.verify(small()),
    "MoeGatingTopK has no": lambda: sk.explain(sk.replay(small())),
    "Effort": lambda: sk.advise(small()),
    "Launches: 11 in A": lambda: sk.compare(small(), heap="custom"),
    "Measured: a replay takes": lambda: sk.times(sk.load(sample_path("timed"))),
    "3 leaves": attention,
    "41,830": lambda: pypto.kernel_run(attention()),
    "SortTile": lambda: pypto.schedule(attention().leaves[0]),
    "1 graph": branchy,
    "The best setting is": lambda: ge.rank(branchy()),
    "image": lambda: ge.sort(branchy().root, "dfs"),
}


@pytest.mark.parametrize("text", RESULTS)
def test_a_result_has_a_short_readable_form(text):
    html = RESULTS[text]()._repr_html_()
    assert text in html
    assert len(html) < 6000


def test_a_name_from_a_dump_stays_text():
    model = sk.Model()
    stream = model.stream()
    stream.kernel(vector=1)
    stream.kernel("<img>", vector=1, has_entry=False)
    assert "&lt;img&gt;" in sk.replay(model)._repr_html_()


@pytest.mark.parametrize("load", [small, branchy, attention])
def test_what_an_engine_loaded_can_be_shown(load):
    shown = skviz.show(load())
    assert shown._repr_html_().startswith("<iframe")
    assert len(repr(shown)) < 100


def test_what_does_not_lead_back_to_a_dump_is_refused():
    with pytest.raises(skviz.SkvizError, match="a Sort does not lead back"):
        skviz.show(ge.sort(branchy().root, "dfs"))

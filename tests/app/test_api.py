import gzip
import json

import pytest

from skviz.common.engine import ENGINE_NAMES
from skviz.inputs import limits
from skviz.samples import sample_path, samples_of

SAMPLES = [sample.name for engine in ENGINE_NAMES for sample in samples_of(engine)]


def get(client, route, address, **parameters):
    return client.get(f"/api/{route}", query_string={"address": address, **parameters})


def drop(client, files, batch="batch"):
    for name, data in files.items():
        sent = client.put(f"/api/upload/{batch}/file", query_string={"name": name}, data=data)
        if sent.status_code != 200:
            return sent
    return client.put(f"/api/upload/{batch}")


def files_of(sample, folder):
    return {f"{folder}/{file.name}": file.read_bytes() for file in sample_path(sample).iterdir()}


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_tab_and_selection_of_every_sample_has_an_answer(client, library, sample):
    address = f"dump=sample-{sample}"
    page = get(client, "page", address).json
    lines = gzip.decompress(get(client, "scene", address).data).split(b"\n")
    scene = json.loads(lines[0])
    selections = list(library.open(library.parse(address)).run.selections())

    phrases = (each for at in scene["steps"]["columns"]["phrase"] for each in json.loads(lines[at]))
    assert {phrase[0] for phrase in phrases} <= scene["words"].keys()
    for tab in page["tabs"]:
        assert get(client, "tab", address, tab=tab["key"]).status_code == 200
    for selection in selections[:: 1 + len(selections) // 20]:
        assert get(client, "details", address, selection=selection).json["html"]


@pytest.mark.parametrize("sample", ["small", "softmax", "branchy"])
@pytest.mark.parametrize("selection", ["", "node:nothing", "scope:-1", "scope:²", "名:"])
def test_a_selection_that_names_nothing_has_no_details(client, sample, selection):
    answer = get(client, "details", f"dump=sample-{sample}", selection=selection)

    assert (answer.status_code, answer.json) == (200, None)


def test_a_browser_cannot_name_a_path(client):
    for dump in (sample_path("small"), "sample-../superkernel/small"):
        assert get(client, "page", f"dump={dump}").status_code == 422


def test_a_bad_setting_is_refused_in_words(client):
    answer = get(client, "page", "dump=sample-small&heap=tallest")

    assert "--heap takes id or custom" in answer.json["message"]


def test_missing_core_counts_are_asked_for(client):
    files = files_of("small", "model")
    del files["model/super_kernel.log"]
    address = drop(client, files).json

    assert [each["name"] for each in get(client, "page", address).json["missing"]] == [
        "cube_cores",
        "vector_cores",
    ]
    assert get(client, "page", f"{address}&cube_cores=24&vector_cores=48").status_code == 200


def test_two_dropped_dumps_are_compared(client):
    address = drop(client, files_of("small", "one") | files_of("deadlock", "other")).json

    assert get(client, "page", address).json["tabs"][0]["key"] == "compare"


def test_the_models_of_one_folder_are_listed(client):
    address = drop(client, files_of("small", "meta/1") | files_of("small", "meta/2")).json

    assert address == ""
    assert client.get("/api/start").json["html"].count("SuperKernel · meta") == 2


def test_a_bad_upload_is_refused_by_its_own_name_and_not_kept(client, library):
    answer = drop(client, {"sk_graph_origin.json": b'{"streams": ['})

    assert answer.json["message"].startswith("sk_graph_origin.json: ")
    assert library.entries == {}


@pytest.mark.parametrize("name", ["../outside", "/outside", "a/../../outside"])
def test_an_upload_stays_in_its_folder(client, name):
    assert "cannot have that name" in drop(client, {name: b"x"}).json["message"]


def test_uploads_are_bounded_and_a_refused_one_frees_its_room(client, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 100)

    assert "limit" in drop(client, {"a": b"x" * 60, "b": b"x" * 60}).json["message"]
    assert "not a dump" in drop(client, {"a": b"x" * 60}, "second").json["message"]

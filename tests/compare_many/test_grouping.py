"""Many dumps at once."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from skviz.compare_many.grouping import group_dumps
from skviz.discovery import find_entries
from skviz.errors import InputError
from skviz.samples import sample_path
from skviz.superkernel import advise, explain, replay
from tests.superkernel.folders import GRAPH, write_folder
from tests.superkernel.graphs import one_stream


def graph_of(attention_fuses):
    model, stream = one_stream()
    for _ in range(3):
        stream.kernel("RmsNorm", vector=16)
        stream.kernel("Attention", cube=24, has_entry=attention_fuses)
        stream.kernel("MatMul", cube=24)
    return model


def write_graphs(folder, *fusible):
    for number, attention_fuses in enumerate(fusible):
        write_folder(graph_of(attention_fuses), folder / f"model_48_{number}")
    return folder


def members(result):
    return [list(group.members) for group in result.groups]


def test_four_graphs_of_one_model_where_some_kernels_are_fusible_in_only_one(tmp_path):
    result = group_dumps(find_entries(write_graphs(tmp_path, True, False, False, False)))

    assert members(result) == [[1, 2, 3], [0]]
    odd = result.groups[1].comparison
    assert odd.summary[0] == "Launches: 7 in A, 1 in B (-6)."
    (row,) = odd.listings[1].rows
    assert row[:3] == ("Attention", "has a SuperKernel entry point only in B", "#1, #4, #7")

    usual = graph_of(attention_fuses=False)
    finding = explain(replay(usual)).findings[0]
    assert (finding.kind, finding.subject) == ("OP_UNSUPPORT", "Attention")
    best = advise(usual).advice[0]
    assert (best.changes, best.launches.after) == ({"edit": ("rebuild:Attention",)}, 1)


def test_an_archive_is_grouped_from_a_thread_with_flags_for_all(tmp_path):
    folder = write_graphs(tmp_path / "sk_meta", True, False, False)
    entries = find_entries(shutil.make_archive(tmp_path / "ranks", "gztar", folder))

    with ThreadPoolExecutor() as threads:
        result = threads.submit(group_dumps, entries, {"edit": ["fusible:Attention"]}).result()

    assert (members(result), result.differs) == ([[0, 1, 2]], False)


def test_what_cannot_be_compared_is_reported_and_the_rest_goes_on(tmp_path):
    write_graphs(tmp_path, True, True, True)
    (tmp_path / "model_48_0" / GRAPH).write_text('{"streams": [')

    result = group_dumps([*find_entries(tmp_path), *find_entries(sample_path("matmul"))])

    assert members(result) == [[1, 2]]
    assert "cut short" in result.left_out[0]
    assert result.left_out[3] == "a PyPTO dump among SuperKernel dumps"


def test_it_is_refused_if_nothing_can_be_read(tmp_path):
    for graph in write_graphs(tmp_path, True, True).rglob(GRAPH):
        graph.write_text("")

    with pytest.raises(InputError, match=r"no dump could be compared: .* is empty"):
        group_dumps(find_entries(tmp_path))


def test_an_engine_without_fingerprints_is_grouped_too():
    names = ("matmul-k256", "matmul", "matmul")

    result = group_dumps([entry for name in names for entry in find_entries(sample_path(name))])

    assert members(result) == [[1, 2], [0]]

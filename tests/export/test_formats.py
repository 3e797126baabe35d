import csv
import json
import re
import shutil
from collections import defaultdict

import pytest

from skviz.export import FORMATS
from skviz.samples import sample_path
from skviz.superkernel import Model
from tests.export.unpacking import all_text
from tests.superkernel.folders import write_folder

ONE_OF_EACH = ["small", "matmul", "branchy"]
SUFFIXES = [each.suffix for each in FORMATS]


@pytest.fixture
def export(skviz, tmp_path):
    def run(suffix, *arguments):
        target = tmp_path / f"out{suffix}"
        outcome = skviz("export", *arguments, "-o", target, "--force")
        assert outcome.status == 0, outcome.err
        return target

    return run


def with_a_kernel_called(name, folder):
    model = Model()
    stream = model.stream()
    stream.kernel("Before", vector=8)
    stream.kernel(name, vector=8, has_entry=False)
    stream.kernel("After", vector=8)
    return write_folder(model, folder)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("sample", ONE_OF_EACH)
def test_no_export_holds_a_path_a_user_a_pid_or_an_address(export, tmp_path, sample, suffix):
    folder = tmp_path / "someuser" / "987654"
    folder.mkdir(parents=True)
    original = sample_path(sample)
    (shutil.copytree if original.is_dir() else shutil.copy)(original, folder / original.name)

    text = all_text(export(suffix, folder.parent))

    assert not re.search(r"someuser|987654(?![\d.])|0x[0-9a-f]{9}", text)
    assert str(tmp_path) not in text


@pytest.mark.parametrize("sample", [*ONE_OF_EACH, "decoder"])
def test_a_trace_nests_its_slices_and_pairs_its_flows(export, sample):
    trace = json.loads(export(".trace.json", "--sample", sample).read_text())
    by_phase = defaultdict(list)
    for event in trace["traceEvents"]:
        by_phase[event["ph"]].append(event)

    assert trace["otherData"]["axis"] in by_phase["M"][0]["args"]["name"]
    assert [flow["id"] for flow in by_phase["s"]] == [flow["id"] for flow in by_phase["f"]]
    assert all(s["ts"] <= f["ts"] for s, f in zip(by_phase["s"], by_phase["f"], strict=True))
    open_until = defaultdict(list)
    for piece in by_phase["X"]:
        ends = open_until[piece["tid"]] = [e for e in open_until[piece["tid"]] if e > piece["ts"]]
        assert piece["ts"] + piece["dur"] <= min(ends, default=float("inf"))
        ends.append(piece["ts"] + piece["dur"])
    assert open_until.keys() <= {name["tid"] for name in by_phase["M"]}


def test_a_name_that_looks_like_a_formula_stays_text(export, tmp_path):
    folder = with_a_kernel_called('=SUM(1,"名")', tmp_path / "model")

    with export(".csv", folder, "--table", "nodes").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]

    assert '\'=SUM(1,"名")' in cells
    assert not [cell for cell in cells if cell.startswith("=")]


def test_a_report_has_the_findings_with_names_as_text(export, tmp_path):
    report = export(".md", with_a_kernel_called("<img>*x*", tmp_path / "model")).read_text()

    assert r"\<img\>\*x\* has no SuperKernel entry point" in report


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "out.pdf"], "must end in one of .skviz"),
        (["-o", "out.csv", "--table", "chairs"], "there is no table 'chairs'; there are "),
        (["-o", "out.html", "--step", "9999"], "--step takes a number from 0 to"),
        (["-o", "missing/out.md"], "cannot be written"),
        (["-o", "out.md", "--mode", "dfs"], "--mode does not apply"),
        (["-o", "taken.md"], "add --force"),
    ],
)
def test_a_refusal_writes_nothing(skviz, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.md").write_text("mine")

    assert cause in skviz("export", "--sample", "small", *arguments).refusal
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("taken.md", "mine")]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_export_of_a_what_if_names_the_change(export, suffix):
    assert "unfusible:5" in all_text(export(suffix, "--sample", "small", "--edit", "unfusible:5"))

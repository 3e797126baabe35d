"""Names go, and everything else stays."""

import re

import msgspec
import pytest
from hypothesis import given
from msgspec.structs import replace

from skviz.export import FORMATS
from skviz.samples import sample_path
from skviz.superkernel import check_run, explain, load, replay
from skviz.superkernel.model.record import KernelReason
from skviz.superkernel.sharing.anonymise import anonymise
from tests.export.unpacking import all_text
from tests.superkernel.folders import write_folder
from tests.superkernel.graphs import models, one_stream

DECODER = load(sample_path("decoder"))


def hidden(dump, **settings):
    return anonymise([(dump, settings)])[0]


def decisions(dump, settings):
    run = replay(dump, **settings)
    findings = [(each.kind, each.roots) for each in explain(run).findings]
    steps = [(step.action, step.rule, step.node) for step in run.trace.steps]
    return steps, [each.nodes for each in run.scopes], findings


def names_in(dump):
    names = {name for node in dump.nodes for name in (node.name, node.short_name, node.region)}
    return (names | {kernel.name for kernel in dump.record.super_kernels or ()}) - {"", None}


def secret_model(extra="Zebra"):
    model, stream = one_stream()
    for layer in range(3):
        with stream.region(f"quokka_{layer}"):
            stream.kernel("Walrus_0123456789abcdef_1", cube=8)
            stream.kernel("Walrus_fedcba9876543210_1", cube=8, has_entry=False)
            with stream.region("秘密"):
                stream.kernel(extra, vector=8)
    with stream.region(None):
        stream.kernel("Narwhal", vector=8)
    return model


@given(models)
def test_no_decision_changes(model):
    assert decisions(*hidden(model.dump())) == decisions(model.dump(), {})


def test_the_record_still_matches_and_holds_no_name():
    dump, settings = hidden(DECODER)

    assert check_run(dump, settings).verification == check_run(DECODER, {}).verification
    assert decisions(dump, settings) == decisions(DECODER, {})
    text = msgspec.json.encode(dump).decode()
    assert [name for name in (*names_in(DECODER), DECODER.model_id) if name in text] == []


def test_logged_text_goes_but_codes_stay():
    reasons = (
        KernelReason(0, "Walrus is odd", "see Walrus"),
        KernelReason(1, "OP_UNSUPPORT", "X_Y"),
    )
    dump = replace(DECODER, record=replace(DECODER.record, kernel_reasons=reasons))

    first, second = hidden(dump)[0].record.kernel_reasons

    assert (first, second) == (KernelReason(0, "(hidden)", "(hidden)"), reasons[1])


def test_builds_keep_their_short_name_and_layers_their_family():
    nodes = hidden(secret_model().dump())[0].nodes

    assert nodes[3].name != nodes[4].name
    assert nodes[3].short_name == nodes[4].short_name == "Kernel1"
    regions = list(dict.fromkeys(node.region for node in nodes))
    assert regions == ["region_a_0", "", "region_b", "region_a_1", "region_a_2"]


def test_a_kernel_without_a_name_stays_so():
    model, stream = one_stream()
    stream.kernel("", vector=8)

    assert hidden(model.dump())[0].nodes[0].name == ""


def test_runs_share_their_new_names():
    runs = [(secret_model(extra).dump(), {}) for extra in ("Zebra", "Yak")]

    (a, _), (b, _) = anonymise(runs)

    differing = {(x.name, y.name) for x, y in zip(a.nodes, b.nodes, strict=True) if x != y}
    assert differing == {("Kernel2", "Kernel4")}


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (["fusible:Walrus"], ["fusible:Kernel1"]),
        (["exclude:3-4", "blocks:*=2"], ["exclude:3-4", "blocks:*=2"]),
        (["blocks:Z*a=4"], ["blocks:8,23,38=4"]),
        (["remove:unnamed"], ["remove:unnamed"]),
        (["rename:秘密=quokka_1"], ["rename:region_b=region_a_1"]),
        (["rename:quokka_*=Emu", "remove:Emu"], ["rename:region_a_*=region_c", "remove:region_c"]),
        (["inherit:秘*"], ["inherit:5-7,9-11,20-22,24-26,35-37,39-41"]),
    ],
)
def test_edits_name_the_same_nodes(edits, expected):
    dump = secret_model().dump()

    anonymous, settings = hidden(dump, edit=tuple(edits), heap="custom")

    assert settings == {"edit": tuple(expected), "heap": "custom"}
    assert decisions(anonymous, settings) == decisions(dump, {"edit": edits, "heap": "custom"})


@pytest.mark.parametrize("suffix", [form.suffix for form in FORMATS])
def test_no_export_holds_a_name(skviz, tmp_path, suffix):
    ours = write_folder(secret_model(), tmp_path / "Okapi")
    theirs = write_folder(secret_model("Yakalo"), tmp_path / "Tapir")
    edits = ["--edit", "blocks:Zeb*=4", "--edit", "rename:quokka_1=Emuu"]
    file = tmp_path / f"out{suffix}"

    assert skviz("export", ours, *edits, "--versus", theirs, "--anonymise", "-o", file).status == 0

    secrets = r"Okapi|Tapir|Walrus|Zeb|Yakalo|Narwhal|quokka|Emuu|秘密|\\u79d8|fedcba9876543210"
    assert re.findall(secrets, all_text(file)) == []


def test_an_anonymous_session_compares_as_the_original_does(skviz, tmp_path):
    ours = write_folder(secret_model(), tmp_path / "a")
    theirs = write_folder(secret_model("Yak"), tmp_path / "b")
    reports = []
    for flags in ([], ["--anonymise"]):
        file = tmp_path / "out.skviz"
        edit = ["--edit", "fusible:Walrus"]
        skviz("export", ours, *edit, "--versus", theirs, "-o", file, "--force", *flags)
        report = skviz("compare", file, "--json").json
        nodes = [(node["a"], node["b"]) for node in report["changed_nodes"]]
        reports.append((nodes, report["changed_scopes"], report["parting"]["a"]))

    assert reports[0] == reports[1]

import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skviz.samples import sample_path
from skviz.superkernel import Verdict, check_run, load, verify
from skviz.superkernel.sentences import words_for
from tests.superkernel.folders import as_august, as_september, copy_of_small, rewrite

SPLIT, OUTCOMES, FUSED = "sk_scope_split.log", "sk_fusion_fail_reasons.log", "sk_fused_nodes.log"


@pytest.fixture
def folder(tmp_path):
    return copy_of_small(tmp_path)


def checked(folder):
    verification = verify(load(folder))
    return verification.verdict, [check.name for check in verification.checks]


def test_no_break_spaces_in_a_break_are_no_difference(folder):
    log = folder / SPLIT
    log.write_bytes(log.read_bytes().replace(b", trigger", ",\N{NO-BREAK SPACE}trigger".encode()))

    assert verify(load(folder)).first_difference is None


def remove(folder, *names):
    for name in names:
        (folder / name).unlink()


@pytest.mark.parametrize("sample", ["small", "decoder"])
def test_the_samples_match_the_compilers_record(sample):
    assert checked(sample_path(sample)) == (
        Verdict.MATCH,
        ["passes", "rounds", "scopes", "fused_nodes", "kernel_reasons"],
    )


def test_a_match_gives_each_scope_its_recorded_id_and_name():
    first = check_run(load(sample_path("small")), {}).scopes[0]

    assert (first.agrees, first.scope_id) == (True, 4)
    assert first.name == "sk_4_decode_start_RmsNorm_end_MatMulV2"


def test_only_settings_that_differ_from_the_recorded_ones_make_a_what_if():
    dump = load(sample_path("small"))

    assert verify(dump, heap="id", cube_cores=24, value_breaker_bypass=4).verdict is Verdict.MATCH
    assert verify(dump, heap="custom").verdict is Verdict.NO_RECORD


def test_whatever_the_folder_holds_is_compared(folder):
    remove(folder, SPLIT)
    assert checked(folder) == (Verdict.MATCH, ["fused_nodes", "kernel_reasons"])
    remove(folder, OUTCOMES)
    assert checked(folder) == (Verdict.MATCH, ["fused_nodes"])
    remove(folder, FUSED)
    assert checked(folder) == (Verdict.NO_RECORD, [])


def test_the_final_listing_alone_is_enough(folder):
    remove(folder, OUTCOMES, FUSED)
    log = (folder / SPLIT).read_text()
    (folder / SPLIT).write_text(log[log.rindex("========== Scope split results begin") :])

    assert checked(folder) == (Verdict.MATCH, ["scopes"])


def test_on_a_mismatch_the_recorded_scopes_are_counted(folder):
    remove(folder, "sk_node_detail.log")

    checked = check_run(load(folder), {}, record=True)

    run, difference = checked.run, checked.verification.first_difference
    assert (checked.counts_record, checked.launches.after) == (True, 11)
    assert len(checked.scopes) == 7 != len(run.scopes)
    assert [scope.agrees for scope in checked.scopes][-2:] == [True, True]
    assert "initial pass of round 1" in words_for(run.graph).text(difference.phrase)
    assert run.trace.steps[difference.step].node == difference.node
    assert run.assumptions == ["NO_SCHEDULE_MODE"]


@pytest.mark.parametrize(
    ("name", "old", "new", "check"),
    [
        (SPLIT, "triggerNode=24", "triggerNode=25", "passes"),
        (SPLIT, "iteration 1", "iteration 2", "passes"),
        (SPLIT, "headNode=22", "headNode=21", "scopes"),
        (OUTCOMES, "[22, 23]", "[22]", "logs"),
        (OUTCOMES, "scopeStatus=SUCCESS", "scopeStatus=NO_TARGET_NODE", "fused_nodes"),
        (OUTCOMES, "reason: OP_UNSUPPORT", "reason: BRAND_NEW", "kernel_reasons"),
        (OUTCOMES, "reason: OP_UNSUPPORT", "reason: NOT_IN_SCOPE", "kernel_reasons"),
    ],
)
def test_a_difference_in_any_record_is_a_mismatch(folder, name, old, new, check):
    rewrite(folder / name, old, new)

    verification = verify(load(folder))

    assert verification.verdict is Verdict.MISMATCH
    assert next(each.name for each in verification.checks if each.difference) == check


@pytest.mark.parametrize("name", [SPLIT, OUTCOMES, FUSED])
def test_a_log_cut_short_at_any_line_is_never_a_match_by_itself(folder, name):
    remove(folder, *({SPLIT, OUTCOMES, FUSED} - {name}))
    lines = (folder / name).read_text().splitlines(keepends=True)

    for count in range(len(lines)):
        (folder / name).write_text("".join(lines[:count]))
        # The log of a compilation that fails also ends at the banner of the deadlock pass.
        could_be_failure = count and "running pass: Deadlock" in lines[count - 1]
        assert checked(folder)[0] is (Verdict.MISMATCH if could_be_failure else Verdict.NO_RECORD)


def test_the_logs_of_june_spell_reasons_as_sentences(folder):
    rewrite(folder / SPLIT, "=UNFUSIBLE_NODE", "=There exists unfusible node in scope")
    rewrite(folder / SPLIT, "=DEADLOCK_DETECTED", "=There exists deadlock in scope, it says")
    rewrite(folder / OUTCOMES, "OP_UNSUPPORT [BINDMAP_INIT_EMPTY]", "It cannot fuse [no map]")
    rewrite(folder / OUTCOMES, "scopeStatus=", "fusionStatus=")

    assert checked(folder) == checked(sample_path("small"))


def test_logs_in_the_wording_of_other_rules_are_pointed_out(folder):
    rewrite(folder / SPLIT, 'detail="Deadlock', 'detail="beforeSk= Deadlock')

    assert verify(load(folder)).notes == [("note.between_revisions", "2026.07")]


def super_kernels(log):
    """The lines of each entry of the log of fused nodes."""
    return re.split(r"(?m)^(?=.*SK Function)", log.read_text())[1:]


@pytest.mark.parametrize(
    "alter",
    [
        lambda entries: [entry.replace("nodeId:5,", "nodeId:17,") for entry in entries],
        lambda entries: entries[1:],
        lambda entries: entries[:3] + entries[4:],
        lambda entries: entries[:-1],
        lambda entries: entries[:1] + entries,
        lambda entries: entries + entries[-1:],
        lambda _: [gzip.decompress((sample_path("decoder") / f"{FUSED}.gz").read_bytes()).decode()],
    ],
    ids=["node", "no first", "no middle", "no last", "extra first", "extra last", "other model"],
)
def test_logs_that_list_other_super_kernels_contradict_one_another(skviz, folder, alter):
    (folder / FUSED).write_text("".join(alter(super_kernels(folder / FUSED))))

    outcome = skviz("verify", folder)

    assert outcome.status == 1
    assert "The compiler's logs contradict one another" in outcome.out
    assert "20 → 11 launches" in outcome.out


def test_a_wrong_node_does_not_hide_a_wrong_shape(folder):
    as_september(folder)
    assert checked(folder)[0] is Verdict.MATCH
    rewrite(
        folder / FUSED, "kernelType: MIX_1_2, numBlocks: 24", "kernelType: MIX_1_2, numBlocks: 2"
    )
    assert checked(folder)[0] is Verdict.MISMATCH
    rewrite(folder / FUSED, "nodeId:5,", "nodeId:17,")
    assert checked(folder)[0] is Verdict.MISMATCH


DECISIONS = {
    SPLIT: r"(?:nodeId:|trigger\w+=|breakReason=|syncAllNodes=\[|iteration |totalScopes=|"
    r"running pass: |begin: pass=|\(scopeId=\d+\): )(\w+)",
    OUTCOMES: r"(?:Node \[nodeId:|: reason: |fusedNodeIds=\[(?:\d+, )*|scopeStatus=|trigger\w+=|"
    r"\[breakReason=|syncAllNodes=\[|scopeId=(?=\d+, scopeBit))(\w+)",
    FUSED: r"(?:nodeId:|scope id: |Node Count: |kernelType: |numBlocks: )(\w+)",
    "super_kernel.log": r"final core: type=(?:\w+, blocks=)?(\w+)",
}


@given(data=st.data(), convert=st.sampled_from([None, as_august, as_september]))
def test_with_any_one_decision_altered_in_any_one_log_there_is_no_match(
    tmp_path_factory, data, convert
):
    folder = copy_of_small(tmp_path_factory.mktemp("altered"))
    if convert:
        convert(folder)
    assert checked(folder)[0] is Verdict.MATCH
    places = [
        (name, found.span(1))
        for name, pattern in DECISIONS.items()
        for found in re.finditer(pattern, (folder / name).read_text())
    ]
    name = data.draw(st.sampled_from(sorted({name for name, _ in places})))
    start, end = data.draw(st.sampled_from([span for each, span in places if each == name]))
    text = (folder / name).read_text()
    old = text[start:end]
    new = str(int(old) + data.draw(st.integers(1, 40))) if old.isdigit() else "OTHER"
    (folder / name).write_text(text[:start] + new + text[end:])

    assert checked(folder)[0] is not Verdict.MATCH


@pytest.mark.parametrize("name", [SPLIT, OUTCOMES, FUSED, "sk_node_detail.log", "super_kernel.log"])
def test_a_log_in_utf_16_is_named_as_that(skviz, folder, name):
    (folder / name).write_text((folder / name).read_text(), encoding="utf-16")

    outcome = skviz("verify", folder)

    message = " ".join((outcome.out + outcome.err).split())
    assert re.search(f"{name}.* is in UTF-16.* save it as UTF-8", message)
    assert "cut short" not in message

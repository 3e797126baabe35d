import pytest

from tests.export.unpacking import all_text, members


@pytest.fixture
def file(tmp_path):
    return tmp_path / "break.skviz"


def test_the_session_shows_the_same_break_to_every_command(skviz, file):
    outcome = skviz("reduce", "--sample", "small", "--scope", 3, "-o", file, "--json")

    assert outcome.json["break"] == {"reason": "DEADLOCK_DETECTED", "trigger": 24}
    place = outcome.json["scope"]
    assert skviz("explain", file, "--json").json["scopes"][place]["causes"][0]["kind"] == "DEADLOCK"
    assert skviz("verify", file, "--json").json["verdict"] == "no_record"
    assert skviz("split", file).err == ""
    assert (
        f'"selection":"scope:{place}"' in members(file.read_bytes())["skviz-session.json"].decode()
    )


def test_the_report_says_how_it_was_checked(skviz, file):
    out = skviz("reduce", "--sample", "small", "--scope", 3, "-o", file).out

    assert "still DEADLOCK_DETECTED at wait #24" in out
    assert "the compiler has not seen the reduced model" in out


def test_anonymising_hides_the_names_in_the_file_and_the_report(skviz, file):
    out = skviz("reduce", "--sample", "small", "--scope", 3, "-o", file, "--anonymise").out

    assert "Kernel1" in out
    assert "GroupedMatmul" not in out + all_text(file)
    assert "48_1" not in all_text(file)


@pytest.mark.parametrize("scope", [7, -1])
def test_a_scope_that_does_not_exist_is_refused(skviz, file, scope):
    outcome = skviz("reduce", "--sample", "small", "--scope", scope, "-o", file)

    assert "from 0 to 6" in outcome.refusal
    assert not file.exists()


def test_a_file_is_replaced_only_when_asked(skviz, file):
    file.write_text("mine")
    command = ("reduce", "--sample", "small", "--scope", 0, "-o", file)

    assert "--force" in skviz(*command).refusal
    assert skviz(*command, "--force").status == 0


def test_the_name_of_another_format_is_refused(skviz, tmp_path):
    outcome = skviz("reduce", "--sample", "small", "--scope", 0, "-o", tmp_path / "break.html")

    assert "skviz export" in outcome.refusal

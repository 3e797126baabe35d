import pytest

from skviz.cli import COMMANDS
from skviz.text.width import text_width

MATCH = {"en": "Matches the compiler's log", "zh": "与编译器日志一致"}


@pytest.mark.parametrize(
    ("locale", "flags", "language"),
    [
        ("zh_CN.UTF-8", [], "zh"),
        ("de_DE.UTF-8", [], "en"),
        ("C", ["--lang", "zh"], "zh"),
        ("zh_CN.UTF-8", ["--lang=en"], "en"),
    ],
)
def test_the_flag_overrides_the_locale(skviz, monkeypatch, locale, flags, language):
    monkeypatch.delenv("LANGUAGE")
    monkeypatch.setenv("LC_ALL", locale)

    assert MATCH[language] in skviz("verify", "--sample", "small", *flags).out
    assert MATCH[language] in skviz(*flags, "verify", "--sample", "small").out


def keys_and_codes(data):
    """Without sentences, which are the texts with a space or a Chinese character."""
    if isinstance(data, dict):
        return {key: keys_and_codes(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(keys_and_codes, data))
    return "" if isinstance(data, str) and (" " in data or not data.isascii()) else data


@pytest.mark.parametrize(
    "command",
    [
        *(f"{name} --sample small" for name in ("split", "verify", "explain", "advise")),
        "time --sample timed",
        "locate --sample hang",
        "tasks --sample attention",
        "tiles --sample softmax",
        "symbols --sample softmax",
        "topo --sample branchy",
        "topo --sample built",
        "compare --sample small --heap custom",
        "compare --sample attention --sample attention-small-tiles",
    ],
)
def test_keys_numbers_and_codes_are_the_same_in_every_language(skviz, command):
    english, chinese = (skviz(*command.split(), "--json", "--lang", code).json for code in MATCH)

    assert keys_and_codes(english) == keys_and_codes(chinese)


def test_refusals_are_translated_even_those_of_argparse(skviz):
    assert "没有此文件或文件夹" in skviz("split", "nowhere", "--lang", "zh").refusal
    assert "无法识别的参数：--what" in skviz("split", "--what", "--lang", "zh").refusal
    assert "choose from" in skviz("split", "--lang", "fr").refusal


@pytest.mark.parametrize("command", COMMANDS)
def test_the_help_is_wrapped_by_its_real_width(skviz, capsys, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "90")
    with pytest.raises(SystemExit):
        skviz(command, "--help", "--lang", "zh")
    usage, _, described = capsys.readouterr().out.partition("\n\n")

    assert usage.startswith("用法：")
    assert max(map(text_width, described.splitlines())) <= 90


def test_prose_is_wrapped_by_its_real_width(skviz):
    lines = skviz("explain", "--sample", "decoder", "--lang", "zh").out.splitlines()

    assert 90 < max(map(text_width, lines)) <= 100

import os
import shutil
import subprocess
import sys

import pytest

from skviz.cli import COMMANDS, output
from skviz.samples import sample_path
from skviz.work.progress import stage

SKVIZ = [sys.executable, "-m", "skviz"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(skviz, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        skviz(command, "--help")

    assert f"usage: skviz {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["split"], "give either a PATH or --sample"),
        (["split", "--sample", "huge"], "there are small, "),
        (["split", ""], "PATH is empty"),
        (["split", "nowhere"], "nowhere: no such file or folder"),
        (["split", "--sample", "small", "--hep"], "unrecognized arguments: --hep"),
        (["split", "--sample", "softmax"], "try `skviz tiles`"),
        (["splot", "--sample", "small"], "splot: no such file or folder"),
    ],
)
def test_a_mistake_gets_one_line(skviz, arguments, cause):
    assert cause in skviz(*arguments).refusal


def test_among_several_models_the_user_chooses(skviz, tmp_path):
    shutil.copytree(sample_path("small"), tmp_path / "11" / "model_1")
    shutil.copytree(sample_path("sync-all"), tmp_path / "22" / "model_1")

    assert "--choose: 11/model_1, 22/model_1" in skviz("split", tmp_path).refusal
    assert len(skviz("split", tmp_path, "--choose", "22", "--json").json["scopes"]) == 2


def test_split_starts_without_the_heavy_libraries():
    code = (
        "import sys; from skviz.cli import main; main(['split', '--sample', 'small']);"
        "print({'dash', 'plotly', 'pandas', 'networkx', 'onnx'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)

    assert done.stdout.splitlines()[-1] == "set()"


def test_a_closed_pipe_ends_quietly():
    command = [*SKVIZ, "split", "--sample", "decoder", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()

        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_during_the_imports_ends_quietly():
    code = (
        "import signal, sys; from skviz.cli import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'msgspec'"
        " and signal.raise_signal(signal.SIGINT));"
        "sys.exit(main(['split', '--sample', 'small']))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)

    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize("arguments", [["--help"], ["explain", "--sample", "small"]])
def test_a_terminal_without_unicode_is_no_obstacle(arguments):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*SKVIZ, *arguments], capture_output=True, env=ascii_only, check=True)

    assert done.stdout.isascii()
    assert b"?" not in done.stdout


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_and_is_erased_before_the_next_line(monkeypatch):
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", buffering=0) as seen, os.fdopen(terminal, "w") as stderr:
        monkeypatch.setattr(sys, "stderr", stderr)
        monkeypatch.setattr(output, "QUIET_SECONDS", 0)
        with output.progress_line(), stage("Reading x"):
            text = seen.read(100)
            output.print_notice("done")
        while b"done" not in text:
            text += seen.read(100)
        monkeypatch.undo()

    assert b"Reading x..." in text
    assert f"{output.ERASE_LINE}skviz: done".encode() in text

"""The `skviz` command.

Each subcommand is a module with `DESCRIPTION`, `add_arguments(parser)` and `run(args)`.
Status 0 is a result, 1 a difference found, and 2 a refusal, with one line on standard error.
"""

import atexit
import gc
import io
import locale
import os
import sys
from collections.abc import Sequence

from skviz import __version__
from skviz.cli.plain_signs import PLAIN
from skviz.errors import SkvizError
from skviz.text import msg, tr
from skviz.text.language import (
    ENGLISH,
    NAMES,
    Language,
    current_language,
    language_for,
    language_named,
    speaking,
)

COMMANDS = {
    "serve": msg("open the debugger in a browser (the default)"),
    "split": msg("SuperKernel: replay the split and list the scopes"),
    "verify": msg("SuperKernel: check the replay against the compiler's own record"),
    "explain": msg("SuperKernel: say why each scope ended"),
    "advise": msg("SuperKernel: find the changes that save launches"),
    "time": msg("SuperKernel: say from profiles whether fusion made it faster"),
    "locate": msg("SuperKernel: find the kernel that crashed or hung"),
    "reduce": msg("SuperKernel: shrink a model to a few nodes that show one break"),
    "tasks": msg("PyPTO: the whole kernel across its cores, and why they stand idle"),
    "tiles": msg("PyPTO: tile orders and estimated cycles"),
    "symbols": msg("PyPTO: the names in the generated kernels"),
    "topo": msg("GE: topological sorts and their estimated memory"),
    "compare": msg("say what differs between runs"),
    "export": msg("save a session, a page, a trace, a table or a report"),
}
REFUSED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    # Graphs are millions of small objects without cycles: frequent collections only cost time.
    gc.set_threshold(2_000_000, 10, 10)
    atexit.register(gc.freeze)  # and so would the last one
    # skviz multiplies no matrices, and NumPy's threads for that would spin as it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors=PLAIN)
    try:
        code, arguments = _language_flag(list(sys.argv[1:] if argv is None else argv))
        with speaking(language_named(code) if code else _language_of_locale()):
            return _run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED


def _language_flag(argv: list[str]) -> tuple[str, list[str]]:
    """`--lang` is needed before anything is said. Before a command's name, it is moved behind."""
    for place, word in enumerate(argv):
        flag = argv[place : place + 2] if word == "--lang" else [word]
        name, _, code = "=".join(flag).partition("=")
        if name == "--lang" and code in NAMES:
            return code, argv if place else [*argv[len(flag) :], *flag]
    return "", argv


def _language_of_locale() -> Language:
    """By the variables that gettext reads. Windows has none of them."""
    names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    setting = next(filter(None, map(os.environ.get, names)), None) or locale.getlocale()[0] or ""
    language = language_for(setting)
    return current_language() if language is ENGLISH else language


def _run(argv: list[str]) -> int:
    # Anything slow to import is imported from here on, where Ctrl-C is caught.
    from skviz.cli.output import print_notice

    try:
        try:
            return _dispatch(argv)
        finally:
            sys.stdout.flush()
    except SkvizError as refusal:
        print_notice(str(refusal))
    except MemoryError:
        print_notice(tr("there is not enough memory for this input"))
    except OSError as fault:
        # Python flushes once more on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(fault, BrokenPipeError):
            return PIPE_CLOSED
        print_notice(str(fault))
    return REFUSED


def _dispatch(argv: list[str]) -> int:
    from skviz.cli.subcommand import run_subcommand

    first = argv[0] if argv else ""
    if first in ("-h", "--help"):
        print(_overview())
        return 0
    if first == "--version":
        print(f"skviz {__version__}")
        return 0
    return run_subcommand(first, argv[1:]) if first in COMMANDS else run_subcommand("serve", argv)


def _overview() -> str:
    lines = [
        tr("usage: skviz [PATH…]            open the debugger"),
        tr("       skviz COMMAND PATH …     `skviz COMMAND --help` says more"),
        "",
        *(f"  {name:<9}{tr(summary)}" for name, summary in COMMANDS.items()),
        "",
        tr("`--sample NAME` stands for PATH everywhere. Try `skviz --sample small`."),
    ]
    return "\n".join([*lines, tr("`--lang en|zh` chooses the language.")])

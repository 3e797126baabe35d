"""The `skviz` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`.

Status 0 is a result, 1 a difference found, and 2 a refusal, with one line on standard error.
"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from skviz import __version__
from skviz.cli.output import printable, progress_line
from skviz.errors import SkvizError, UsageError

COMMANDS = {
    "serve": "open the debugger in a browser (the default)",
    "split": "SuperKernel: replay the split and list the scopes",
    "verify": "SuperKernel: check the replay against the compiler's own record",
    "explain": "SuperKernel: say why each scope ended",
    "advise": "SuperKernel: find the changes that save launches",
    "reduce": "SuperKernel: shrink a model to a few nodes that show one break",
    "tiles": "PyPTO: tile orders and estimated cycles",
    "symbols": "PyPTO: the names in the generated kernels",
    "topo": "GE: topological sorts and their estimated memory",
    "compare": "say what differs between runs",
    "export": "save a session, a page, a trace, a table or a report",
}
REFUSED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    # Graphs are millions of small objects without cycles: frequent collections only cost time.
    gc.set_threshold(200_000, 50, 100)
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except SkvizError as refusal:
        print(f"skviz: {printable(str(refusal))}", file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("skviz: there is not enough memory for this input", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return status


def _dispatch(argv: list[str]) -> int:
    first = argv[0] if argv else ""
    if first in ("-h", "--help"):
        print(_overview())
        return 0
    if first == "--version":
        print(f"skviz {__version__}")
        return 0
    name = argv.pop(0) if first in COMMANDS else "serve"
    command = import_module(f"skviz.cli.{name}")
    parser = Parser(prog=f"skviz {name}", description=command.__doc__, allow_abbrev=False)
    command.add_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    with progress_line():
        status: int = command.run(args)
    return status


def _overview() -> str:
    lines = [
        "usage: skviz [PATH…]            open the debugger",
        "       skviz COMMAND PATH …     `skviz COMMAND --help` says more",
        "",
        *(f"  {name:<9}{summary}" for name, summary in COMMANDS.items()),
        "",
        "`--sample NAME` stands for PATH everywhere. Try `skviz --sample small`.",
    ]
    return "\n".join(lines)

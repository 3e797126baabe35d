"""Running one subcommand: import its module, parse its arguments, and show its progress."""

import argparse
from contextlib import nullcontext
from importlib import import_module

from skviz.cli.output import progress_line
from skviz.cli.parsing import Parser
from skviz.text import tr
from skviz.work.pool import workers_allowed
from skviz.work.progress import stage


def run_subcommand(name: str, argv: list[str]) -> int:
    is_server = name == "serve"
    with progress_line(), workers_allowed(in_background=is_server):
        with stage(tr("Starting")):
            command = import_module(f"skviz.cli.{name}")
            parser = Parser(name, tr(command.DESCRIPTION))
            command.add_arguments(parser)
        args = parser.parse_intermixed_args(argv, argparse.Namespace(argv=argv))
        # A server mostly waits, and so shows no progress.
        with nullcontext() if is_server else stage(tr("Working")):
            status: int = command.run(args)
    return status

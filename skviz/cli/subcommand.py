"""Running one subcommand: import its module, parse its arguments, and show its progress."""

import argparse
from contextlib import nullcontext
from importlib import import_module
from typing import NoReturn

from skviz.cli.output import progress_line
from skviz.errors import UsageError
from skviz.text import tr
from skviz.work.pool import workers_allowed
from skviz.work.progress import stage


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(tr("{0} (see `{1} --help`)", message, self.prog))


def run_subcommand(name: str, argv: list[str]) -> int:
    is_server = name == "serve"
    with progress_line(), workers_allowed(in_background=is_server):
        with stage(tr("Starting")):
            command = import_module(f"skviz.cli.{name}")
            description = tr(command.DESCRIPTION)
            parser = Parser(prog=f"skviz {name}", description=description, allow_abbrev=False)
            command.add_arguments(parser)
        args = parser.parse_intermixed_args(argv, argparse.Namespace(argv=argv))
        # A server mostly waits, and so shows no progress.
        with nullcontext() if is_server else stage(tr("Working")):
            status: int = command.run(args)
    return status

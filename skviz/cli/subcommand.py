"""Running one subcommand: import its module, parse its arguments, and show its progress."""

import argparse
from contextlib import nullcontext
from importlib import import_module
from typing import NoReturn

from skviz.cli.output import progress_line
from skviz.errors import UsageError
from skviz.inputs.aside import forking_allowed
from skviz.text import tr
from skviz.work.progress import stage


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def run_subcommand(name: str, argv: list[str]) -> int:
    with progress_line(), forking_allowed():
        with stage("Starting"):
            command = import_module(f"skviz.cli.{name}")
            description = tr(getattr(command, "DESCRIPTION", command.__doc__))
            parser = Parser(prog=f"skviz {name}", description=description, allow_abbrev=False)
            command.add_arguments(parser)
        args = parser.parse_intermixed_args(argv, argparse.Namespace(argv=argv))
        # A server that waits is not at work.
        with nullcontext() if name == "serve" else stage("Working"):
            status: int = command.run(args)
    return status

"""argparse, made to speak the current language and to wrap by real width."""

import argparse
from typing import NoReturn

from skviz.errors import UsageError
from skviz.text import msg, tr
from skviz.text.language import NAMES
from skviz.text.width import wrap

_OWN_WORDS = (
    msg("usage: "),
    msg("options"),
    msg("positional arguments"),
    msg("show this help message and exit"),
    msg("argument %(argument_name)s: %(message)s"),
    msg("unrecognized arguments: %s"),
    msg("the following arguments are required: %s"),
    msg("expected one argument"),
    msg("invalid %(type)s value: %(value)r"),
    msg("invalid choice: %(value)r (choose from %(choices)s)"),
    msg("ignored explicit argument %r"),
)
"""Those of argparse's messages that skviz can cause."""

# argparse asks the process's gettext domain, and has no setting for another source. This private
# name has been the same in every Python 3.
argparse._ = tr  # type: ignore[attr-defined]


class _Formatter(argparse.HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return wrap(" ".join(text.split()), width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(wrap(" ".join(text.split()), width, indent, indent))


class Parser(argparse.ArgumentParser):
    def __init__(self, name: str, description: str) -> None:
        super().__init__(
            f"skviz {name}", None, description, formatter_class=_Formatter, allow_abbrev=False
        )
        # It was acted on before the parser was made. Here it is checked, and listed in the help.
        self.add_argument("--lang", choices=NAMES, help=tr("default: that of the locale"))

    def error(self, message: str) -> NoReturn:
        raise UsageError(tr("{0} (see `{1} --help`)", message, self.prog))

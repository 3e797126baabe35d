"""Everything that skviz refuses. A message is one line that names the cause."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class SkvizError(Exception):
    """The base of all refusals: status 2 on the command line, a message in the app."""


class InputError(SkvizError):
    """A file is missing, damaged or of another kind, or the compiler would refuse it too."""


class UnrecognisedError(InputError):
    """A file is of no kind that was looked for."""


class LimitError(InputError):
    """The input is past one of the limits in `skviz.inputs.limits`."""


class UsageError(SkvizError):
    """A flag, a setting or an edit makes no sense for this input."""


class MissingSettingsError(UsageError):
    """The dump does not record these settings, and they must not be guessed."""

    def __init__(self, message: str, names: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.names = tuple(names)


@contextmanager
def naming(subject: object, kind: type[SkvizError] = InputError) -> Iterator[None]:
    """Put `subject` before the refusals of this kind, from code that does not know the file."""
    try:
        yield
    except kind as refusal:
        raise type(refusal)(f"{subject}: {refusal}") from refusal

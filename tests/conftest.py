import json
from dataclasses import dataclass

import pytest

from skviz.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def refusal(self):
        """The message of a clean refusal: status 2, one line, no output."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err.strip()


@pytest.fixture
def skviz(capsys):
    """Run the command in this process: `skviz("split", path, "--json").json`."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return Outcome(status, captured.out, captured.err)

    return run

"""The samples that ship with skviz, listed in `data/<engine>/samples.json`."""

from pathlib import Path

import msgspec

from skviz.common.engine import ENGINE_NAMES
from skviz.common.resources import DATA
from skviz.errors import UsageError
from skviz.text import tr


class Sample(msgspec.Struct, frozen=True):
    name: str
    path: str
    """Relative to the list that names it."""
    note: str
    """One line on what to look at: a message, translated where it is shown."""


def samples_of(engine_name: str) -> list[Sample]:
    listing = DATA / engine_name / "samples.json"
    return msgspec.json.decode(listing.read_bytes(), type=list[Sample])


def sample_path(name: str) -> Path:
    """Where a sample is, to hand to an engine's `load`."""
    names = []
    for engine_name in ENGINE_NAMES:
        for sample in samples_of(engine_name):
            if sample.name == name:
                return DATA / engine_name / sample.path
            names.append(sample.name)
    raise UsageError(tr("there is no sample {0}; there are {1}", repr(name), ", ".join(names)))

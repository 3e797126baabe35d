"""What `split`, `verify`, `explain` and `advise` share."""

import argparse
import textwrap
from dataclasses import replace
from functools import partial

from skviz.cli import inputs, output
from skviz.options import Settings
from skviz.superkernel.assessment import Assessment, assess
from skviz.superkernel.engine import ENGINE
from skviz.superkernel.readers.folder import find_dumps
from skviz.superkernel.run import Launches
from skviz.superkernel.summary import caveats, launches_phrase, model_phrase, verdict_phrase
from skviz.superkernel.words import words_for

LINE_WIDTH = 100

_WITHOUT_QUEUES = replace(ENGINE, find=partial(find_dumps, with_queues=False))


def read_assessment(args: argparse.Namespace) -> Assessment:
    return assess(*inputs.read_input(args, _WITHOUT_QUEUES))


def read_with_flags(args: argparse.Namespace) -> tuple[Assessment, Settings, Settings]:
    """Also all the settings in force, and those of them that came from flags."""
    entry = inputs.chosen_entry(args, _WITHOUT_QUEUES)
    settings = inputs.settings_for(entry, args)
    flags = inputs.settings_for(replace(entry, settings={}), args)
    return assess(entry.read(), settings), settings, flags


def add_replay_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input(parser)
    inputs.add_options(parser, ENGINE.options)
    inputs.add_json(parser)


def wrapped(text: str, indent: int = 0) -> list[str]:
    margin = " " * indent
    return textwrap.wrap(text, LINE_WIDTH, initial_indent=margin, subsequent_indent=margin)


def launches_json(launches: Launches) -> dict[str, int | None]:
    return {"before": launches.before, "after": launches.after}


def print_heading(assessment: Assessment) -> None:
    phrases = [model_phrase(assessment), verdict_phrase(assessment), *caveats(assessment)]
    if assessment.counts_record:
        phrases.append(("counts_record",))
    phrases.append(launches_phrase(assessment.launches))
    output.print_lines(*map(words_for(assessment.run.graph).text, phrases))

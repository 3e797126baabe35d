"""What `split`, `verify`, `explain` and `advise` share."""

import argparse

from skviz.cli import inputs, output
from skviz.superkernel.assessment import Assessment
from skviz.superkernel.engine import ENGINE
from skviz.superkernel.summary import caveats, launches_phrase, model_phrase, verdict_phrase
from skviz.superkernel.words import words_for


def add_replay_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input(parser)
    inputs.add_options(parser, ENGINE.options)
    inputs.add_json(parser)


def print_heading(assessment: Assessment) -> None:
    phrases = [model_phrase(assessment), verdict_phrase(assessment), *caveats(assessment)]
    if assessment.counts_record:
        phrases.append(("counts_record",))
    phrases.append(launches_phrase(assessment.launches))
    output.print_lines(*map(words_for(assessment.run.graph).text, phrases))

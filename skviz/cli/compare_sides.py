"""Which dumps the arguments of `skviz compare` name, and in what order."""

import argparse
import os
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from skviz.compare_many.ranks import in_order_of_time
from skviz.discovery import Entry, choose, discover, preferred
from skviz.errors import InputError, UsageError
from skviz.inputs.sources import StrPath
from skviz.samples import sample_path
from skviz.text import tr


class Side(NamedTuple):
    name: str
    entry: Entry[Any]


def paths_in_order(args: argparse.Namespace) -> list[tuple[str, StrPath]]:
    """Each PATH and sample with its name. The parser keeps them apart, and so loses their order."""
    paths, samples = list(args.paths), list(args.sample)
    ordered: list[tuple[str, StrPath]] = []
    for before, word in pairwise(["", *args.argv]):
        if samples and word.partition("=")[0] == "--sample":
            ordered.append((samples[0], sample_path(samples.pop(0))))
        elif paths and word == paths[0] and before not in ("--sample", "--choose"):
            ordered.append((word, paths.pop(0)))
    if not ordered:
        raise UsageError(
            tr("give two PATHs, one PATH and what to change, or a folder of many dumps")
        )
    return ordered


def sides_in(
    paths: Sequence[tuple[str, StrPath]], choices: Sequence[str]
) -> tuple[list[Side], dict[str, str]]:
    """The dumps in all the paths, and the places that were skipped, each with the cause.

    As many choices as paths are one for each.
    """
    sides, skipped = [], {}
    for place, (name, path) in enumerate(paths):
        try:
            found = discover(path)
        except InputError as refusal:
            # Among many ranks, an unreadable one is listed. A path that does not exist is refused.
            if len(paths) <= 2 or not os.path.lexists(path):
                raise
            skipped[name] = str(refusal).removeprefix(f"{path}: ")
            continue
        wanted = [choices[place]] if len(choices) == len(paths) else choices
        by_choice = [choose(found.entries, choice, name) for choice in wanted]
        by_choice = by_choice or [list(found.entries)]
        if paths[1:] or choices[1:]:
            by_choice = [preferred(fitting) for fitting in by_choice]
        chosen = {entry.label: entry for fitting in by_choice for entry in fitting}
        prefix = "" if len(paths) == 1 else f"{name}: "
        is_alone = len(found.entries) == 1 and not found.skipped
        for entry in chosen.values():
            sides.append(Side(name if is_alone else prefix + entry.title, entry))
        if not wanted or len(chosen) > len(wanted):
            skipped |= {prefix + label: why for label, why in found.skipped.items()}
    for name, why in () if sides else skipped.items():
        raise InputError(tr("no dump could be compared: {0}: {1}", name, why))
    return sides, skipped


def earlier_and_later(sides: Sequence[Side]) -> tuple[Side, Side]:
    if len(sides) != 2:
        raise UsageError(
            tr("--fail-if-worse compares two runs, not {0}; name them with --choose", len(sides))
        )
    a, b = in_order_of_time({place: side.entry for place, side in enumerate(sides)})
    return sides[a], sides[b]

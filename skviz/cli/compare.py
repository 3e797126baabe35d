"""`skviz compare`: which runs the arguments name, and how they are compared."""

import argparse
import os
import shlex
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from skviz.cli import inputs, output
from skviz.cli.compare_report import (
    groups_json,
    left_out_json,
    print_groups,
    print_left_out,
    print_pair,
    print_ranking,
)
from skviz.common.engine import Comparison
from skviz.common.options import (
    Settings,
    as_arguments,
    merge_settings,
    run_borrowing,
    selections_among,
)
from skviz.compare_many.grouping import group_dumps
from skviz.compare_many.ranking import rank_dumps
from skviz.compare_many.ranks import in_order_of_time, order_remark
from skviz.discovery import Entry, choose, discover, preferred
from skviz.errors import InputError, SkvizError, UsageError, naming
from skviz.inputs.sources import StrPath
from skviz.samples import sample_path
from skviz.text import msg, tr

DESCRIPTION = msg(
    "Say what differs: between two dumps, between one and its what-if (give flags),"
    " or among many ranks or graphs. With more than one dump, flags apply to all. "
    "The status is 1 on a difference."
)

_WORSE = {
    True: msg("B is worse than A."),
    False: msg("B is no worse than A."),
    None: msg("These files cannot tell whether B is worse than A."),
}


class Side(NamedTuple):
    name: str
    entry: Entry[Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help=tr("dumps, sessions, or a folder or archive of many"),
    )
    parser.add_argument(
        "--sample", action="append", default=[], metavar="NAME", help=tr("as a PATH")
    )
    parser.add_argument(
        "--choose",
        action="append",
        default=[],
        metavar="NAME",
        help=tr("only the dumps that have this in their path; repeatable"),
    )
    parser.add_argument(
        "--fail-if-worse",
        action="store_true",
        help=tr("exit with 1 only if B is worse than A, and not for any difference"),
    )
    inputs.add_json(parser)
    inputs.add_options_of_all_engines(parser)


def run(args: argparse.Namespace) -> int:
    paths = _paths_in_order(args)
    sides, skipped = _sides(paths, args.choose)
    first = sides[0]
    if len(sides) == 1 and (versus := first.entry.versus):
        return _two_dumps(first, Side(f"{first.name}: {versus.short_name}", versus), {}, args)
    if len(sides) == 1 and (not skipped or (len(paths) == 1 and inputs.flags_given(args))):
        return _what_if(first, skipped, args)
    if len(sides) == 2 and 2 in (len(paths), len(args.choose)):
        return _two_dumps(first, sides[1], skipped, args)
    if args.fail_if_worse:
        return _two_dumps(*_earlier_and_later(sides), skipped, args)
    entries, names = [side.entry for side in sides], [side.name for side in sides]
    result = group_dumps(entries, inputs.flags_given(args))
    left_out = result.not_compared(names, skipped)
    ranking = rank_dumps(entries, names)
    if args.json:
        ranked = ranking.data if ranking else {}
        output.print_json({**groups_json(result, entries, names, left_out), **ranked})
    elif ranking:
        print_ranking(ranking, left_out)
    else:
        print_groups(result, entries, names, left_out)
    return int(result.differs or bool(left_out))


def _earlier_and_later(sides: Sequence[Side]) -> tuple[Side, Side]:
    if len(sides) != 2:
        raise UsageError(
            tr("--fail-if-worse compares two runs, not {0}; name them with --choose", len(sides))
        )
    a, b = in_order_of_time({place: side.entry for place, side in enumerate(sides)})
    return sides[a], sides[b]


def _paths_in_order(args: argparse.Namespace) -> list[tuple[str, StrPath]]:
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


def _sides(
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


def _what_if(side: Side, skipped: Mapping[str, str], args: argparse.Namespace) -> int:
    entry = side.entry
    flags = inputs.flags_for(entry, args)
    if not flags:
        raise UsageError(
            tr("{0} is one dump; give a second PATH, or flags or edits for a what-if", side.name)
        )
    dump, changed = _read(side), merge_settings(entry.settings, flags)

    def against_what_if(settings: Settings) -> int:
        comparison = _compare(entry, dump, settings, dump, changed)
        heading = [_line("A", side, settings), _line("B", side, changed)]
        return _report(comparison, heading, skipped, args)

    kept = {**entry.settings, **selections_among(entry.engine.options, flags)}
    return run_borrowing(against_what_if, kept, flags)


def _two_dumps(a: Side, b: Side, skipped: Mapping[str, str], args: argparse.Namespace) -> int:
    if a.entry.engine.name != b.entry.engine.name:
        raise UsageError(
            tr(
                "{0} is a {1} dump and {2} a {3} one, which cannot be compared",
                a.name,
                a.entry.engine.title,
                b.name,
                b.entry.engine.title,
            )
        )
    settings_a, settings_b = (inputs.settings_for(side.entry, args) for side in (a, b))
    comparison = _compare(a.entry, _read(a), settings_a, _read(b), settings_b)
    heading = [_line("A", a, settings_a), _line("B", b, settings_b), order_remark(a.entry, b.entry)]
    return _report(comparison, heading, skipped, args)


def _read(side: Side) -> Any:
    """A refusal names the side, since both have files of the same names."""
    with naming(side.name, SkvizError):
        inputs.warn_if_replay_changed(side.entry)
        return side.entry.read_for_report()


def _compare(
    entry: Entry[Any], dump_a: Any, settings_a: Settings, dump_b: Any, settings_b: Settings
) -> Comparison:
    if entry.engine.compare is None:
        raise UsageError(tr("{0} dumps cannot be compared", entry.engine.title))
    return entry.engine.compare(dump_a, settings_a, dump_b, settings_b)


def _line(letter: str, side: Side, settings: Settings) -> str:
    return f"{letter}: {side.name} {shlex.join(as_arguments(settings))}".strip()


def _report(
    comparison: Comparison,
    heading: Sequence[str],
    skipped: Mapping[str, str],
    args: argparse.Namespace,
) -> int:
    if args.json:
        output.print_json(
            {
                **comparison.data,
                "is_worse": comparison.is_worse,
                "not_compared": left_out_json(skipped),
            }
        )
    else:
        print_pair(heading, comparison)
        print_left_out(skipped)
        if args.fail_if_worse:
            output.print_prose(tr(_WORSE[comparison.is_worse]))
    if args.fail_if_worse:
        return int(bool(comparison.is_worse))
    return int(comparison.differs or bool(skipped))

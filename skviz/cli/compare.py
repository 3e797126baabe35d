"""`skviz compare`: two dumps, a dump and its what-if, or many."""

import argparse
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from skviz.cli import inputs, output
from skviz.cli.compare_report import (
    groups_json,
    left_out_json,
    print_groups,
    print_left_out,
    print_pair,
    print_ranking,
)
from skviz.cli.compare_sides import Side, earlier_and_later, paths_in_order, sides_in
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
from skviz.compare_many.ranks import order_remark
from skviz.errors import SkvizError, UsageError, naming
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
    paths = paths_in_order(args)
    sides, skipped = sides_in(paths, args.choose)
    first = sides[0]
    if len(sides) == 1 and (versus := first.entry.versus):
        return _two_dumps(first, Side(f"{first.name}: {versus.short_name}", versus), {}, args)
    if len(sides) == 1 and (not skipped or (len(paths) == 1 and inputs.flags_given(args))):
        return _what_if(first, skipped, args)
    if len(sides) == 2 and 2 in (len(paths), len(args.choose)):
        return _two_dumps(first, sides[1], skipped, args)
    if args.fail_if_worse:
        return _two_dumps(*earlier_and_later(sides), skipped, args)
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


def _what_if(side: Side, skipped: Mapping[str, str], args: argparse.Namespace) -> int:
    entry = side.entry
    flags = inputs.flags_for(entry, args)
    if not flags:
        raise UsageError(
            tr("{0} is one dump; give a second PATH, or flags or edits for a what-if", side.name)
        )
    dump, changed = _read(side), merge_settings(entry.settings, flags)

    def against_what_if(settings: Settings) -> int:
        comparison = entry.engine.compare(dump, settings, dump, changed)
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
    comparison = a.entry.engine.compare(_read(a), settings_a, _read(b), settings_b)
    heading = [_line("A", a, settings_a), _line("B", b, settings_b), order_remark(a.entry, b.entry)]
    return _report(comparison, heading, skipped, args)


def _read(side: Side) -> Any:
    """A refusal names the side, since both have files of the same names."""
    with naming(side.name, SkvizError):
        inputs.warn_if_replay_changed(side.entry)
        return side.entry.read_for_report()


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

"""Say what differs: between two dumps, between one and its what-if (give flags), or among many
ranks or graphs. With more than one dump, flags apply to all. The status is 1 on a difference."""

import argparse
import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from skviz.cli import inputs, output
from skviz.engines import Comparison, Listing
from skviz.entries import Entry, find_entries
from skviz.errors import MissingSettingsError, SkvizError, UsageError, naming
from skviz.options import Settings, as_arguments, merge_settings
from skviz.samples import sample_path
from skviz.survey import Survey, survey

LISTED_ROWS = 20
LISTED_ROWS_OF_A_GROUP = 6
NAMES_IN_A_LINE = 4
SELECTORS = ("function", "graph")
"""Settings that choose a part of a dump, and so hold for both sides of a what-if."""


class Side(NamedTuple):
    name: str
    entry: Entry[Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="dumps, sessions, or a folder or archive of many"
    )
    parser.add_argument("--sample", action="append", default=[], metavar="NAME", help="as a PATH")
    parser.add_argument(
        "--choose",
        action="append",
        default=[],
        metavar="NAME",
        help="only the dumps that have this in their path; repeatable",
    )
    inputs.add_json(parser)
    inputs.add_options_of_all_engines(parser)


def run(args: argparse.Namespace) -> int:
    paths = _paths_in_order(args)
    sides = _sides(paths, args.choose)
    if len(sides) == 1 and (versus := sides[0].entry.versus):
        return _two_dumps(sides[0], Side(f"{sides[0].name}: {versus.short_name}", versus), args)
    if len(sides) == 1:
        return _what_if(sides[0], args)
    if len(sides) == 2 and 2 in (len(paths), len(args.choose)):
        return _two_dumps(sides[0], sides[1], args)
    result = survey([side.entry for side in sides], inputs.flags_given(args))
    names = [side.name for side in sides]
    if args.json:
        output.print_json(_survey_json(result, names))
    else:
        _print_survey(result, names)
    return int(result.differs or bool(result.left_out))


def _paths_in_order(args: argparse.Namespace) -> list[tuple[str, Path]]:
    """Each PATH and sample with its name. The parser keeps them apart, and so loses their order."""
    paths, samples = list(args.paths), list(args.sample)
    ordered = []
    for before, word in pairwise(["", *args.argv]):
        if samples and word.partition("=")[0] == "--sample":
            ordered.append((samples[0], sample_path(samples.pop(0))))
        elif paths and word == paths[0] and before not in ("--sample", "--choose"):
            ordered.append((word, Path(paths.pop(0))))
    if not ordered:
        raise UsageError("give two PATHs, one PATH and what to change, or a folder of many dumps")
    return ordered


def _sides(paths: Sequence[tuple[str, Path]], choices: Sequence[str]) -> list[Side]:
    """The dumps in all the paths. As many choices as paths are one for each."""
    sides = []
    for place, (name, path) in enumerate(paths):
        entries = find_entries(path)
        wanted = [choices[place]] if len(choices) == len(paths) else choices
        for entry in _chosen(entries, wanted, name):
            inside = entry.label if len(paths) == 1 else f"{name}: {entry.label}"
            sides.append(Side(inside if entries[1:] else name, entry))
    return sides


def _chosen(entries: list[Entry[Any]], choices: Sequence[str], name: str) -> list[Entry[Any]]:
    chosen: dict[str, Entry[Any]] = {}
    for choice in choices:
        exact = [entry for entry in entries if entry.label == choice]
        fitting = exact or [entry for entry in entries if choice in entry.label]
        if not fitting:
            raise UsageError(f"{name} holds no dump called {choice!r}")
        chosen |= {entry.label: entry for entry in fitting}
    return list(chosen.values()) or entries


def _what_if(side: Side, args: argparse.Namespace) -> int:
    entry = side.entry
    flags = inputs.flags_for(entry, args)
    if not flags:
        raise UsageError(
            f"{side.name} is one dump; give a second PATH, or flags or edits for a what-if"
        )
    dump, changed = _read(side), merge_settings(entry.settings, flags)

    def against_what_if(shared: Sequence[str]) -> int:
        kept = {**entry.settings, **{name: flags[name] for name in shared if name in flags}}
        return _report(side, dump, kept, side, dump, changed, args.json)

    try:
        return against_what_if(SELECTORS)
    except MissingSettingsError as missing:
        return against_what_if((*SELECTORS, *missing.names))


def _two_dumps(a: Side, b: Side, args: argparse.Namespace) -> int:
    if a.entry.engine.name != b.entry.engine.name:
        raise UsageError(
            f"{a.name} is a {a.entry.engine.title} dump and {b.name} a {b.entry.engine.title} "
            "one, which cannot be compared"
        )
    settings_a, settings_b = (inputs.settings_for(side.entry, args) for side in (a, b))
    return _report(a, _read(a), settings_a, b, _read(b), settings_b, args.json)


def _read(side: Side) -> Any:
    """A refusal names the side, since both have files of the same names."""
    with naming(side.name, SkvizError):
        inputs.warn_if_replay_changed(side.entry)
        return side.entry.read()


def _report(
    a: Side,
    dump_a: Any,
    settings_a: Settings,
    b: Side,
    dump_b: Any,
    settings_b: Settings,
    as_json: bool,
) -> int:
    engine = a.entry.engine
    if engine.compare is None:
        raise UsageError(f"{engine.title} dumps cannot be compared")
    comparison = engine.compare(dump_a, settings_a, dump_b, settings_b)
    if as_json:
        output.print_json(comparison.data)
    else:
        for letter, side, settings in (("A", a, settings_a), ("B", b, settings_b)):
            output.print_lines(
                f"{letter}: {side.name} {shlex.join(as_arguments(settings))}".strip()
            )
        output.print_lines("")
        _print_comparison(comparison, LISTED_ROWS)
    return int(comparison.differs)


def _print_comparison(comparison: Comparison, limit: int) -> None:
    output.print_prose(*comparison.summary)
    for listing in comparison.listings:
        if listing.rows:
            _print_listing(listing, limit)


def _print_listing(listing: Listing, limit: int) -> None:
    output.print_lines("", listing.title)
    output.print_table(listing.columns, listing.rows[:limit])
    if len(listing.rows) > limit:
        output.print_lines(f"… and {len(listing.rows) - limit:,} more.")


def _print_survey(result: Survey, names: Sequence[str]) -> None:
    compared = sum(len(group.members) for group in result.groups)
    if result.differs:
        output.print_lines(f"{compared} dumps, in {len(result.groups)} groups that differ.")
    elif compared > 1:
        which = " that could be compared" if result.left_out else ""
        output.print_lines(f"All {compared} dumps{which} are the same.")
    else:
        output.print_lines("Only one dump could be read.")
    for number, group in enumerate(result.groups, start=1):
        role = f"Group {number}" + (" (B), against group 1 (A)" if number > 1 else "")
        output.print_lines("", f"== {role}: {len(group.members)} of {compared} ==")
        members = [names[member] for member in group.members]
        for start in range(0, len(members), NAMES_IN_A_LINE):
            output.print_lines("  " + ", ".join(members[start : start + NAMES_IN_A_LINE]))
        if group.comparison and compared > 1:
            output.print_lines("")
            _print_comparison(group.comparison, LISTED_ROWS_OF_A_GROUP)
    if result.left_out:
        output.print_lines("", "== Not compared ==")
        output.print_lines(*(f"  {names[place]}: {why}" for place, why in result.left_out.items()))


def _survey_json(result: Survey, names: Sequence[str]) -> dict[str, Any]:
    groups = [
        {
            "members": [names[member] for member in group.members],
            "comparison": group.comparison.data if group.comparison else None,
        }
        for group in result.groups
    ]
    left_out = [{"name": names[place], "error": why} for place, why in result.left_out.items()]
    return {"differs": result.differs, "groups": groups, "not_compared": left_out}

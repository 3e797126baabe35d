"""Sorting many dumps into groups that are the same, and comparing each with the usual one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import Any

from skviz.common.engine import engine_named
from skviz.common.options import merge_settings, parse_settings
from skviz.compare_many.groups import GraphGroups, Group, Grouping
from skviz.compare_many.ranks import arrange, in_order_of_time
from skviz.compare_many.reading import Reader
from skviz.discovery import Entry
from skviz.errors import InputError
from skviz.text import tr


def group_dumps(
    entries: Sequence[Entry[Any]], flags: Mapping[str, object] | None = None
) -> Grouping:
    """Group entries that `discover` gave, each replayed with `flags` over its own settings."""
    comparable, left_out = _of_one_engine(entries, flags or {})
    arrangement = arrange(comparable)
    for place in comparable.keys() - chain.from_iterable(arrangement.graphs.values()):
        left_out[place] = tr("its path does not say which of the graphs it is")
        del comparable[place]
    with closing(Reader(comparable)) as reader:
        fingerprints = reader.fingerprints()
        if not fingerprints:
            raise InputError(tr("no dump could be compared: {0}", reader.refusals[min(comparable)]))
        graphs = [
            GraphGroups(name, _groups(alike, reader))
            for name, places in arrangement.graphs.items()
            if (alike := _alike(places, fingerprints, entries))
        ]
    left_out |= reader.refusals
    return Grouping(graphs, dict(sorted(left_out.items())), arrangement.absences)


def _alike(
    places: Sequence[int], prints: Mapping[int, str], entries: Sequence[Entry[Any]]
) -> list[list[int]]:
    """The dumps of each fingerprint, the usual ones first."""
    by_print: dict[str, list[int]] = {}
    for place in sorted(prints.keys() & places):
        by_print.setdefault(prints[place], []).append(place)
    alike = sorted(by_print.values(), key=len, reverse=True)
    rivals = {members[0]: entries[members[0]] for members in alike if len(members) == len(alike[0])}
    usual = in_order_of_time(rivals)[:1]
    return sorted(alike, key=lambda members: members[0] not in usual)


def _of_one_engine(
    entries: Sequence[Entry[Any]], flags: Mapping[str, object]
) -> tuple[dict[int, Entry[Any]], dict[int, str]]:
    """The entries of the commonest engine, and what is wrong with the others."""
    ((name, _),) = Counter(entry.engine.name for entry in entries).most_common(1)
    engine = engine_named(name)
    given = parse_settings(engine.options, flags)
    comparable, left_out = {}, {}
    for place, entry in enumerate(entries):
        if entry.engine.name == name:
            comparable[place] = replace(entry, settings=merge_settings(entry.settings, given))
        else:
            left_out[place] = tr("a {0} dump among {1} dumps", entry.engine.title, engine.title)
    return comparable, left_out


def _groups(alike: Sequence[list[int]], reader: Reader) -> list[Group]:
    """Dumps with different fingerprints still share a group if their comparison finds nothing."""
    usual, *others = alike
    if not others:
        return [Group(usual, reader.compare(usual[0], usual[1:][-1:]).get(usual[-1]))]
    comparisons = reader.compare(usual[0], (members[0] for members in others))
    agreeing = [place for place, comparison in comparisons.items() if not comparison.differs]
    # Two dumps may differ in something that the usual ones do not record.
    among_them = reader.compare(agreeing[0], agreeing[1:]) if agreeing else {}
    if any(comparison.differs for comparison in among_them.values()):
        usual, *others = sorted(alike, key=lambda members: members[0] != agreeing[0])
        comparisons = reader.compare(usual[0], (members[0] for members in others))

    same, odd = [*usual], []
    remarks: dict[int, Sequence[str]] = {}
    for members in others:
        comparison = comparisons.get(members[0])
        if comparison is None:
            reader.refusals |= dict.fromkeys(members, reader.refusals[members[0]])
        elif comparison.differs:
            odd.append(Group(members, comparison))
        else:
            same += members
            if comparison.skipped:
                remarks |= dict.fromkeys(members, comparison.skipped)
    agreement = None if odd else next(iter(comparisons.values()), None)
    return [Group([usual[0], *sorted(same[1:])], agreement, remarks), *odd]

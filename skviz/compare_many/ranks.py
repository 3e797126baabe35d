"""How the dumps of a job relate: which are one graph in several processes, and which came first."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

from skviz.discovery import Entry
from skviz.text import tr

T = TypeVar("T")
Process = tuple[str, ...]
"""The folders above its graphs."""


class Absence(NamedTuple):
    """A graph that other processes have, and one lacks."""

    graph: str
    sibling: int
    sibling_graph: str
    """A dump that this process does have, and its graph's name."""

    def name_beside(self, sibling_name: str) -> str:
        """What the dump would be called."""
        return sibling_name.rpartition(self.sibling_graph)[0] + self.graph


class Arrangement(NamedTuple):
    graphs: Mapping[str, Sequence[int]]
    """The dumps of each graph, by its usual name. The name is empty if all go together."""
    absences: Sequence[Absence] = ()


def arrange(entries: Mapping[int, Entry[Any]]) -> Arrangement:
    """Graph by graph, if several processes hold several graphs. Otherwise all go together.

    A process with the usual number of graphs is matched by their order, since the runtime's ids
    may be shifted in it. Any other is matched by name.
    """
    processes = _by_process(entries)
    if len(processes) < 2 or all(len(held) == 1 for held in processes.values()):
        return Arrangement({"": list(entries)})
    counts = Counter(tuple(held) for held in processes.values())
    usual = max(counts, key=lambda names: (counts[names], len(names)))
    matched = [
        dict(zip(usual, held, strict=True)) if len(held) == len(usual) else {n: n for n in held}
        for held in processes.values()
    ]
    names = sorted({name for own_names in matched for name in own_names}, key=_numbers)
    graphs: dict[str, list[int]] = {name: [] for name in names}
    absences = []
    for held, own_names in zip(processes.values(), matched, strict=True):
        first = next(iter(held))
        for name in names:
            if name in own_names:
                graphs[name] += held[own_names[name]]
            else:
                absences.append(Absence(name, held[first][0], first))
    return Arrangement(graphs, absences)


def in_order_of_time(entries: Mapping[T, Entry[Any]]) -> list[T]:
    """The keys, with the earliest run first. Dumps of several PATHs keep the order of those."""
    paths = {entry.origin and entry.origin[0] for entry in entries.values()}
    if len(entries) > 1 and len(paths) == 1 and all(e.compiled_at() for e in entries.values()):
        return sorted(entries, key=lambda key: entries[key].compiled_at())
    return list(entries)


def order_remark(a: Entry[Any], b: Entry[Any]) -> str:
    """Which of two dumps is the earlier run, if their logs say."""
    times = a.compiled_at(), b.compiled_at()
    if not all(times) or times[0] == times[1]:
        return ""
    earlier, later = "AB" if times[0] < times[1] else "BA"
    return tr(
        "{0} is the earlier run ({1}), and {2} the later ({3}).",
        earlier,
        min(times),
        later,
        max(times),
    )


def _by_process(entries: Mapping[int, Entry[Any]]) -> dict[Process, dict[str, list[int]]]:
    """Each process's graphs in order. Dumps whose path names no graph are left out."""
    located = [(*where, place) for place, entry in entries.items() if (where := _locate(entry))]
    processes: dict[Process, dict[str, list[int]]] = {process: {} for process, _, _ in located}
    for process, graph, place in sorted(located, key=lambda each: _numbers(each[1])):
        processes[process].setdefault(graph, []).append(place)
    return processes


def _locate(entry: Entry[Any]) -> tuple[Process, str] | None:
    assert entry.origin is not None
    path, label = entry.origin
    parts = PurePath(os.path.abspath(path)).parts  # noqa: PTH100 (resolve follows links)
    if label != parts[-1]:
        parts += PurePath(label).parts
    # The label is the graph's folder, or a file in it.
    for depth in (-1, -2):
        if entry.engine.graph_pattern and re.fullmatch(entry.engine.graph_pattern, parts[depth]):
            return parts[:depth], parts[depth]
    return None


def _numbers(name: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]+", name)]

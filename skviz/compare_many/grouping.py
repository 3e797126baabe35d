"""Many ranks or graphs at once: which are the same, and how the odd ones out differ."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from skviz.common.engine import Comparison, engine_named
from skviz.common.options import Settings, merge_settings, parse_settings
from skviz.compare_many.ranks import Absence, arrange, in_order_of_time
from skviz.discovery import Entry, discover
from skviz.errors import InputError, LimitError, SkvizError, UsageError
from skviz.sessions.format import digest
from skviz.work.progress import stage

T = TypeVar("T")


@dataclass(frozen=True)
class Group:
    """Dumps of one graph that are the same."""

    members: Sequence[int]
    """Positions among the entries that were given."""
    comparison: Comparison | None = None
    """The first of the usual group as A, and this group's first as B. The usual group has one only
    if it is the only group: its first against another."""
    remarks: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """What could not be compared between the first member (A) and some others (B)."""

    @property
    def is_partial(self) -> bool:
        return bool(self.remarks or (self.comparison and self.comparison.skipped))


@dataclass(frozen=True)
class GraphGroups:
    name: str
    """Empty if all the dumps were compared with one another."""
    groups: Sequence[Group]
    """The usual one first: the largest or, of equally large ones, the earliest."""

    @property
    def size(self) -> int:
        return sum(len(group.members) for group in self.groups)


@dataclass(frozen=True)
class Survey:
    graphs: Sequence[GraphGroups]
    left_out: Mapping[int, str]
    """For each entry that could not be compared, why not."""
    absences: Sequence[Absence] = ()

    @property
    def groups(self) -> list[Group]:
        return [group for graph in self.graphs for group in graph.groups]

    @property
    def differs(self) -> bool:
        return any(graph.groups[1:] for graph in self.graphs)

    def headline(self, not_compared: int) -> str:
        """The result in one line, given the number of places that were not compared."""
        sizes = [graph.size for graph in self.graphs]
        which = " that could be compared" if not_compared else ""
        extent = " in what they record" if any(group.is_partial for group in self.groups) else ""
        if max(sizes) == 1:
            result = "Only one dump could be read." if sizes == [1] else "No graph is there twice."
        elif sizes[1:]:
            odd = [graph.name for graph in self.graphs if graph.groups[1:]]
            verdict = f"differ in {', '.join(odd)}" if odd else f"are the same{extent}"
            result = f"{sum(sizes)} dumps of {len(sizes)} graphs. The processes{which} {verdict}."
        elif self.differs:
            result = f"{sizes[0]} dumps, in {len(self.groups)} groups that differ."
        else:
            result = f"All {sizes[0]} dumps{which} are the same{extent}."
        return f"{result} Not compared: {not_compared}." if not_compared else result

    def not_compared(self, names: Sequence[str], skipped: Mapping[str, str]) -> dict[str, str]:
        """The cause for each name: dumps left out, graphs absent, and places `skipped`."""
        absent = (each.name_beside(names[each.sibling]) for each in self.absences)
        return {
            **{names[place]: why for place, why in self.left_out.items()},
            **dict.fromkeys(absent, "this process lacks a graph that another has"),
            **skipped,
        }


class _Job(NamedTuple):
    """An entry, as it is sent to another process."""

    engine: str
    path: str
    label: str
    settings: Settings


def survey(entries: Sequence[Entry[Any]], flags: Mapping[str, object] | None = None) -> Survey:
    """Group entries that `discover` gave, each replayed with `flags` over its own settings.

    The work is done in new processes, one for each core, so any thread may call this. As ever with
    `multiprocessing`, a script must guard its main code with `if __name__ == "__main__"`.
    """
    jobs, left_out = _jobs(entries, flags or {})
    arrangement = arrange({place: entries[place] for place in jobs})
    for place in jobs.keys() - chain.from_iterable(arrangement.graphs.values()):
        left_out[place] = "its path does not say which of the graphs it is"
        del jobs[place]
    with _workers(len(jobs)) as pool:
        singles = {place: (job,) for place, job in jobs.items()}
        prints = _run_all(pool, "Reading the dumps", _fingerprint, singles, left_out)
        if not prints:
            raise InputError(f"no dump could be compared: {left_out[min(jobs)]}")

        def compare_with(first: int, others: Iterable[int]) -> dict[int, Comparison]:
            pairs = {place: (jobs[first], jobs[place]) for place in others}
            return _run_all(pool, "Comparing the dumps", _compare, pairs, left_out)

        graphs = [
            GraphGroups(name, _groups(alike, compare_with, left_out))
            for name, places in arrangement.graphs.items()
            if (alike := _alike(places, prints, entries))
        ]
    return Survey(graphs, dict(sorted(left_out.items())), arrangement.absences)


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


def _jobs(
    entries: Sequence[Entry[Any]], flags: Mapping[str, object]
) -> tuple[dict[int, _Job], dict[int, str]]:
    """The entries of the commonest engine, and what is wrong with the others."""
    ((name, _),) = Counter(entry.engine.name for entry in entries).most_common(1)
    engine = engine_named(name)
    if engine.compare is None:
        raise UsageError(f"{engine.title} dumps cannot be compared")
    given = parse_settings(engine.options, flags)
    jobs, left_out = {}, {}
    for place, entry in enumerate(entries):
        assert entry.origin is not None
        if entry.engine.name == name:
            jobs[place] = _Job(name, *entry.origin, merge_settings(entry.settings, given))
        else:
            left_out[place] = f"a {entry.engine.title} dump among {engine.title} dumps"
    return jobs, left_out


def _groups(
    alike: Sequence[list[int]],
    compare_with: Callable[[int, Iterable[int]], dict[int, Comparison]],
    left_out: dict[int, str],
) -> list[Group]:
    """The comparison has the last word: a fingerprint may tell apart what it does not."""
    usual, *others = alike
    if not others:
        return [Group(usual, compare_with(usual[0], usual[1:][-1:]).get(usual[-1]))]
    comparisons = compare_with(usual[0], (members[0] for members in others))
    agreeing = [place for place, comparison in comparisons.items() if not comparison.differs]
    # Two dumps may differ in something that the usual ones do not record.
    among_them = compare_with(agreeing[0], agreeing[1:]) if agreeing else {}
    if any(comparison.differs for comparison in among_them.values()):
        usual, *others = sorted(alike, key=lambda members: members[0] != agreeing[0])
        comparisons = compare_with(usual[0], (members[0] for members in others))

    same, odd = [*usual], []
    remarks: dict[int, Sequence[str]] = {}
    for members in others:
        comparison = comparisons.get(members[0])
        if comparison is None:
            left_out.update(dict.fromkeys(members, left_out[members[0]]))
        elif comparison.differs:
            odd.append(Group(members, comparison))
        else:
            same += members
            if comparison.skipped:
                remarks |= dict.fromkeys(members, comparison.skipped)
    agreement = None if odd else next(iter(comparisons.values()), None)
    return [Group([usual[0], *sorted(same[1:])], agreement, remarks), *odd]


@contextmanager
def _workers(jobs: int) -> Iterator[Executor]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A fork would copy the locks that a server's other threads hold.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(jobs, cores or 1), context, _prepare_worker)
    try:
        yield pool
    except BrokenProcessPool as fault:
        raise LimitError("a process that read dumps died, perhaps for lack of memory") from fault
    finally:
        pool.shutdown(cancel_futures=True)


def _run_all(
    pool: Executor,
    label: str,
    work: Callable[..., T],
    jobs: Mapping[int, Sequence[_Job]],
    refusals: dict[int, str],
) -> dict[int, T]:
    """The results in the order of `jobs`. A job that is refused goes into `refusals`."""
    with stage(label, len(jobs)) as progress:
        # Workers start here, and would print a traceback if Ctrl-C came during their imports.
        _hold_interrupts(True)
        try:
            futures = {place: pool.submit(work, *arguments) for place, arguments in jobs.items()}
        finally:
            _hold_interrupts(False)
        for _ in as_completed(futures.values()):
            progress.done += 1
    results = {}
    for place, future in futures.items():
        try:
            results[place] = future.result()
        except SkvizError as refusal:
            refusals[place] = str(refusal)
    return results


def _hold_interrupts(hold: bool) -> None:
    """For this thread, and for the processes that it starts."""
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT])


def _prepare_worker() -> None:
    """A worker ends silently on Ctrl-C, and does not outlive its parent."""
    gc.set_threshold(200_000, 50, 100)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _hold_interrupts(False)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _fingerprint(job: _Job) -> str:
    dump, fingerprint = _read(*job[:3]), engine_named(job.engine).fingerprint
    return fingerprint(dump, job.settings) if fingerprint else digest([dump, job.settings])


def _compare(a: _Job, b: _Job) -> Comparison:
    compare = engine_named(a.engine).compare
    assert compare is not None
    return compare(_read(*a[:3]), a.settings, _read(*b[:3]), b.settings)


@lru_cache(maxsize=2)
def _read(engine: str, path: str, label: str) -> Any:
    entry = _entries(engine, path).get(label)
    if entry is None:
        raise InputError(f"{label}: it is no longer there")
    return entry.read()


@lru_cache(maxsize=1)
def _entries(engine: str, path: str) -> dict[str, Entry[Any]]:
    return {entry.label: entry for entry in discover(path, engine_named(engine)).entries}

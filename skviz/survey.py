"""Many ranks or graphs at once: which are the same, and how the odd ones out differ."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from skviz.engines import Comparison, engine_named
from skviz.entries import Entry, find_entries
from skviz.errors import InputError, LimitError, SkvizError, UsageError
from skviz.options import Settings, merge_settings, parse_settings
from skviz.progress import stage
from skviz.session import digest

T = TypeVar("T")


@dataclass(frozen=True)
class Group:
    """Dumps that are the same."""

    members: Sequence[int]
    """Positions among the entries that were given."""
    comparison: Comparison | None = None
    """The first of the usual group as A, and this group's first as B. The usual group has one only
    if it is the only group: its first against its last."""


@dataclass(frozen=True)
class Survey:
    groups: Sequence[Group]
    """The largest first, which counts as the usual one."""
    left_out: Mapping[int, str]
    """For each entry that could not be compared, why not."""

    @property
    def differs(self) -> bool:
        return len(self.groups) > 1


class _Job(NamedTuple):
    """An entry, as it is sent to another process."""

    engine: str
    path: str
    label: str
    settings: Settings


def survey(entries: Sequence[Entry[Any]], flags: Mapping[str, object] | None = None) -> Survey:
    """Group entries that `find_entries` gave, each replayed with `flags` over its own settings.

    The work is done in new processes, one for each core, so any thread may call this. As ever with
    `multiprocessing`, a script must guard its main code with `if __name__ == "__main__"`.
    """
    jobs, left_out = _jobs(entries, flags or {})
    with _workers(len(jobs)) as pool:
        singles = {place: (job,) for place, job in jobs.items()}
        prints = _run_all(pool, "Reading the dumps", _fingerprint, singles, left_out)
        alike: dict[str, list[int]] = {}
        for place, fingerprint in prints.items():
            alike.setdefault(fingerprint, []).append(place)
        if not alike:
            raise InputError(f"no dump could be compared: {left_out[min(jobs)]}")
        usual, *odd = sorted(alike.values(), key=len, reverse=True)
        rivals = [members[0] for members in odd] or usual[-1:]
        pairs = {place: (jobs[usual[0]], jobs[place]) for place in rivals}
        comparisons = _run_all(pool, "Comparing the dumps", _compare, pairs, left_out)
    return Survey(_groups(usual, odd, comparisons, left_out), dict(sorted(left_out.items())))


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
    usual: list[int],
    odd: list[list[int]],
    comparisons: Mapping[int, Comparison],
    left_out: dict[int, str],
) -> list[Group]:
    """The comparison has the last word: a fingerprint may tell apart what it does not."""
    groups = []
    for members in odd:
        comparison = comparisons.get(members[0])
        if comparison is None:
            left_out.update(dict.fromkeys(members, left_out[members[0]]))
        elif comparison.differs:
            groups.append(Group(members, comparison))
        else:
            usual = [usual[0], *sorted(usual[1:] + members)]
    agreement = None if groups else next(iter(comparisons.values()), None)
    return [Group(usual, agreement), *groups]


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
    return {entry.label: entry for entry in find_entries(path, engine_named(engine))}

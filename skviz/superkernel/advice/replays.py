"""The advisor's replays. Those of a large model run on other cores, a few steps ahead.

Working ahead changes neither a result nor the count of replays: a replay counts when the advisor
asks for it, and one that it never asks for is dropped.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from skviz.common.options import Settings, merge_settings
from skviz.errors import SkvizError
from skviz.superkernel.advice.remedy import Remedy, combined
from skviz.superkernel.compiler.run import Launches, Run
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.runs.what_if import replay_dump
from skviz.work.pool import Task, Workers
from skviz.work.shared import Shared

T = TypeVar("T")
Remedies = Sequence[Remedy]

WORTHWHILE_NODES = 1500
"""With fewer, the whole advisor takes about as long as starting the workers."""
MOST_AHEAD = 8


def identity(remedies: Remedies) -> object:
    """Equal for remedies that make the same changes. Edits keep their order; options have none."""
    return frozenset(combined(remedies).items())


class Replays:
    def __init__(self, dump: Dump, settings: Settings, run: Run) -> None:
        """`run` is the replay of `dump` under `settings`, which all remedies build on."""
        self.count = 0
        self._dump, self._settings, self._run = dump, settings, run
        self._workers = Workers(is_worthwhile=len(dump.nodes) >= WORTHWHILE_NODES)
        self._launches: dict[object, Launches | None] = {}
        self._expected: Iterator[Remedies] = iter(())
        self._started: dict[object, Task[Launches | None]] = {}

    def expect(self, upcoming: Iterable[Remedies]) -> None:
        """Say what `launches` will be asked for next, in order. It replaces the last such list."""
        for task in self._started.values():
            task.cancel()
        self._started.clear()
        self._expected = iter(upcoming)

    def launches(self, remedies: Remedies) -> Launches | None:
        """None if the compiler would refuse the changed model."""
        key = identity(remedies)
        if key not in self._launches:
            self._start(remedies)
            self._work_ahead()
            self._launches[key] = self._started.pop(key).result()
            self.count += 1
        return self._launches[key]

    def run(self, remedies: Remedies) -> Run:
        """The whole replay, made in this process."""
        if not remedies:
            return self._run
        self.count += 1
        return replay_dump(self._dump, self._with(remedies))

    def examine(self, remedies: Remedies, question: Callable[[Run], T]) -> T:
        """What a top-level function says of the whole replay, which may be made in a worker."""
        if not remedies:
            return question(self._run)
        self.count += 1
        return self._workers.start(_examine, self._shared, self._with(remedies), question).result()

    def _work_ahead(self) -> None:
        # One more than there are workers, so that none waits while a result is taken.
        wanted = min(self._workers.count, MOST_AHEAD) + 1
        while len(self._started) < wanted and (remedies := next(self._expected, None)):
            self._start(remedies)

    def _start(self, remedies: Remedies) -> None:
        key = identity(remedies)
        if key not in self._launches and key not in self._started:
            self._started[key] = self._workers.start(_launches, self._shared, self._with(remedies))

    def _with(self, remedies: Remedies) -> Settings:
        return merge_settings(self._settings, combined(remedies))

    @cached_property
    def _shared(self) -> Shared[Dump]:
        dump = self._dump
        if not self._workers.count:
            return Shared(dump)
        # A worker needs no record, once the rules that it bears out are known.
        return Shared(Dump(dump.model_id, self._run.options, dump.stream_ids, dump.nodes))


def _launches(dump: Shared[Dump], settings: Settings) -> Launches | None:
    try:
        return replay_dump(dump.value, settings).launches
    except SkvizError:
        return None


def _examine(dump: Shared[Dump], settings: Settings, question: Callable[[Run], T]) -> T:
    return question(replay_dump(dump.value, settings))

"""A run as a trace: the replayed dispatch if it matches the record, and otherwise the record.

The rules of the dispatch are in `dispatch.py`. The facts of each step are a `Moment`. The tracks
hold tasks: `pending` those that wait for no task but are in no queue yet, `ready` each with its
place in the order of arrival, `running` each with its core's number, and `done`.
"""

from collections.abc import Collection, Sequence
from itertools import count
from typing import Any, NamedTuple

from skviz.common.trace import Action, Trace
from skviz.pypto.model.task_record import NO_CORE
from skviz.pypto.tasks import dispatch
from skviz.pypto.tasks.check import Check
from skviz.pypto.tasks.dispatch import Dispatch, Entry
from skviz.pypto.tasks.waits import Waits

START, END, RESULT = "START", "END", "RESULT"
"""The rules of a record. Only `RESULT` ends a replay too."""
PENDING, READY, RUNNING, DONE = "pending", "ready", "running", "done"
DISPATCH_PHASE, RECORD_PHASE = "dispatch", "record"


class Moment(NamedTuple):
    time: int
    facts: Any = None
    """As in the dispatch's log."""
    ends_turn: bool = False
    """Its scheduler takes no more tasks from this queue in this step."""


def trace_of(waits: Waits, check: Check, tasks: Collection[int]) -> Trace:
    """The steps that are about `tasks`."""
    if check.agrees and check.dispatch:
        return _replayed(waits, check.dispatch, tasks)
    return _recorded(waits, tasks)


def _replayed(waits: Waits, replay: Dispatch, tasks: Collection[int]) -> Trace:
    trace = Trace()
    trace.begin(DISPATCH_PHASE)
    pending, ready, running, done = map(trace.track, (PENDING, READY, RUNNING, DONE))
    arrivals = count()
    for place, (rule, cycle, task, facts) in enumerate(replay.log):
        if task is None:
            if first := [each for each in facts[1] if each in tasks]:
                for each in first:
                    ready.set(each, next(arrivals))
                trace.add(Action.BEGIN, rule, None, Moment(cycle, facts))
        elif task not in tasks:
            continue
        elif rule == dispatch.READY:
            pending.drop(task)
            ready.set(task, next(arrivals))
            trace.add(Action.MOVE, rule, task, Moment(cycle, facts))
        elif rule == dispatch.DISPATCH:
            ends_turn = _ends_turn(waits, replay.log[place : place + 2])
            running.set(task, replay.core_of[task])
            trace.add(Action.PICK, rule, task, Moment(cycle, facts, ends_turn))
            ready.drop(task)
        else:
            for each in filter(tasks.__contains__, facts[1]):
                pending.set(each)
            running.drop(task)
            ready.drop(task)
            done.set(task)
            trace.add(Action.VERDICT, rule, task, Moment(cycle, facts))
    trace.add(Action.RESULT, RESULT, None, Moment(replay.total or 0))
    return trace


def _ends_turn(waits: Waits, entries: Sequence[Entry]) -> bool:
    if len(entries) < 2:
        return True
    (rule, cycle, task, facts), (next_rule, next_cycle, next_task, next_facts) = entries
    if (rule, cycle, facts[0]) != (next_rule, next_cycle, next_facts[0]):
        return True
    kinds, kind_of = waits.record.kinds, waits.record.kind_of
    return len({kinds[kind_of[each or 0]].core_type for each in (task, next_task)}) > 1


def _recorded(waits: Waits, tasks: Collection[int]) -> Trace:
    record, trace = waits.record, Trace()
    trace.begin(RECORD_PHASE)
    ready, running, done = map(trace.track, (READY, RUNNING, DONE))
    events = []
    for task in tasks:
        if record.core_of[task] != NO_CORE:
            start, end = record.starts[task], record.ends[task]
            # At one time, what ends goes first, unless it has only just started.
            events += [(start, 2, task, START), (end, 0 if end > start else 3, task, END)]
            if record.has_dependencies:
                events.append((waits.ready_at(task), 1, task, READY))
    for time, _, task, rule in sorted(events):
        if rule == READY:
            ready.set(task, time - waits.first_start)
        elif rule == START:
            ready.drop(task)
            running.set(task, record.cores[record.core_of[task]].number)
            trace.add(Action.PICK, rule, task, Moment(time))
        else:
            running.drop(task)
            done.set(task)
            trace.add(Action.VERDICT, rule, task, Moment(time))
    trace.add(Action.RESULT, RESULT, None, Moment(waits.last_end))
    return trace

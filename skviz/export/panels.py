"""The inspector's panels for a page, in packed parts. Workers help with those of a large graph."""

import gzip
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from skviz.common.options import Settings
from skviz.export.claims import Claims, new_claims
from skviz.text import tr
from skviz.views.base import RunView, view_named
from skviz.views.opened import Opened
from skviz.views.page import to_json
from skviz.views.panels import without_server
from skviz.views.scene import NODE
from skviz.work.pool import Task, Workers
from skviz.work.progress import stage
from skviz.work.shared import Shared

MANY_NODES = 10_000
"""Fewer are rendered before a worker has replayed the run."""
MOST_HELPERS = 4
PART_PANELS = 1_000
"""Rendering no more at a time keeps the memory small, and lets all processes end together."""

Parts = dict[int, bytes]
"""By their numbers."""


@contextmanager
def panels_begun(opened: Opened) -> Iterator[Callable[[], list[bytes]]]:
    """Begin with the panels that wait for no background work.

    It gives a function that does the rest, once the run has settled, and returns all parts.
    """
    run = opened.run
    nodes = (each for each in run.selections() if each.startswith(NODE))
    workers = Workers(is_worthwhile=any(islice(nodes, MANY_NODES, None)))
    # One core is left for the rest of the page.
    helpers = min(workers.count - 1, MOST_HELPERS)
    if helpers < 1:
        parts = _render(run, early=True)
        yield lambda: _in_order(parts, _render(run, early=False))
        return
    source = (opened.entry.engine.name, Shared(opened.dump), opened.settings)
    with new_claims() as claims:
        tasks = [workers.start(_help, *source, claims) for _ in range(helpers)]
        yield lambda: _finish(run, claims, tasks)


def packed(content: bytes, level: int = 3) -> bytes:
    return b64encode(gzip.compress(content, compresslevel=level, mtime=0))


def _finish(run: RunView, claims: Claims, tasks: Sequence[Task[Parts]]) -> list[bytes]:
    late = _render(run, early=False)
    early = _render(run, early=True, claims=claims)
    with stage(tr("Rendering the panels")):
        for task in tasks:
            early |= task.result()
    return _in_order(early, late)


def _in_order(*groups: Parts) -> list[bytes]:
    return [parts[number] for parts in groups for number in sorted(parts)]


def _selections(run: RunView, early: bool) -> list[str]:
    """The early ones are final before the run has settled."""
    if not run.has_background_work:
        return list(run.selections()) if early else []
    return [each for each in run.selections() if each.startswith(NODE) == early]


def _help(engine_name: str, dump: Shared[Any], settings: Settings, claims: Claims) -> Parts:
    view = view_named(engine_name)
    run = view.run(view.prepare(dump.value), settings)
    return _render(run, early=True, claims=claims)


def _render(run: RunView, early: bool, claims: Claims | None = None) -> Parts:
    """With `claims`, only the parts that no other process has taken."""
    selections = _selections(run, early)
    parts = {}
    with without_server(), stage(tr("Rendering the panels"), len(selections)) as progress:
        for number, start in enumerate(range(0, len(selections), PART_PANELS)):
            progress.done = start
            if claims and not claims.take(number):
                continue
            details = {}
            for selection in selections[start : start + PART_PANELS]:
                # A worker must not start the background work again.
                if claims is None:
                    run.keep_working()
                details[selection] = run.details(selection)
            parts[number] = packed(to_json(details))
    return parts

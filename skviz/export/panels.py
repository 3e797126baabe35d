"""The inspector's panels for a page, in packed parts. Workers render those of a large graph."""

import gzip
from base64 import b64encode
from collections.abc import Sequence
from itertools import islice
from typing import Any

from skviz.common.options import Settings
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
MOST_SHARES = 4
PART_PANELS = 2_000
"""Rendering no more at a time keeps the memory small."""


def start_nodes(opened: Opened) -> list[Task[list[bytes]]]:
    """Tasks that render the panels of all nodes. Without workers, it is done on return."""
    run = opened.run
    nodes = (each for each in run.selections() if each.startswith(NODE))
    workers = Workers(is_worthwhile=any(islice(nodes, MANY_NODES, None)))
    # One core is left for the rest of the page.
    shares = min(workers.count - 1, MOST_SHARES)
    if shares < 1:
        parts = _render(run, _selections(run, of_nodes=True))
        return [Task(lambda: parts)]
    source = (opened.entry.engine.name, Shared(opened.dump), opened.settings)
    return [workers.start(_render_share, *source, share, shares) for share in range(shares)]


def render_others(run: RunView) -> list[bytes]:
    return _render(run, _selections(run, of_nodes=False))


def packed(content: bytes) -> bytes:
    return b64encode(gzip.compress(content, compresslevel=4, mtime=0))


def _selections(run: RunView, of_nodes: bool) -> list[str]:
    return [each for each in run.selections() if each.startswith(NODE) == of_nodes]


def _render_share(
    engine_name: str, dump: Shared[Any], settings: Settings, share: int, shares: int
) -> list[bytes]:
    view = view_named(engine_name)
    run = view.run(view.prepare(dump.value), settings)
    nodes = _selections(run, of_nodes=True)
    own = nodes[len(nodes) * share // shares : len(nodes) * (share + 1) // shares]
    return _render(run, own, keeps_working=False)


def _render(run: RunView, selections: Sequence[str], keeps_working: bool = True) -> list[bytes]:
    parts = []
    with without_server(), stage(tr("Rendering the panels"), len(selections)) as progress:
        for start in range(0, len(selections), PART_PANELS):
            details = {}
            for selection in selections[start : start + PART_PANELS]:
                if keeps_working:
                    run.keep_working()
                details[selection] = run.details(selection)
            parts.append(packed(to_json(details)))
            progress.done += len(details)
    return parts

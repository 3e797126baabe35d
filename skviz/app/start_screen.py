"""The start screen: the lists of dumps, their groups, and the samples."""

from dataclasses import replace
from typing import Any

from skviz.app.dumps import SAMPLE, Dumps
from skviz.app.uploads import wanted_pattern
from skviz.common.engine import ENGINE_NAMES
from skviz.compare_many.grouping import group_dumps
from skviz.compare_many.ranking import rank_dumps
from skviz.compare_many.ranks import order_remark
from skviz.discovery import Entry
from skviz.errors import UsageError
from skviz.samples import samples_of
from skviz.text import tr
from skviz.views.base import view_named
from skviz.views.panels import render


def start_screen(dumps: Dumps, grouped: str | None = None) -> dict[str, Any]:
    """`grouped` is the key of a list whose dumps are shown in groups."""
    engines = [{"view": view_named(name), "samples": samples_of(name)} for name in ENGINE_NAMES]
    lists = [
        {
            "key": key,
            "entries": _listed(dumps, key),
            "skipped": dict(each.skipped),
            "groups": groups_panel(dumps, key) if key == grouped else "",
        }
        for key, each in reversed(list(dumps.lists.items()))
    ]
    html = render("templates/start.html", engines=engines, lists=lists, sample_prefix=SAMPLE)
    return {"html": html, "wanted": wanted_pattern()}


def groups_panel(dumps: Dumps, key: str = "") -> str:
    """The dumps of one list in groups of identical ones, with the odd ones out."""
    # The other side of a session's comparison is no dump of its own.
    listed = {address: entry for address, entry in _listed(dumps, key).items() if entry.origin}
    entries, skipped = list(listed.values()), dumps.lists[key].skipped
    if len(entries) < 2:
        raise UsageError(tr("there is only one dump here, and nothing to compare it with"))
    result = group_dumps(entries)
    is_one_source = len({entry.source_name for entry in entries}) == 1
    return render(
        "templates/groups.html",
        grouping=result,
        ranking=rank_dumps(
            entries, [entry.title if is_one_source else entry.full_name for entry in entries]
        ),
        entries=entries,
        addresses=list(listed),
        left_out=result.not_compared([entry.full_name for entry in entries], skipped),
        order_remark=order_remark,
    )


def _listed(dumps: Dumps, key: str) -> dict[str, Entry[Any]]:
    """The dumps of one list by address, each with the settings that it opens with."""
    return {
        dumps.address_of(dump_id): replace(
            dumps.entry(dump_id), settings=dumps.settings_of(dump_id)
        )
        for dump_id in dumps.lists[key].dump_ids
    }

"""The parts of the page that are about dumps rather than about a run: header and start screen."""

from dataclasses import replace
from typing import Any

from skviz.app.library import SAMPLE, Address, Library, join_address
from skviz.app.uploads import wanted_pattern
from skviz.common.engine import ENGINE_NAMES
from skviz.common.options import Settings
from skviz.compare_many.grouping import group_dumps
from skviz.compare_many.ranking import rank_dumps
from skviz.compare_many.ranks import order_remark
from skviz.discovery import Entry
from skviz.errors import UsageError
from skviz.export import FORMATS
from skviz.samples import samples_of
from skviz.text import tr
from skviz.views.base import view_named
from skviz.views.opened import Opened
from skviz.views.panels import render


def header(library: Library, address: Address, opened: Opened) -> dict[str, Any]:
    entry, engine = opened.entry, opened.entry.engine
    others = [
        (library.address_of(dump_id), other)
        for dump_id, other in list(library.entries.items())
        if other.engine is engine and dump_id != address.dump_id
    ]
    comparable = [(target, _full_name(other)) for target, other in others]
    comparable += [
        (join_address(SAMPLE + sample.name, {}), tr("sample {0}", sample.name))
        for sample in samples_of(engine.name)
        if SAMPLE + sample.name not in (address.dump_id, *library.entries)
    ]
    settings = opened.recorded_settings
    recorded = "" if settings is None else join_address(address.dump_id, settings)
    if recorded:
        comparable.insert(0, (recorded, tr("this dump as recorded")))
    crumbs = render(
        "templates/crumbs.html",
        name=entry.source_name,
        place="" if entry.label in (entry.source_name, ".") else entry.label,
        kind=opened.kind,
        others=others,
    )
    menus = render(
        "templates/menus.html",
        engine=engine,
        comparable=comparable,
        formats=FORMATS,
        tables=[tab for tab in opened.tabs() if tab.table],
    )
    return {"crumbs": crumbs, "size": opened.run.size(), "menus": menus, "recorded": recorded}


def draft_offer(address: Address, draft: Settings) -> str:
    target = join_address(address.dump_id, draft)
    return render("templates/draft.html", address=target, draft=draft)


def start_screen(library: Library, grouped: str | None = None) -> dict[str, Any]:
    """`grouped` is the key of a list whose dumps are shown in groups."""
    engines = [{"view": view_named(name), "samples": samples_of(name)} for name in ENGINE_NAMES]
    lists = [
        {
            "key": key,
            "entries": _listed(library, key),
            "skipped": dict(each.skipped),
            "groups": groups_panel(library, key) if key == grouped else "",
        }
        for key, each in reversed(list(library.lists.items()))
    ]
    html = render("templates/start.html", engines=engines, lists=lists, sample_prefix=SAMPLE)
    return {"html": html, "wanted": wanted_pattern()}


def groups_panel(library: Library, key: str = "") -> str:
    """The dumps of one list in groups of identical ones, with the odd ones out."""
    # The other side of a session's comparison is no dump of its own.
    listed = {address: entry for address, entry in _listed(library, key).items() if entry.origin}
    entries, skipped = list(listed.values()), library.lists[key].skipped
    if len(entries) < 2:
        raise UsageError(tr("there is only one dump here, and nothing to compare it with"))
    result = group_dumps(entries)
    is_one_source = len({entry.source_name for entry in entries}) == 1
    return render(
        "templates/groups.html",
        grouping=result,
        ranking=rank_dumps(
            entries, [entry.title if is_one_source else _full_name(entry) for entry in entries]
        ),
        entries=entries,
        addresses=list(listed),
        left_out=result.not_compared([_full_name(entry) for entry in entries], skipped),
        order_remark=order_remark,
    )


def _full_name(entry: Entry[Any]) -> str:
    return f"{entry.source_name} / {entry.title}"


def _listed(library: Library, key: str) -> dict[str, Entry[Any]]:
    """The dumps of one list by address, each with the settings that it opens with."""
    return {
        library.address_of(dump_id): replace(
            library.entry(dump_id), settings=library.settings_of(dump_id)
        )
        for dump_id in library.lists[key].dump_ids
    }

"""What the app shows above a run: its name, its menus, and the offer of kept edits."""

from typing import Any

from skviz.app.address import Address, join_address
from skviz.app.dumps import SAMPLE, Dumps
from skviz.common.options import Settings
from skviz.export import FORMATS
from skviz.samples import samples_of
from skviz.text import tr
from skviz.views.opened import Opened
from skviz.views.panels import render


def header(dumps: Dumps, address: Address, opened: Opened) -> dict[str, Any]:
    entry, engine = opened.entry, opened.entry.engine
    others = [
        (dumps.address_of(dump_id), other)
        for dump_id, other in list(dumps.entries.items())
        if other.engine is engine and dump_id != address.dump_id
    ]
    comparable = [(target, other.full_name) for target, other in others]
    comparable += [
        (join_address(SAMPLE + sample.name, {}), tr("sample {0}", sample.name))
        for sample in samples_of(engine.name)
        if SAMPLE + sample.name not in (address.dump_id, *dumps.entries)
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
        tables=[tab for tab in opened.tabs(at_once=True) if tab.table],
    )
    return {"crumbs": crumbs, "size": opened.run.size(), "menus": menus, "recorded": recorded}


def draft_offer(address: Address, draft: Settings) -> str:
    target = join_address(address.dump_id, draft)
    return render("templates/draft.html", address=target, draft=draft)

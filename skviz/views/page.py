"""What the player needs of a run besides its scene, in the app and in an exported page alike."""

from collections.abc import Sequence
from typing import Any

import msgspec

from skviz.sessions.format import Note, Place
from skviz.views.base import Tab
from skviz.views.opened import Opened


def to_json(data: object) -> bytes:
    """Panels, which are `Markup`, become plain strings."""
    return msgspec.json.encode(data, enc_hook=str)


def page_data(
    opened: Opened, place: Place, notes: Sequence[Note], at_once: bool = False
) -> dict[str, Any]:
    """With `at_once`, a long run's tabs may be incomplete, and the player asks again."""
    opening = opened.run.opening()
    if opened.comparison:
        opening = msgspec.structs.replace(opening, selection="")
    return {
        "title": f"{opened.names[0]} · {opened.kind}",
        "fileStem": opened.entry.short_name.partition(".")[0] or "model",
        "basis": opened.run.basis(),
        "answer": opened.run.answer(),
        "tabs": described_tabs(opened.tabs(at_once)),
        "hasAllTabs": not (at_once and opened.run.is_long),
        "opening": opening,
        "place": place,
        "notes": described_notes(opened, notes),
        "variants": opened.variants(),
        "warning": opened.change_since_saved,
    }


def described_notes(opened: Opened, notes: Sequence[Note]) -> list[dict[str, Any]]:
    return [msgspec.structs.asdict(note) | {"isHere": opened.is_about(note)} for note in notes]


def described_tabs(tabs: Sequence[Tab]) -> list[dict[str, Any]]:
    return [_describe(tab) for tab in tabs]


def tab_content(tab: Tab, selection: str) -> dict[str, Any]:
    return {
        "panel": tab.panel(selection) if tab.panel else "",
        "plots": tab.plots() if tab.plots else (),
    }


def _describe(tab: Tab) -> dict[str, Any]:
    return {
        "key": tab.key,
        "title": tab.title,
        "count": tab.count,
        "hint": tab.hint,
        "followsSelection": tab.follows_selection,
        "hasContent": bool(tab.panel or tab.plots),
        "hasTable": bool(tab.table),
    }

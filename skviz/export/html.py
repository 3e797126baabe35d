"""A run as one page that needs neither Python nor a network: the app's own frame, player and
panels, with every answer that the server would give worked out in advance."""

from base64 import b64encode
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from msgspec import Raw

from skviz.errors import InputError
from skviz.export.extras import Extras
from skviz.export.panels import packed, panels_begun
from skviz.export.session import session
from skviz.text import tr
from skviz.text.bilingual import MARKS, OR, Bilingual, for_user
from skviz.text.language import NAMES, current_language
from skviz.views.base import STEPS_TAB
from skviz.views.columns import as_lines, in_columns
from skviz.views.document import GRAPH_PROPERTIES, document, script_url
from skviz.views.libraries import graph_library_paths, plotly_path
from skviz.views.opened import SIDES_TAB, Opened
from skviz.views.page import page_data, tab_content, to_json
from skviz.views.panels import render, without_server

_OF_THE_PLAYER = (STEPS_TAB.key, SIDES_TAB)


class _Answers(NamedTuple):
    data: bytes
    """As JSON."""
    title: str
    has_plots: bool


def page(opened: Opened, extras: Extras) -> bytes:
    """It has both languages if the run was opened, and this is called, in `speaking_both`."""
    _require_no_marks(opened, extras)
    with without_server(), panels_begun(opened) as finish_panels, ThreadPoolExecutor(1) as packer:
        saved = session(opened, extras)
        answers = _answers(opened, extras)
        # Compressing frees the interpreter, so it runs beside the rendering.
        packed_data = packer.submit(packed, answers.data, level=2)
        parts = finish_panels()
    contents = {
        "data": packed_data.result(),
        "details": b" ".join(parts),
        "session": b64encode(saved),
    }
    return _document(answers.title, contents, answers.has_plots)


def _document(title: str, contents: Mapping[str, bytes], has_plots: bool) -> bytes:
    """The contents are large, and slow to handle as text. So they go into slots at the end."""
    paths = [*graph_library_paths(), *([plotly_path()] if has_plots else [])]
    libraries = {path.name: script_url(path.read_bytes()).encode() for path in paths}
    is_bilingual = isinstance(current_language(), Bilingual)
    html = document(
        "templates/standalone.html",
        {"graph": GRAPH_PROPERTIES, "pageLanguages": list(NAMES.items()) if is_bilingual else []},
        title=title,
        libraries=[_slot(name) for name in libraries],
        **{name: _slot(name) for name in contents},
    )
    fillings = {**contents, **libraries}
    pieces = for_user(html).split(OR)
    return b"".join(fillings[each] if at % 2 else each.encode() for at, each in enumerate(pieces))


def _slot(name: str) -> str:
    """Once a language is chosen, no other text has this mark."""
    return f"{OR}{name}{OR}"


def _require_no_marks(opened: Opened, extras: Extras) -> None:
    """In a name, they could make the player cut a piece out of the markup."""
    sides = filter(None, (opened, opened.versus))
    given = [(side.dump, side.settings, side.entry.label, side.entry.source_name) for side in sides]
    content = to_json((given, opened.entry.short_name, extras))
    if any(mark.encode() in content for mark in MARKS):
        raise InputError(tr("a name or a note holds U+FDD0 to U+FDD2, which a page cannot carry"))


def _answers(opened: Opened, extras: Extras) -> _Answers:
    """Each large part becomes JSON at once, so that the next can use its memory."""
    run = opened.run
    scene = _scene_of(opened)
    run.settle()
    shown = [
        tab
        for tab in opened.tabs()
        if (tab.panel or tab.plots or tab.key in _OF_THE_PLAYER) and not tab.follows_selection
    ]
    tabs, has_plots = {}, False
    for tab in shown:
        content = tab_content(tab, "")
        has_plots |= bool(content["plots"])
        tabs[tab.key] = Raw(to_json(content))
        del content
    described = page_data(opened, extras.place, extras.notes)
    described["tabs"] = [
        tab | {"hasTable": False} for tab in described["tabs"] if tab["key"] in tabs
    ]
    described["crumbs"] = render("templates/crumbs.html", kind=opened.kind, name=opened.names[0])
    described["size"] = run.size()
    data = {
        "page": described,
        "scene": scene,
        "sides": opened.sides,
        "versus": _scene_of(opened.versus) if opened.versus and opened.sides else None,
        "tabs": tabs,
    }
    return _Answers(to_json(data), described["title"], has_plots)


def _scene_of(opened: Opened) -> str:
    return as_lines(in_columns(opened.run.scene())).decode()

"""The routes that the player calls. Most take the run's address in the parameter `address`.

Whatever changes something uses PUT or DELETE, which a page of another origin cannot send.
"""

from contextlib import ExitStack
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, Response, g, request, send_file
from msgspec import Struct

from skviz.app.address import Address
from skviz.app.arrivals import Arrivals
from skviz.app.header import draft_offer, header
from skviz.app.library import Library, VersusLacksSettingsError
from skviz.app.start_screen import start_screen
from skviz.app.uploads import Uploads
from skviz.common.engine import all_engines
from skviz.common.options import Kind
from skviz.errors import MissingSettingsError, SkvizError, UsageError
from skviz.export import Extras, export, format_named
from skviz.sessions import store
from skviz.sessions.format import Note, Place
from skviz.text import tr
from skviz.views.libraries import plotly_path
from skviz.views.opened import Opened
from skviz.views.page import described_notes, described_tabs, page_data, tab_content, to_json
from skviz.work.jobs import foreground
from skviz.work.progress import Progress, watched

T = TypeVar("T")

REFUSED = 422
JOB_HEADER = "X-Skviz-Job"


class ExportRequest(Struct):
    suffix: str
    place: Place
    anonymise: bool = False
    table: str | None = None


class Api:
    def __init__(self, library: Library, uploads: Uploads) -> None:
        self._library = library
        self._uploads = uploads
        self._arrivals = Arrivals(library)
        self._jobs: dict[str, Progress] = {}

    def blueprint(self) -> Blueprint:
        routes = Blueprint("api", __name__, url_prefix="/api")
        routes.get("/start")(self.start)
        routes.get("/arrivals")(self.arrivals)
        routes.get("/page")(self.page)
        routes.get("/scene")(self.scene)
        routes.get("/steps")(self.steps)
        routes.get("/sides")(self.sides)
        routes.get("/details")(self.details)
        routes.get("/tabs")(self.tabs)
        routes.get("/tab")(self.tab)
        routes.get("/progress/<job>")(self.progress)
        routes.get("/plotly.js")(self.plotly)
        routes.put("/action/<action>")(self.act)
        routes.route("/notes", methods=["GET", "PUT", "DELETE"])(self.notes)
        routes.get("/notes/revision")(self.notes_revision)
        routes.route("/draft", methods=["PUT", "DELETE"])(self.draft)
        routes.put("/export")(self.export)
        routes.put("/upload/<batch>/file")(self.receive)
        routes.put("/upload/<batch>")(self.finish)
        routes.delete("/upload/<batch>")(self.remove_upload)
        routes.before_request(self._watch)
        routes.teardown_request(lambda _: g.watching.close())
        routes.errorhandler(SkvizError)(_refuse)
        return routes

    def start(self) -> Response:
        return _json(start_screen(self._library, request.args.get("groups")))

    def arrivals(self) -> Response:
        if not self._library.watched:
            return _json(None)
        seen = request.args.get("seen", -1, type=int)
        return _json(self._arrivals.offer(seen, request.args.get("dump", "")))

    @foreground()
    def page(self) -> Response:
        address, opened = self._address(), self._opened()
        kept = self._library.load(address.dump_id).notebook.read()
        if address.versus:
            self._notes_of(self._library.parse(address.versus))  # takes in those of a session
        page = page_data(opened, opened.saved_place, kept.notes, at_once=True)
        page["notesRevision"] = kept.revision
        page["warning"] = page["warning"] or kept.trouble
        page |= header(self._library, address, opened)
        page["hasEdits"] = any(
            option.kind is Kind.LIST and option.name in address.settings
            for option in opened.entry.engine.options
        )
        if kept.draft and not page["hasEdits"]:
            page["draft"] = draft_offer(address, kept.draft)
        return _json(page)

    def scene(self) -> Response:
        whole = request.args.get("whole") == "true"
        return _gzipped(self._library.scene(self._address(), whole, request.args.get("held", "")))

    def steps(self) -> Response:
        return _gzipped(self._library.steps(self._address()))

    def sides(self) -> Response:
        opened = self._opened()
        return _json({"sides": opened.sides, "address": opened.swapped_address})

    def details(self) -> Response:
        return _json(self._opened().run.details(request.args.get("selection", "")))

    def tabs(self) -> Response:
        return _json(described_tabs(self._opened().tabs()))

    def tab(self) -> Response:
        tab = self._opened().tab(request.args.get("tab", ""))
        return _json(tab_content(tab, request.args.get("selection", "")))

    def progress(self, job: str) -> Response:
        return _json(self._jobs.get(job, Progress()).describe())

    def plotly(self) -> Response:
        return send_file(plotly_path(), max_age=3600)

    def act(self, action: str) -> Response:
        self._opened().run.act(action)
        return _json(None)

    def notes(self) -> Response:
        opened, notebook = self._opened(), self._library.load(self._address().dump_id).notebook
        change = {"PUT": notebook.put, "DELETE": notebook.remove}.get(request.method)
        is_as_asked = change(_body(Note)) if change else True
        kept = notebook.read()
        notes = described_notes(opened, kept.notes)
        return _json({"notes": notes, "notesRevision": kept.revision, "isAsAsked": is_as_asked})

    def notes_revision(self) -> Response:
        """Tabs poll this, so it reads no dump. The page reports a damaged store."""
        try:
            return _json(store.revision())
        except UsageError:
            return _json(0)

    def draft(self) -> Response:
        address = self._address()
        settings = address.settings if request.method == "PUT" else {}
        self._library.load(address.dump_id).notebook.keep_draft(settings)
        return _json(None)

    def export(self) -> Response:
        asked = _body(ExportRequest)
        address = self._address()
        versus_notes = self._notes_of(self._library.parse(address.versus)) if address.versus else ()
        extras = Extras(asked.place, self._notes_of(address), asked.table, versus_notes)
        form = format_named(asked.suffix)
        with form.speaking():
            content = export(self._opened(), form, extras, asked.anonymise)
        return Response(content, mimetype="application/octet-stream")

    def receive(self, batch: str) -> Response:
        name = request.args.get("name", "")
        self._uploads.receive(batch, name, request.stream, request.content_length or 0)
        return _json(None)

    def finish(self, batch: str) -> Response:
        wants_one = request.args.get("wantsOne") == "true"
        open_run = self._address() if request.args.get("address") else None
        return _json(self._uploads.finish(batch, wants_one, open_run))

    def remove_upload(self, batch: str) -> Response:
        return _json(self._uploads.remove(batch))

    def _notes_of(self, address: Address) -> tuple[Note, ...]:
        return self._library.load(address.dump_id).notebook.read().notes

    def _address(self) -> Address:
        return self._library.parse(request.args.get("address", ""))

    def _opened(self) -> Opened:
        return self._library.open(self._address())

    def _watch(self) -> None:
        g.watching = ExitStack()
        if job := request.headers.get(JOB_HEADER):
            self._jobs[job] = Progress()
            g.watching.callback(self._jobs.pop, job, None)
            g.watching.enter_context(watched(self._jobs[job]))


def _json(data: Any, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store"}
    return Response(to_json(data), status, headers, "application/json")


def _gzipped(content: bytes) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "no-store"}
    return Response(content, mimetype="application/jsonl", headers=headers)


def _body(shape: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except msgspec.DecodeError as fault:
        raise UsageError(tr("that cannot be saved: {0}", fault)) from fault


def _refuse(refusal: SkvizError) -> Response:
    names = refusal.names if isinstance(refusal, MissingSettingsError) else ()
    missing = [{"name": name, "label": _label_of(name)} for name in names]
    is_of_versus = isinstance(refusal, VersusLacksSettingsError)
    return _json({"message": str(refusal), "missing": missing, "isOfVersus": is_of_versus}, REFUSED)


def _label_of(name: str) -> str:
    options = (option for engine in all_engines() for option in engine.options)
    return next(tr(option.label or option.help) for option in options if option.name == name)

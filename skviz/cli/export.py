"""`skviz export`: saving a run as a file."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from skviz.cli.inputs import (
    add_attachments,
    add_input,
    add_json,
    add_options_of_all_engines,
    chosen_entry,
    flags_for,
    settings_for,
)
from skviz.cli.output import print_json, print_lines
from skviz.common.atomic import require_free, write_file
from skviz.common.engine import all_engines
from skviz.common.options import Settings, run_borrowing, selections_among
from skviz.discovery import Entry, find_entry
from skviz.errors import UsageError
from skviz.export import Extras, export, format_named
from skviz.export.pids import input_without_pids
from skviz.sessions.format import Note, Place
from skviz.sessions.notes import Notebook
from skviz.text import msg, tr
from skviz.views.opened import Opened

DESCRIPTION = msg(
    "Save a run. The suffix of FILE picks the format: .skviz (a session), .html (a "
    "page that needs nothing), .md (a report), .trace.json (for Perfetto and "
    "MindStudio Insight) or .csv (a table)."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--force", action="store_true", help=tr("replace FILE if it exists"))
    parser.add_argument("--step", type=int, metavar="N", help=tr("the step at which it opens"))
    parser.add_argument(
        "--table", metavar="NAME", help=tr("for .csv: which one; default the first")
    )
    parser.add_argument("--versus", metavar="PATH", help=tr("include a comparison with this dump"))
    parser.add_argument(
        "--anonymise",
        "--anonymize",
        action="store_true",
        help=tr("SuperKernel: replace kernel and region names, and drop notes"),
    )
    add_json(parser)
    add_attachments(parser, all_engines())
    add_options_of_all_engines(parser)


def run(args: argparse.Namespace) -> int:
    form = format_named(args.output.name)
    require_free(args.output, args.force)
    entry = chosen_entry(args)
    settings, dump = settings_for(entry, args), entry.read()
    if form.has_advice:
        entry.engine.start_workers(dump)
    with form.speaking():
        opened = _with_versus(_open(entry, dump, settings), args)
        wants_notes = form.has_notes and not args.anonymise
        of_session = entry.session.notes if entry.session else ()
        notes = _notes(entry, dump, of_session) if wants_notes else ()
        versus_notes = _versus_notes(opened, args) if wants_notes else ()
        extras = Extras(_place(opened, args.step), notes, args.table, versus_notes)
        content = export(opened, form, extras, args.anonymise)
    write_file(args.output, content, replace=args.force)
    if args.json:
        print_json({"file": str(args.output), "format": form.suffix, "bytes": len(content)})
    else:
        wrote = (
            msg("Wrote {0} ({1:bytes}), with your notes.")
            if notes or versus_notes
            else msg("Wrote {0} ({1:bytes}).")
        )
        print_lines(tr(wrote, args.output, len(content)))
    return 0


def _notes(entry: Entry[Any], dump: Any, of_session: tuple[Note, ...]) -> tuple[Note, ...]:
    kept = Notebook(entry.engine, dump, of_session).read()
    if kept.trouble:
        raise UsageError(kept.trouble)
    return kept.notes


def _versus_notes(opened: Opened, args: argparse.Namespace) -> tuple[Note, ...]:
    if opened.versus is None:
        return ()
    other, session = opened.versus.entry, opened.entry.session
    of_session = other.session.notes if other.session else ()
    if session and args.versus is None:
        of_session = session.versus_notes
    return _notes(other, other.read(), of_session)


def _open(entry: Entry[Any], dump: Any, settings: Settings) -> Opened:
    # Taking the pids out now spares `export` a second replay.
    return Opened.of(entry, *input_without_pids(entry.engine, dump, settings))


def _with_versus(opened: Opened, args: argparse.Namespace) -> Opened:
    entry = opened.entry
    other = entry.versus if args.versus is None else find_entry(args.versus, entry.engine)
    if other is None:
        return opened
    selections = selections_among(entry.engine.options, flags_for(entry, args))
    open_other = partial(_open, other, other.read())
    versus = run_borrowing(open_other, {**other.settings, **selections}, opened.settings)
    return replace(opened, versus=versus)


def _place(opened: Opened, step: int | None) -> Place:
    if step is None:
        return opened.saved_place
    last = len(opened.run.scene().steps) - 1
    if not 0 <= step <= last:
        raise UsageError(
            tr("--step takes a number from 0 to {0} for this run, not {1}", last, step)
        )
    return msgspec.structs.replace(opened.saved_place, step=step, selection="", viewport=None)

"""Save a run. The suffix of FILE picks the format: .skviz (a session), .html (a page that needs
nothing), .md (a report), .trace.json (for Perfetto and MindStudio Insight) or .csv (a table)."""

import argparse
from dataclasses import replace
from pathlib import Path

import msgspec

from skviz.atomic import require_free, write_file
from skviz.cli.inputs import (
    add_input,
    add_json,
    add_options_of_all_engines,
    chosen_entry,
    settings_for,
)
from skviz.cli.output import print_json, print_lines
from skviz.entries import find_entry
from skviz.errors import UsageError
from skviz.export import Extras, export, format_named
from skviz.notebook import Notebook
from skviz.session import Place
from skviz.views.opened import Opened
from skviz.words import format_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    parser.add_argument("--step", type=int, metavar="N", help="the step at which it opens")
    parser.add_argument("--table", metavar="NAME", help="for .csv: which one; default the first")
    parser.add_argument("--versus", metavar="PATH", help="include a comparison with this dump")
    parser.add_argument(
        "--anonymise",
        "--anonymize",
        action="store_true",
        help="SuperKernel: replace kernel and region names, and drop notes",
    )
    add_json(parser)
    add_options_of_all_engines(parser)


def run(args: argparse.Namespace) -> int:
    form = format_named(args.output.name)
    require_free(args.output, args.force)
    opened = _open(args)
    notes = Notebook(opened.dump, opened.entry.session).read().notes
    extras = Extras(_place(opened, args.step), notes, args.table)
    content = export(opened, form, extras, args.anonymise)
    write_file(args.output, content, replace=args.force)
    if args.json:
        print_json({"file": str(args.output), "format": form.suffix, "bytes": len(content)})
    else:
        has_notes = notes and form.has_notes and not args.anonymise
        remark = ", with your notes" if has_notes else ""
        print_lines(f"Wrote {args.output} ({format_bytes(len(content))}){remark}.")
    return 0


def _open(args: argparse.Namespace) -> Opened:
    entry = chosen_entry(args)
    settings = settings_for(entry, args)
    opened = Opened.of(entry, entry.read(), settings)
    other = find_entry(args.versus, entry.engine) if args.versus else entry.versus
    if other is None:
        return opened
    return replace(opened, versus=Opened.of(other, other.read(), other.settings))


def _place(opened: Opened, step: int | None) -> Place:
    if step is None:
        return opened.saved_place
    last = len(opened.run.scene().steps) - 1
    if not 0 <= step <= last:
        raise UsageError(f"--step takes a number from 0 to {last} for this run, not {step}")
    return msgspec.structs.replace(opened.saved_place, step=step, selection="", viewport=None)

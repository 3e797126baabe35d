"""The arguments that subcommands share: which dump, and with which settings."""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from skviz.cli.output import print_notice
from skviz.common.engine import DumpT, Engine, all_engines
from skviz.common.options import Kind, Option, Settings, merge_settings, parse_settings
from skviz.discovery import Entry, find_entry
from skviz.discovery.attaching import open_attachment, with_attachments
from skviz.errors import UsageError
from skviz.samples import sample_path
from skviz.text import tr

_SETTING = "setting:"
_ATTACHMENT = "attachment:"


def add_input(parser: argparse.ArgumentParser) -> None:
    """PATH or `--sample`, and `--choose`."""
    parser.add_argument(
        "path",
        nargs="?",
        metavar="PATH",
        help=tr("a dump's file or folder, an archive or a session"),
    )
    parser.add_argument(
        "--sample", metavar="NAME", help=tr("a sample that ships with skviz, as PATH")
    )
    parser.add_argument(
        "--choose",
        metavar="NAME",
        help=tr("which dump, if PATH holds several; `latest` is the newest"),
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=tr("print JSON and nothing else"))


def add_options(parser: argparse.ArgumentParser, options: Iterable[Option]) -> None:
    """A flag for each option. Values are checked later, by the engine that reads the dump."""
    for option in options:
        details: dict[str, Any] = {"dest": _SETTING + option.name}
        details["help"] = tr(option.help).replace("%", "%%")
        if option.kind is Kind.SWITCH:
            details["action"] = argparse.BooleanOptionalAction
        else:
            details["action"] = "append" if option.kind is Kind.LIST else "store"
            placeholder = "N" if option.kind is Kind.NUMBER else option.name.upper()
            details["metavar"] = "|".join(option.choices) or placeholder
        parser.add_argument(option.flag, **details)


def add_options_of_all_engines(parser: argparse.ArgumentParser) -> None:
    """For subcommands that take any kind of dump. Engines may share a flag's name."""
    merged: dict[str, Option] = {}
    for engine in all_engines():
        for option in engine.options:
            choices, text = option.choices, f"{engine.title}: {tr(option.help)}"
            if earlier := merged.get(option.name):
                choices, text = earlier.choices + choices, f"{earlier.help}. {text}"
            merged[option.name] = replace(option, choices=choices, help=text)
    add_options(parser, merged.values())


def add_attachments(parser: argparse.ArgumentParser, engines: Iterable[Engine[Any]]) -> None:
    for engine in engines:
        for kind, text in engine.attaching.kinds.items() if engine.attaching else ():
            parser.add_argument(f"--{kind}", dest=_ATTACHMENT + kind, metavar="PATH", help=tr(text))
    parser.add_argument(
        "--profile-model", metavar="ID", help=tr("which graph of a profile, if several fit")
    )


def attachments_given(args: argparse.Namespace) -> dict[str, Any]:
    """The PATH for each flag of `add_attachments` that was given."""
    return _given(args, _ATTACHMENT)


def attach_given(entry: Entry[Any], args: argparse.Namespace) -> Entry[Any]:
    attachments = [
        open_attachment(entry.engine, kind, path, args.profile_model or "")
        for kind, path in attachments_given(args).items()
    ]
    return with_attachments(entry, attachments, settings_for(entry, args))


def chosen_entry(args: argparse.Namespace, engine: Engine[Any] | None = None) -> Entry[Any]:
    """The dump that the arguments of `add_input` name."""
    if (args.path is None) == (args.sample is None):
        raise UsageError(tr("give either a PATH or --sample NAME"))
    path = sample_path(args.sample) if args.path is None else args.path
    entry = find_entry(path, engine, args.choose)
    warn_if_replay_changed(entry)
    return attach_given(entry, args)


def warn_if_replay_changed(entry: Entry[Any]) -> None:
    """Say so if this is a session that was saved with another result."""
    if not (entry.session and entry.session.run.result):
        return
    # Imported here, because only sessions need a view on the command line.
    from skviz.views.opened import Opened

    if warning := Opened.of(entry, entry.read(), entry.settings).change_since_saved:
        print_notice(warning)


def flags_given(args: argparse.Namespace) -> dict[str, object]:
    """The flags of `add_options` that were given, not yet checked."""
    return _given(args, _SETTING)


def _given(args: argparse.Namespace, prefix: str) -> dict[str, Any]:
    return {
        name.removeprefix(prefix): value
        for name, value in vars(args).items()
        if name.startswith(prefix) and value is not None
    }


def flags_for(entry: Entry[Any], args: argparse.Namespace) -> Settings:
    """The same, checked against the entry's engine."""
    return parse_settings(entry.engine.options, flags_given(args))


def settings_for(entry: Entry[Any], args: argparse.Namespace) -> Settings:
    """The flags of `add_options`, on top of what a session was saved with."""
    return merge_settings(entry.settings, flags_for(entry, args))


def read_input(args: argparse.Namespace, engine: Engine[DumpT]) -> tuple[DumpT, Settings]:
    """Read the dump that the arguments name for a report, and say with which settings."""
    entry = chosen_entry(args, engine)
    settings = settings_for(entry, args)
    return entry.read_for_report(), settings

"""What `split`, `verify`, `explain` and `advise` share."""

import argparse

from skviz.cli import inputs, output
from skviz.common.options import Settings, merge_settings
from skviz.superkernel.engine import ENGINE
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.reports.summary import heading
from skviz.superkernel.runs.checked_run import CheckedRun, check_run
from skviz.superkernel.runs.what_if import changes_among, lacking_cores
from skviz.superkernel.sentences import words_for


def read_checked_run(args: argparse.Namespace) -> CheckedRun:
    return check_run(*inputs.read_input(args, ENGINE))


def read_with_attachments(args: argparse.Namespace) -> CheckedRun:
    """With the profiles and fault reports that flags name, or that lie near the dump."""
    entry = inputs.chosen_entry(args, ENGINE)
    dump = entry.read() if entry.found_attachments() else entry.read_for_report()
    return check_run(dump, inputs.settings_for(entry, args))


def read_as_recorded(args: argparse.Namespace) -> tuple[CheckedRun, Settings]:
    """Without a session's what-if, which is the second result. Flags still apply."""
    entry = inputs.chosen_entry(args, ENGINE)
    saved, flags = entry.settings, inputs.flags_for(entry, args)
    has_fault = any(attachment.kind == "log" for attachment in entry.found_attachments())
    dump = entry.read() if has_fault else entry.read_for_report()
    checked = check_run(dump, merge_settings(lacking_cores(dump, saved), flags))
    return checked, changes_among(dump, saved)


def read_with_flags(args: argparse.Namespace) -> tuple[Dump, Settings, Settings]:
    """The dump, the settings that a session saved, and those from flags."""
    entry = inputs.chosen_entry(args, ENGINE)
    flags = inputs.flags_for(entry, args)
    return entry.read_for_report(), entry.settings, flags


def add_replay_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input(parser)
    inputs.add_options(parser, ENGINE.options)
    inputs.add_json(parser)


def add_device_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)
    inputs.add_attachments(parser, [ENGINE])


def print_heading(checked: CheckedRun) -> None:
    output.print_prose(*map(words_for(checked.run.graph).text, heading(checked)))

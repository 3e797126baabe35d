"""`skviz locate`."""

import argparse

from skviz.cli import output
from skviz.cli.superkernel_report import add_device_arguments, print_heading, read_with_attachments
from skviz.errors import UsageError
from skviz.superkernel.reports.faults import Located, fault_json, located_faults
from skviz.superkernel.reports.summary import trust_json
from skviz.superkernel.sentences import words_for
from skviz.text import msg, tr

DESCRIPTION = msg(
    "Find the kernel that crashed or hung, from a plog or a saved console. Without --log, a "
    "report at the end of the dump's own super_kernel.log is used."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_arguments(parser)


def run(args: argparse.Namespace) -> int:
    checked = read_with_attachments(args)
    if not checked.dump.attached.faults:
        raise UsageError(tr("the dump holds no report of a fault; give a log with --log"))
    if checked.run.is_what_if:
        raise UsageError(tr("a what-if never ran, so it has no fault; leave its flags out"))
    faults = located_faults(checked)
    if args.json:
        output.print_json({**trust_json(checked), "faults": list(map(fault_json, faults))})
        return 0
    for located in faults:
        _print_fault(located)
    print_heading(checked)
    return 0


def _print_fault(located: Located) -> None:
    text = words_for(located.graph).text
    output.print_prose(f"✕ {text(located.title)}")
    if located.place is not None:
        scope = located.checked.scopes[located.place]
        output.print_prose(tr("Super kernel: S{0} {1}", located.place, scope.name or ""))
    output.print_prose(" ".join(map(text, located.story)), "")
    if located.groups:
        rows = [(each.title, each.listed, text(each.where)) for each in located.groups]
        output.print_table((tr("Cores"), tr("Numbers"), tr("Stood")), rows)
        output.print_lines("")
    output.print_prose(*map(text, located.hazards), indent="! ")
    output.print_prose(*map(text, located.next_steps), indent="→ ")
    output.print_lines("")

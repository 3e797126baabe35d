"""Attaching profiles and fault logs to a dump."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from skviz.common.attachments import Attachment
from skviz.common.options import Settings
from skviz.errors import InputError, SkvizError, UnrecognisedError, naming
from skviz.inputs.files import File
from skviz.inputs.limits import MB
from skviz.superkernel.faults.locate import locate_all
from skviz.superkernel.faults.reports import read_reports
from skviz.superkernel.model.attached import Attached
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.record import MAIN_LOG
from skviz.superkernel.profiles.members import is_sk_prof, read_members
from skviz.superkernel.runs.checked_run import CheckedRun, check_run
from skviz.superkernel.runs.super_kernels import super_kernels_of
from skviz.superkernel.runs.what_if import lacking_cores
from skviz.text import tr
from skviz.work.progress import stage

REPORT_BYTES = 32 * MB


def attach(
    dump: Dump, attachments: Sequence[Attachment], dump_files: Sequence[File], settings: Settings
) -> Dump:
    """They are joined to the model as it was dumped, whatever what-if `settings` make."""
    attached, checked = dump.attached, None
    has_baseline = any(attachment.kind == "baseline" for attachment in attachments)
    for attachment in attachments:
        with suppress(*(() if attachment.is_asked else (SkvizError,))):
            checked = checked or check_run(dump, lacking_cores(dump, settings))
            attached = _attach(attached, attachment, checked, dump_files, has_baseline)
    return replace(dump, attached=attached)


def _attach(
    attached: Attached,
    attachment: Attachment,
    checked: CheckedRun,
    dump_files: Sequence[File],
    has_baseline: bool,
) -> Attached:
    kind = attachment.kind
    if kind == "log":
        return _with_faults(attached, attachment, checked, dump_files)
    inside = [] if kind == "baseline" else [file for file in attachment.files if is_sk_prof(file)]
    others = [file for file in attachment.files if file not in inside]
    if inside and not others:
        return _with_members(attached, inside, checked)

    # Imported here, because pandas takes longer than reading most dumps.
    from skviz.superkernel.profiles.folder import holds_a_profile

    if not kind and not holds_a_profile(others):
        return _with_faults(attached, attachment, checked, dump_files)
    attached = _with_profile(attached, attachment, others, checked, has_baseline)
    with suppress(InputError):  # a profiler's folder has a copy, which may be of other models
        attached = _with_members(attached, inside, checked) if inside else attached
    return attached


def _with_profile(
    attached: Attached,
    attachment: Attachment,
    files: Sequence[File],
    checked: CheckedRun,
    has_baseline: bool,
) -> Attached:
    from skviz.superkernel.profiles.folder import read_rows
    from skviz.superkernel.profiles.join import join
    from skviz.superkernel.profiles.pairing import MisfitError

    rows = read_rows(files, attachment.name)
    has_super_kernels = rows.has_super_kernels()
    is_fused = attachment.kind == "profile" if attachment.kind else has_super_kernels
    with naming(attachment.name, SkvizError), stage(tr("Joining the profile")):
        try:
            # The baseline is of another process, where the graph may have another id.
            profile = join(checked, rows, is_fused, attachment.choice, is_fused and has_baseline)
        except MisfitError as misfit:
            if has_super_kernels and not is_fused:
                swapped = tr("it has super kernels, so it is no baseline; give it as --profile")
            elif is_fused and not has_super_kernels and any(super_kernels_of(checked)):
                swapped = tr(
                    "it has no super kernel; if SuperKernel was off, give it as --baseline"
                )
            else:
                raise
            raise InputError(swapped) from misfit
    return replace(attached, profile=profile) if is_fused else replace(attached, baseline=profile)


def _with_members(attached: Attached, files: Sequence[File], checked: CheckedRun) -> Attached:
    for file in files:
        if members := read_members(checked, file):
            return replace(attached, members=members)
    raise InputError(tr("{0}: it has no super kernel of this model", files[0]))


def _with_faults(
    attached: Attached, attachment: Attachment, checked: CheckedRun, dump_files: Sequence[File]
) -> Attached:
    reports = [each for file in attachment.files for each in read_reports(_chunks(file))]
    if not reports:
        for file in attachment.files:
            file.refuse_utf_16()
        raise UnrecognisedError(
            tr(
                "{0}: it reports no crash or hang. A hang is reported only when the device times "
                "out, which can take 20 minutes",
                attachment.name,
            )
        )
    with naming(attachment.name):
        return replace(attached, faults=locate_all(checked, reports, dump_files))


def _chunks(file: File) -> Iterator[bytes]:
    """The compiler's log may take gigabytes, and a report is appended to it."""
    return iter([file.tail(REPORT_BYTES)]) if file.name == MAIN_LOG else file.chunks()

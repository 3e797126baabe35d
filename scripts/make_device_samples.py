"""Remake the samples `timed` and `hang`: sessions of other samples, with invented attachments."""

import tempfile
from pathlib import Path

from scripts.invented_device import Stopped, fault_log, kernel_details, profile_rows
from skviz import superkernel as sk
from skviz.common.resources import DATA
from skviz.samples import sample_path
from skviz.sessions.format import DUMP_MEMBER, SavedRun, Session, pack

SLOWED = {1: 30_000, 5: 45_000, 11: 45_000}


def save(name: str, dump: sk.Dump) -> None:
    session = Session(1, "0.1.0", SavedRun("superkernel", f"{name} (invented)", {}))
    (DATA / "superkernel" / f"{name}.skviz").write_bytes(pack(session, {DUMP_MEMBER: dump}))


def main(folder: Path) -> None:
    decoder = sk.load(sample_path("decoder"))
    on, off, log = (folder / name for name in ("on.csv", "off.csv", "plog.log"))
    on.write_text(kernel_details(profile_rows(decoder, fused=True, extra=SLOWED)))
    off.write_text(kernel_details(profile_rows(decoder, fused=False)))
    save("timed", sk.attach(decoder, profile=on, baseline=off))

    small = sk.load(sample_path("small"))
    stuck = [Stopped("AIC", core, 2, 1, found_in=1) for core in range(8)]
    waiting = [Stopped("AIC", core, 3, 0) for core in range(8, 24)]
    waiting += [Stopped("AIV", core, 1, 0) for core in range(48)]
    log.write_text(fault_log(small, 2, stuck, trace=stuck + waiting))
    save("hang", sk.attach(small, log=log))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

"""The files that are measured, each generated when it is first asked for."""

import shutil
import tarfile
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import generate_ge, generate_pypto, generate_superkernel, models, superkernel_logs
from scripts.invented_device import kernel_details, profile_rows
from skviz.inputs.limits import MB
from skviz.superkernel.model.dump import Dump

SMALL, LARGE, HUGE = 500, 30_000, 300_000
RANK_NODES = 3_000
LOG_BYTES = 800 * MB


class Inputs:
    def __init__(self, folder: Path, real: Mapping[str, Path] = {}) -> None:
        self.folder = folder
        self.real = real
        """Files to measure in place of generated ones: `large`, `medium` and `onnx`."""

    def large(self) -> Path:
        return self.real.get("large") or self.decoder(LARGE)

    def medium(self) -> Path:
        return self.real.get("medium") or self.decoder(RANK_NODES)

    def profile(self, rows: int) -> Path:
        """Of the small decoder, without SuperKernel."""
        return self._made(f"kernel_details_{rows}.csv", _write_profile, rows)

    def decoder(self, nodes: int) -> Path:
        return self._made(f"decoder-{nodes}", _write_model, models.decoder, nodes)

    def one_scope(self, cuts: int) -> Path:
        return self._made(f"cuts-{cuts}", _write_model, models.one_scope, cuts)

    def one_event(self, waiters: int) -> Path:
        return self._made(f"waiters-{waiters}", _write_model, models.one_event, waiters)

    def streams(self, count: int) -> Path:
        return self._made(f"streams-{count}", _write_model, models.many_streams, count, LARGE)

    def ranks(self, count: int) -> Path:
        return self._made(f"ranks-{count}", write_ranks, count, RANK_NODES)

    def long_log(self) -> Path:
        return self._made("long-log", _write_long_log, self.decoder(SMALL))

    def long_log_archive(self) -> Path:
        return self._made("long-log.tar.gz", _write_archive, self.long_log())

    def program(self, megabytes: int) -> Path:
        return self._made(f"program-{megabytes}.json", generate_pypto.write, megabytes * MB)

    def kernel_run(self, tasks: int) -> Path:
        return self._made(f"run-{tasks}", generate_pypto.write_run, tasks)

    def leaf(self, ops: int) -> Path:
        return self._made(f"leaf-{ops}.json", generate_pypto.write_leaf, ops)

    def ge_graph(self, nodes: int) -> Path:
        return self._made(f"ge_proto_{nodes}.txt", generate_ge.write, nodes)

    def _made(self, name: str, write: Callable[..., None], *arguments: object) -> Path:
        path = self.folder / name
        if not path.exists():
            # A child's peak memory starts at its parent's, so this process must stay small.
            with ProcessPoolExecutor(1) as worker:
                worker.submit(write, path, *arguments).result()
        return path


def write_ranks(folder: Path, count: int, nodes: int) -> None:
    """The last one differs from the others."""
    for rank in range(count):
        dump = models.decoder(nodes, seed=int(rank == count - 1))
        generate_superkernel.write(folder / f"{1000 + rank}" / "model_1_1", dump)


def _write_model(folder: Path, model: Callable[..., Dump], *sizes: int) -> None:
    generate_superkernel.write(folder, model(*sizes))


def _write_profile(path: Path, rows: int) -> None:
    dump = models.decoder(SMALL)
    replays = -(-rows // sum(dump.graph.is_real))
    path.write_text(kernel_details(profile_rows(dump, fused=False, replays=replays)))


def _write_long_log(folder: Path, model: Path) -> None:
    shutil.copytree(model, folder)
    superkernel_logs.lengthen_main_log(folder, LOG_BYTES)


def _write_archive(path: Path, folder: Path) -> None:
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        archive.add(folder, folder.name)

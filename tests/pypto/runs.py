"""Small runs, written as PyPTO writes them and read by the real readers."""

import json

from skviz import pypto
from tests.pypto.builder import Leaf, add_of_exp, saved

AIV, AIC, HUB = 0, 1, 4
ROOT_HASH, LEAF_HASH = "18000000000000000001", "18000000000000000002"
HEADER = "seqNo,taskId,rootIndex,rootHash,opmagic,leafIndex,leafHash,coreType,psgId,successors"


class Run:
    """Cores 0 and 1 are cube cores, and 2 to 5 vector cores. All tasks call one leaf."""

    def __init__(self):
        self.lines = [HEADER]
        self.cores = [
            {"blockIdx": number, "coreType": "AIC" if number < 2 else "AIV", "tasks": []}
            for number in range(6)
        ]

    def task(self, task, core=None, start=0, end=0, then=(), batch=0):
        """Without a core, it is a vector task that the log has lost."""
        self._line(batch, task, LEAF_HASH, AIC if core in (0, 1) else AIV, then)
        if core is not None:
            times = {"seqNo": batch, "taskId": task, "execStart": start, "execEnd": end}
            self.cores[core]["tasks"].append(times)
        return self

    def hub(self, task, then=(), batch=0):
        self._line(batch, task, "0", HUB, then)
        return self

    def _line(self, batch, task, leaf, core_type, then):
        fields = (batch, task, 0, ROOT_HASH, 10001, 0, leaf, core_type, 0, "", *then)
        self.lines.append(",".join(map(str, fields)))

    def measured(self, folder):
        return self._save(folder, folder / "tilefwk_L1_prof_data.json")

    def simulated(self, folder, total):
        below = folder / "CostModelSimulationOutput"
        self._save(folder, below / "_simulate.swim.json")
        (below / "_simulate.stat.report.txt").write_text(f"Total Cycles.....:   {total}\n")
        return folder

    def _save(self, folder, times):
        times.parent.mkdir(parents=True, exist_ok=True)
        times.write_text(json.dumps(self.cores))
        (folder / "dyn_topo.txt").write_text("\n".join(self.lines) + "\n")
        return folder

    def read(self, folder):
        return pypto.kernel_run(pypto.load(self.measured(folder)))


def add_program(folder, leaf_hash=LEAF_HASH):
    root, leaf = Leaf("demo_root_3"), add_of_exp()
    root.json |= {"graphtype": 2, "hash": ROOT_HASH}
    root.op("CALL", calleehash=leaf_hash, semantic_label={"label": "gate"})
    leaf.json["hash"] = leaf_hash
    return saved(folder, root, leaf)


def chain(count, batch_size):
    """Tasks that run one after another on one core."""
    run = Run()
    for each in range(count):
        batch, task = divmod(each, batch_size)
        then = [task + 1] if task + 1 < batch_size and each + 1 < count else []
        run.task(task, 2, 10 * each, 10 * each + 8, then, batch)
    return run

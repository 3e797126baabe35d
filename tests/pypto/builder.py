"""Small leaves, written as PyPTO writes them and read by the real reader."""

import io
import json
from collections import Counter
from itertools import count
from math import prod
from pathlib import PurePosixPath

from skviz.inputs.files import File
from skviz.pypto import kernel_symbols, schedule
from skviz.pypto.readers.programs import read_program

UB, L1, L0A, L0B, L0C, BT, DDR = 0, 1, 2, 3, 4, 12, 15
FP16, FP32 = 6, 7


def read(document):
    content = json.dumps(document).encode()
    path = PurePosixPath("program.json")
    return read_program(File(path, len(content), lambda: io.BufferedReader(io.BytesIO(content))))


def document_of(*leaves):
    return {"functions": [leaf.json for leaf in leaves], "version": "2.0"}


def saved(folder, *leaves, name="program.json"):
    path = folder / name
    path.write_text(json.dumps(document_of(*leaves)))
    return path


class Leaf:
    """Tiles are numbered from 1 and ops from 10001. Each on-chip tile gets bytes of its own."""

    def __init__(self, name="demo_leaf0_4"):
        self.json = {"func_magicname": name, "graphtype": 3, "hash": "42", "outcasts": []}
        self.json |= {"incasts": [], "operations": [], "tensors": [], "rawtensors": []}
        self._free = Counter()
        self._parameters = count()

    def tile(self, memory=UB, shape=(16, 64), datatype=FP32, raw=None, **fields):
        magic = len(self.json["tensors"]) + 1
        start = self._free[memory]
        if memory != DDR:
            self._free[memory] += 4 * prod(shape)
        tensor = {"magic": magic, "rawtensor": magic, "shape": shape, "offset": [0] * len(shape)}
        tensor |= {"mem_type": {"asis": memory}, "mem_range": [start, self._free[memory]]}
        tensor |= {"need_alloc": memory != DDR, "dynvalidshape": [[0, size] for size in shape]}
        self.json["tensors"].append(tensor | fields)
        storage = {"rawmagic": magic, "datatype": datatype, "rawshape": raw or shape}
        self.json["rawtensors"].append(storage)
        return magic

    def op(self, opcode, inputs=(), outputs=(), **fields):
        magic = 10001 + len(self.json["operations"])
        op = {"opmagic": magic, "opcode": opcode, "ioperands": inputs, "ooperands": outputs}
        self.json["operations"].append(op | {"itokens": []} | fields)
        return magic

    def apply(self, opcode, *inputs, **tile):
        result = self.tile(**tile)
        self.op(opcode, inputs, [result])
        return result

    def load(self, memory=UB, shape=(16, 64), **fields):
        source, result = self.tile(DDR, shape), self.tile(memory, shape, **fields)
        self.json["incasts"].append([source, []])
        self.op("COPY_IN", [source], [result], op_attr=self._parameter())
        return result

    def store(self, tile, shape=(16, 64)):
        target = self.tile(DDR, shape)
        self.json["outcasts"].append([target, []])
        self.op("COPY_OUT", [tile], [target], op_attr=self._parameter())
        return target

    @property
    def function(self):
        return read(document_of(self)).functions[0]

    def schedule(self, **settings):
        return schedule(self.function, **settings)

    def kernel(self, **settings):
        return kernel_symbols(self.function, **settings)

    def _parameter(self):
        index = next(self._parameters)
        return {"gm_tensor_param_idx_in_call": index, "GmTensorParamIdxInCallFunc": index}


def add_of_exp(name="demo_leaf0_4"):
    """Tile 6 = ADD(2, 5), where 5 = EXP(4), and 2 and 4 are loaded."""
    leaf = Leaf(name)
    light, loaded = leaf.load(), leaf.load()
    leaf.store(leaf.apply("ADD", light, leaf.apply("EXP", loaded)))
    return leaf


def overfull(name="full_leaf0_4"):
    """One op needs three tiles of 96 KiB, which no chip's UB holds."""
    leaf, shape = Leaf(name), (192, 128)
    total = leaf.apply("ADD", leaf.load(shape=shape), leaf.load(shape=shape), shape=shape)
    leaf.store(total, shape)
    return leaf


def unknown_opcode(name="odd_leaf0_4"):
    leaf = Leaf(name)
    leaf.store(leaf.apply("ERF", leaf.load()))
    return leaf


def magics(nodes):
    return [node.magic for node in nodes]

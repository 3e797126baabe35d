"""The dataflow graph of one function: tiles, the ops between them, and their weights."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import prod

from msgspec import Struct

from skviz.pypto.model.hardware import ELEMENT_BYTES, Memory, Pipe, memory_of
from skviz.pypto.model.opcodes import is_dropped, pipe_of
from skviz.pypto.model.program import (
    Function,
    Operation,
    RawTensor,
    Shape,
    Tensor,
    missing_operands,
    operands_of,
)

MISSING_OPERAND = "missing_operand"
DYNAMIC_DIMENSION = 256  # what the cost model takes a dimension of unknown size to be

Operands = dict[int, tuple[Tensor, RawTensor]]


class Tile(Struct, frozen=True, eq=False):
    """A piece of a tensor in one memory. Producers and consumers are op ids, one a mention."""

    id: int
    magic: int
    pipe: Pipe
    dom_count: int
    memory: Memory
    bytes: int
    outcast: bool
    producers: tuple[int, ...]
    consumers: tuple[int, ...]
    tensor: Tensor
    raw: RawTensor


class Op(Struct, frozen=True, eq=False):
    id: int
    magic: int
    pipe: Pipe
    dom_count: int
    opcode: str
    inputs: tuple[Tile, ...]
    outputs: tuple[Tile, ...]
    operation: Operation

    @property
    def no_src_wakeup(self) -> bool:
        return not any(tile.producers for tile in self.inputs)

    @property
    def no_dst_wakeup(self) -> bool:
        return not self.outputs or not all(tile.memory.on_chip for tile in self.outputs)

    @property
    def self_starting(self) -> bool:
        """Neither a write nor an allocation would wake it, so it is queued from the start."""
        return self.no_dst_wakeup and self.no_src_wakeup


Node = Op | Tile
ByPipe = dict[Pipe, list[Node]]


@dataclass(frozen=True)
class Graph:
    """Ops in file order, and tiles in order of first mention. An id is a position in `nodes`."""

    ops: tuple[Op, ...]
    tiles: tuple[Tile, ...]

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return self.ops + self.tiles

    @property
    def core(self) -> str:
        return "AIC" if any(op.pipe is Pipe.CUBE for op in self.ops) else "AIV"

    def predecessors(self, node: Node) -> tuple[Node, ...]:
        if isinstance(node, Op):
            return node.inputs
        return tuple(map(self.ops.__getitem__, node.producers))


@dataclass(frozen=True)
class Fault:
    """Why the cost model cannot take a function, and the opcodes, types or magics to blame."""

    code: str
    culprits: tuple[str, ...]


def by_pipe(nodes: Iterable[Node]) -> ByPipe:
    """Split the nodes by pipe, keeping their order. Idle pipes are left out."""
    lists = defaultdict(list)
    for node in nodes:
        lists[node.pipe].append(node)
    return dict(sorted(lists.items()))


def build_graph(function: Function) -> Graph | Fault:
    """The graph of the ops that the cost model keeps, or why it cannot have one."""
    operations = [op for op in function.operations if not is_dropped(op.opcode)]
    if missing := missing_operands(function, operations):
        return Fault(MISSING_OPERAND, tuple(map(str, missing)))
    operands = operands_of(function, operations)
    if fault := _find_fault(operations, operands):
        return fault
    op_counts, tile_counts = _dom_counts(operations, operands)
    tiles = _tiles(operations, operands, tile_counts, set(function.outcasts))
    ops = []
    for index, operation in enumerate(operations):
        pipe = pipe_of(operation.opcode)
        assert pipe is not None
        inputs = tuple(map(tiles.__getitem__, operation.inputs))
        outputs = tuple(map(tiles.__getitem__, operation.outputs))
        magic, opcode = operation.magic, operation.opcode
        ops.append(Op(index, magic, pipe, op_counts[index], opcode, inputs, outputs, operation))
    return Graph(tuple(ops), tuple(tiles.values()))


def _tiles(
    operations: list[Operation], operands: Operands, counts: dict[int, int], outcasts: set[int]
) -> dict[int, Tile]:
    producers, consumers = defaultdict(list), defaultdict(list)
    for index, op in enumerate(operations):
        for magic in op.inputs:
            consumers[magic].append(index)
        for magic in op.outputs:
            producers[magic].append(index)
    tiles = {}
    for index, (magic, (tensor, raw)) in enumerate(operands.items(), len(operations)):
        memory = memory_of(tensor.memory)
        elements = prod(tensor.shape) if tensor.shape else 0
        tiles[magic] = Tile(
            id=index,
            magic=magic,
            pipe=memory.pipe,
            dom_count=counts[magic],
            memory=memory,
            bytes=_int32(elements * ELEMENT_BYTES[raw.datatype]),
            outcast=magic in outcasts or not consumers[magic],
            producers=tuple(producers[magic]),
            consumers=tuple(consumers[magic]),
            tensor=tensor,
            raw=raw,
        )
    return tiles


def _dom_counts(
    operations: list[Operation], operands: Operands
) -> tuple[list[int], dict[int, int]]:
    """Weigh the work behind each op and tile. Despite its name, this counts paths."""
    op_counts = []
    tile_counts = dict.fromkeys(operands, 1)
    for op in operations:
        count = _int32(1 + sum(map(tile_counts.__getitem__, op.inputs)))
        op_counts.append(count)
        for magic in op.outputs:
            tile_counts[magic] = _int32(tile_counts[magic] + count)
    return op_counts, tile_counts


def _find_fault(operations: list[Operation], operands: Operands) -> Fault | None:
    """Find the first of the things on which the compiler's own simulator stops or crashes."""
    uses = Counter(op.magic for op in operations)
    firsts = [(op.inputs + op.outputs)[0] for op in operations if op.inputs or op.outputs]
    shapes = {tensor.shape for tensor, _ in operands.values()}
    too_large = {shape for shape in shapes if prod(model_shape(shape)) >= 2**31}
    suspects: dict[str, Iterable[object]] = {
        "unknown_opcode": (op.opcode for op in operations if pipe_of(op.opcode) is None),
        "unknown_datatype": {raw.datatype for _, raw in operands.values()} - ELEMENT_BYTES.keys(),
        "repeated_op": (magic for magic, count in uses.items() if count > 1),
        "no_operands": (op.magic for op in operations if not op.inputs and not op.outputs),
        "empty_shape": (magic for magic in firsts if not operands[magic][0].shape),
        "operand_too_large": (
            tensor.magic for tensor, _ in operands.values() if tensor.shape in too_large
        ),
    }
    for code, found in suspects.items():
        if culprits := sorted(set(map(str, found))):
            return Fault(code, tuple(culprits))
    return None


def model_shape(shape: Shape) -> list[int]:
    return [size if size > 0 else DYNAMIC_DIMENSION for size in shape]


def _int32(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31

"""Buffers: the byte ranges that a kernel names."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from skviz.pypto.model.program import Operation, Tensor
from skviz.pypto.symbols.context import Context
from skviz.pypto.symbols.kernel import Buffer
from skviz.pypto.symbols.rules import MemoryNames, memory_names


class _Range(NamedTuple):
    name: str
    memory: MemoryNames
    start: int
    end: int


class _Binding(NamedTuple):
    op: int
    ctype: str


class Buffers:
    """The ranges bound so far. Only an equal range matches: part of a buffer is not bound."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._bound: dict[_Range, _Binding] = {}
        self._ranges = {magic: _range(tensor) for magic, (tensor, _) in context.operands.items()}

    def bind(self, op: Operation) -> None:
        for magic in op.inputs + op.outputs:
            place = self._ranges[magic]
            if place and place not in self._bound and self._context.tensor(magic).allocates:
                _, ctype = self._context.rules.dtypes[self._context.raw(magic).datatype]
                self._bound[place] = _Binding(op.magic, ctype)

    def name(self, magic: int) -> str | None:
        """The buffer that holds the tensor, if it is bound yet."""
        place = self._ranges[magic]
        return place.name if place and place in self._bound else None

    def declared(self) -> tuple[Buffer, ...]:
        """Every buffer, in order of binding."""
        tensors = defaultdict(set)
        pointed_at = set()
        for op in self._context.operations:
            takes_pointers = self._takes_pointers(op)
            for magic in op.inputs + op.outputs:
                tensors[self._ranges[magic]].add(magic)
                if takes_pointers:
                    pointed_at.add(self._ranges[magic])
        overlaps = _overlaps(self._bound)
        return tuple(
            Buffer(
                name=place.name,
                memory=place.memory.name,
                start=place.start,
                end=place.end,
                declarations=_declare(place, binding.ctype, place in pointed_at),
                first_op=binding.op,
                tensors=tuple(sorted(tensors[place])),
                overlaps=overlaps[place],
            )
            for place, binding in self._bound.items()
        )

    def _takes_pointers(self, op: Operation) -> bool:
        rules, opcode = self._context.rules, self._context.opcode(op)
        return (
            self._context.release
            or opcode not in rules.tile_tensor
            or opcode in rules.plain_pointer
            or op.attributes.extracts
        )


def _range(tensor: Tensor) -> _Range | None:
    memory = memory_names(tensor.memory)
    if not (memory and tensor.addresses):
        return None
    start, end = tensor.addresses
    return _Range(f"{memory.name}_S{start}_E{end}", memory, start, end)


def _declare(place: _Range, ctype: str, with_pointer: bool) -> tuple[str, ...]:
    address, size = place.start % 2**32, (place.end - place.start) % 2**32
    value = f"get_imm({address:#x}); // size: {size:#x}"
    qualified = f"{ctype} {place.memory.qualifier} *"
    pointer = f"{qualified}{place.name} = ({qualified}){value}"
    for_symbols = f"{ctype} *{place.name}_T = ({ctype} *){value}"
    return (pointer, for_symbols) if with_pointer else (for_symbols,)


def _overlaps(places: Iterable[_Range]) -> dict[_Range, tuple[str, ...]]:
    """For each range, those that share a byte with it, in the given order. One sweep."""
    rank = {place: index for index, place in enumerate(places)}
    met: dict[_Range, list[_Range]] = {place: [] for place in rank}
    covering: list[_Range] = []
    for place in sorted(rank, key=lambda place: (place.memory.name, place.start)):
        if place.start >= place.end:
            continue
        covering = [old for old in covering if old.memory == place.memory and old.end > place.start]
        for old in covering:
            met[old].append(place)
            met[place].append(old)
        covering.append(place)
    return {
        place: tuple(other.name for other in sorted(others, key=rank.__getitem__))
        for place, others in met.items()
    }

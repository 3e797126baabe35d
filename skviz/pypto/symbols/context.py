"""What the generator knows of a function before it names anything."""

from dataclasses import dataclass
from functools import cached_property

from skviz.pypto.model.program import Function, Operation, RawTensor, Tensor, operands_of
from skviz.pypto.symbols.rules import RELEASE, Rules, memory_name, tables

_SPILL = 1056964608  # the raw tensor that every spill to the workspace claims


@dataclass(frozen=True)
class Context:
    function: Function
    rule_set: str
    variant: str

    @cached_property
    def rules(self) -> Rules:
        return tables().rules[self.rule_set]

    @cached_property
    def release(self) -> bool:
        """Whether the rules are those of release 0.2.0."""
        return self.rule_set == RELEASE

    @cached_property
    def constant(self) -> bool:
        """Whether extents are known when the kernel is compiled."""
        return self.variant != "dynamic"

    @cached_property
    def spells_gm(self) -> bool:
        """Whether the dump tells enough to declare parameters and spills."""
        return self.release and self.variant != "static"

    @cached_property
    def operations(self) -> list[Operation]:
        return [op for op in self.function.operations if op.opcode not in self.rules.skipped]

    @cached_property
    def operands(self) -> dict[int, tuple[Tensor, RawTensor]]:
        return operands_of(self.function, self.operations)

    def tensor(self, magic: int) -> Tensor:
        return self.operands[magic][0]

    def raw(self, magic: int) -> RawTensor:
        return self._spill_raws.get(magic) or self.operands[magic][1]

    def in_gm(self, magic: int) -> bool:
        return memory_name(self.tensor(magic).memory) == "GM"

    def is_spill(self, magic: int) -> bool:
        return self.spells_gm and self.tensor(magic).raw == _SPILL

    def opcode(self, op: Operation) -> str:
        """The opcode as the tables list it: a plain copy is named after its on-chip memory."""
        if op.opcode == "COPY_IN":
            on_chip, memories = op.outputs, ["UB", "L1"]
        elif op.opcode == "COPY_OUT":
            on_chip, memories = op.inputs, ["UB", "L1", "L0C"]
        else:
            return op.opcode
        memory = memory_name(self.tensor(on_chip[0]).memory) if on_chip else None
        return f"{memory}_{op.opcode}" if memory in memories else op.opcode

    @cached_property
    def _spill_raws(self) -> dict[int, RawTensor]:
        """Spills share one table entry, so each borrows that of the tile that it copies."""
        raws: dict[int, RawTensor] = {}
        for op in self.operations:
            for side, other_side in ((op.inputs, op.outputs), (op.outputs, op.inputs)):
                for magic in side:
                    if other_side and self.is_spill(magic):
                        raws.setdefault(magic, self.operands[other_side[0]][1])
        return raws

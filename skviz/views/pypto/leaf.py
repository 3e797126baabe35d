"""One leaf under one set of settings: everything that the parts of the view draw from."""

from dataclasses import dataclass, field
from functools import cached_property

from skviz.common.options import Settings
from skviz.common.trace import Span
from skviz.pypto.cost_model.overview import Overview, overview_of
from skviz.pypto.cost_model.scheduling import ORDERS, PROGRAM, Estimate, Schedule
from skviz.pypto.model.chips import ChosenChip
from skviz.pypto.model.graph import Fault, Graph, Node, Op, Tile
from skviz.pypto.model.hardware import Pipe
from skviz.pypto.model.oversize import Oversize
from skviz.pypto.model.placement import Block, Placement
from skviz.pypto.model.program import Function
from skviz.pypto.reports.wording import node_name
from skviz.pypto.symbols.generator import kernel_symbols
from skviz.text.language import Language, current_language
from skviz.views.pypto.names import Names
from skviz.views.scene import Tone

_TONES: dict[Pipe, Tone] = {
    Pipe.MTE_IN: "mix",
    Pipe.MTE1: "vector",
    Pipe.VECTOR_ALU: "vector",
    Pipe.CUBE: "cube",
    Pipe.MTE_OUT: "waiting",
}


def tone_of(pipe: Pipe) -> Tone:
    return _TONES.get(pipe, "neutral")


def colour_of(pipe: Pipe) -> str:
    """The name of the theme's variable."""
    return _TONES.get(pipe, "outline")


def key_of(node: Node) -> str:
    """Ops and tiles have magics of their own, which can collide."""
    return f"{'op' if isinstance(node, Op) else 'tile'}{node.magic}"


@dataclass(frozen=True)
class Leaf:
    function: Function
    settings: Settings
    chip: ChosenChip
    _node_names: dict[Language, list[str]] = field(default_factory=dict)

    @cached_property
    def overview(self) -> Overview:
        return overview_of(self.function, self.settings, self.chip, record=True)

    @property
    def outcome(self) -> Schedule | Fault:
        return self.overview.outcome

    @cached_property
    def graph(self) -> Graph:
        """Empty if the cost model cannot take the leaf."""
        return self.outcome.graph if isinstance(self.outcome, Schedule) else Graph((), ())

    @property
    def order(self) -> str:
        return str(self.settings.get("order", PROGRAM))

    @cached_property
    def shown(self) -> Estimate | Fault:
        """The estimate that is stepped through and explained."""
        if isinstance(self.outcome, Fault):
            return self.outcome
        return self.outcome.preferring(self.order)

    @property
    def estimate(self) -> Estimate | None:
        return self.shown if isinstance(self.shown, Estimate) else None

    @property
    def order_shown(self) -> str:
        """The chosen order, unless only the other has an estimate."""
        return self.estimate.name if self.estimate else self.order

    @cached_property
    def both(self) -> dict[str, Estimate | Fault]:
        """Under each order, the chosen one first."""
        if isinstance(self.outcome, Fault):
            return {}
        names = sorted(ORDERS, key=lambda name: name != self.order)
        return {name: self.outcome.under(name) for name in names}

    @property
    def estimates(self) -> list[Estimate]:
        return [found for found in self.both.values() if isinstance(found, Estimate)]

    @property
    def memories(self) -> list[Placement]:
        return self.overview.memories

    @property
    def oversize(self) -> Oversize | None:
        return self.overview.oversize

    @cached_property
    def blocks(self) -> dict[int, Block]:
        """By the magic of each tensor in them."""
        blocks = (block for placement in self.memories for block in placement.blocks)
        return {magic: block for block in blocks for magic in block.tensors}

    @cached_property
    def names(self) -> Names:
        main_block, rules = self.settings.get("main_block", False), self.settings.get("rules")
        return Names(kernel_symbols(self.function, main_block=main_block, rules=rules))

    @cached_property
    def ops(self) -> dict[int, Op]:
        return {op.magic: op for op in self.graph.ops}

    @cached_property
    def tiles(self) -> dict[int, Tile]:
        return {tile.magic: tile for tile in self.graph.tiles}

    @property
    def node_names(self) -> list[str]:
        """By id, in the current language."""
        language = current_language()
        if language not in self._node_names:
            self._node_names[language] = [node_name(node) for node in self.graph.nodes]
        return self._node_names[language]

    @cached_property
    def run_spans(self) -> list[Span]:
        """The steps for which each node is queued, running and done."""
        trace = self.estimate.trace if self.estimate else None
        return list(trace.track("run").spans()) if trace else []

    @cached_property
    def emitted_at(self) -> dict[Node, int]:
        """The step at which each node joins the sequence. Those steps come first."""
        sequence = self.estimate.order.sequence if self.estimate else ()
        return {node: step for step, node in enumerate(sequence)}

    def host(self, node: Node) -> int:
        """The op whose box stands for a node: a tile's last producer, or its first consumer."""
        if isinstance(node, Op):
            return node.id
        return node.producers[-1] if node.producers else node.consumers[0]

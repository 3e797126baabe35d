"""The inspector's pages: for the leaf, an op, a tile, or a name in the kernel."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

from markupsafe import Markup

from skviz.pypto.cost_model.latency import is_generic, is_undercounted
from skviz.pypto.cost_model.scheduling import DEFAULT_ARCH
from skviz.pypto.cost_model.timeline import Timeline
from skviz.pypto.model.graph import Node, Op, Tile
from skviz.pypto.model.hardware import MODEL_CAPACITY
from skviz.pypto.reports import wording
from skviz.pypto.reports.waits import wait_chain, wait_headline, wait_phrases
from skviz.pypto.symbols.kernel import Operand, Symbol
from skviz.pypto.symbols.rules import tables
from skviz.pypto.tasks.run import WHICH_FILES
from skviz.text import msg, tr
from skviz.text.language import Language, current_language
from skviz.views.base import Details
from skviz.views.panels import Panels
from skviz.views.pypto.catalogue import Catalogue
from skviz.views.pypto.leaf import Leaf, colour_of, key_of
from skviz.views.pypto.links import Links
from skviz.views.pypto.names import Name
from skviz.views.scene import NODE, Spotlight

LEAF = "leaf"
VIEW_PARTS = {
    "datatype": msg("type {0}"),
    "raw": msg("raw shape {0}"),
    "extents": msg("extents {0}"),
    "offset": msg("offset {0}"),
}


class Cost(NamedTuple):
    """The ops of one opcode on the critical path."""

    cycles: int
    ops: list[Op]


class Inspector:
    def __init__(self, leaf: Leaf, catalogue: Catalogue) -> None:
        self.leaf, self.catalogue = leaf, catalogue
        self._panels = Panels("pypto/templates", wording.words_for(leaf.graph))
        self._links: dict[Language, Links] = {}
        self._nodes = {NODE + key_of(node): node for node in leaf.graph.nodes}

    @cached_property
    def timeline(self) -> Timeline | None:
        return self.leaf.estimate.timeline if self.leaf.estimate else None

    @cached_property
    def _names(self) -> dict[str, Name]:
        return {name.selection: name for name in self.leaf.names.by_name.values()}

    def selections(self) -> Iterator[str]:
        yield from (LEAF, *self._nodes)
        yield from self._names

    def details(self, selection: str) -> Details | None:
        if selection == LEAF:
            return self._summary()
        if name := self._names.get(selection):
            return self._name(name)
        node = self._nodes.get(selection)
        if node is None:
            return None
        html = self._op(node) if isinstance(node, Op) else self._tile(node)
        return Details(html, self._wait_arrows(node))

    def render(self, template: str, **context: Any) -> Markup:
        language = current_language()
        if language not in self._links:
            self._links[language] = Links(self._panels, self.leaf.names)
        return self._panels.render(
            template,
            leaf=self.leaf,
            catalogue=self.catalogue,
            timeline=self.timeline,
            wording=wording,
            links=self._links[language],
            **context,
        )

    @cached_property
    def _critical(self) -> set[Node]:
        return set(self.timeline.critical_path if self.timeline else ())

    @cached_property
    def _groups(self) -> dict[int, list[Node]]:
        groups = defaultdict(list)
        for root in self.leaf.estimate.order.roots if self.leaf.estimate else ():
            groups[root.key].append(root.node)
        return dict(sorted(groups.items(), reverse=True))

    def _summary(self) -> Details:
        costs = _critical_costs(self.timeline) if self.timeline else []
        html = self.render(
            "leaf.html",
            costs=costs,
            groups=self._groups,
            which_files=tr(WHICH_FILES),
            colour_of=colour_of,
        )
        over = self.leaf.oversize
        tiles = (
            (self.leaf.tiles[magic] for magic in over.tiles if magic in self.leaf.tiles)
            if over
            else ()
        )
        hosts = list(dict.fromkeys(map(self.leaf.host, tiles)))
        return Details(html, Spotlight(hosts) if hosts else None)

    def _op(self, op: Op) -> Markup:
        timeline = self.timeline
        return self.render(
            "op.html",
            op=op,
            headline=wait_headline(timeline, op) if timeline else op.opcode,
            reasons=wait_phrases(timeline, op) if timeline else [],
            run=timeline.runs.get(op) if timeline else None,
            critical=op in self._critical,
            neighbour=self._neighbour_with_source(op),
            notes=list(self._notes(op)),
            inputs=self._operands(op, "in", op.inputs),
            outputs=self._operands(op, "out", op.outputs),
        )

    def _neighbour_with_source(self, op: Op) -> Op | None:
        """The loads and stores that the compiler inserts have no source line of their own."""
        readers = (reader for tile in op.outputs for reader in tile.consumers)
        writers = (writer for tile in op.inputs for writer in tile.producers)
        neighbours = (self.leaf.graph.ops[other] for other in chain(readers, writers))
        return next((other for other in neighbours if other.operation.source), None)

    def _operands(
        self, op: Op, role: str, tiles: tuple[Tile, ...]
    ) -> list[tuple[Tile, Operand | None]]:
        named = self.leaf.names.operands_of(op.magic, role)
        return list(zip(tiles, chain(named, repeat(None)), strict=False))

    def _tile(self, tile: Tile) -> Markup:
        timeline = self.timeline
        return self.render(
            "tile.html",
            tile=tile,
            shape=" × ".join(map(str, tile.tensor.shape)).replace("-1", "?"),
            datatype=_type_name(self.leaf, tile.raw.datatype),
            reasons=wait_phrases(timeline, tile) if timeline else [],
            block=self.leaf.blocks.get(tile.magic),
            notes=list(self._notes(tile)),
        )

    def _notes(self, node: Node) -> Iterator[str]:
        """The flaws of the cost model that affect this node."""
        arch = self.leaf.settings.get("arch", DEFAULT_ARCH)
        if isinstance(node, Op) and is_generic(node, arch):
            yield tr(
                "The model has no fit for this opcode on {0}, and uses one formula for all such "
                "ops.",
                arch,
            )
        if isinstance(node, Op) and is_undercounted(node):
            yield tr(
                "The model counts a one-dimensional operand as one element, so this latency is "
                "the minimum."
            )
        if isinstance(node, Tile) and node.pipe in MODEL_CAPACITY and not node.consumers:
            yield tr(
                "Nothing reads it, so the model releases it twice and its buffer's counter "
                "runs low."
            )
        if node.dom_count < 0:
            yield tr("Its weight has overflowed 32 bits, which misleads SortTile.")

    def _wait_arrows(self, node: Node) -> Spotlight | None:
        waits = wait_chain(self.timeline, node) if self.timeline else []
        hosts = dict.fromkeys(map(self.leaf.host, reversed(waits)))
        return Spotlight(path=list(pairwise(hosts))) if len(hosts) > 1 else None

    def _name(self, name: Name) -> Details:
        leaf, thing = self.leaf, name.thing
        html = self.render(
            "name.html",
            name=name,
            ops=list(name.ops),
            types=self._types(name) if name.is_buffer else (),
            symbols=[symbol.name for symbol in self._symbols_on.get(thing.name, ())],
            siblings=self._siblings(thing) if isinstance(thing, Symbol) else (),
            differences=self._differences,
            listed=_listed,
        )
        users = [leaf.ops[magic].id for magic in name.ops if magic in leaf.ops]
        return Details(html, Spotlight(users))

    def _types(self, name: Name) -> list[str]:
        tiles = self.leaf.tiles
        types = [tiles[magic].raw.datatype for magic in name.tensors if magic in tiles]
        return list(dict.fromkeys([_type_name(self.leaf, datatype) for datatype in types]))

    def _siblings(self, symbol: Symbol) -> list[Symbol]:
        """The other symbols on its buffer."""
        others = self._symbols_on[symbol.buffer] if symbol.buffer else []
        return [other for other in others if other is not symbol]

    def _differences(self, symbol: Symbol, other: Symbol) -> str:
        """The parts of the other's view that differ."""
        found = []
        for part, label in VIEW_PARTS.items():
            value = getattr(other.view, part)
            if value != getattr(symbol.view, part):
                shown = _type_name(self.leaf, value) if isinstance(value, int) else _listed(value)
                found.append(tr(label, shown))
        return "; ".join(found)

    @cached_property
    def _symbols_on(self) -> dict[str, list[Symbol]]:
        """By the name of their buffer, and by that of their using."""
        symbols = defaultdict(list)
        for symbol in self.leaf.names.kernel.tile_tensors:
            for holder in filter(None, (symbol.buffer, symbol.using)):
                symbols[holder].append(symbol)
        return dict(symbols)


def _critical_costs(timeline: Timeline) -> list[Cost]:
    """Most cycles first."""
    by_opcode = defaultdict(list)
    for node in timeline.critical_path:
        if isinstance(node, Op):
            by_opcode[node.opcode].append(node)
    costs = [Cost(sum(timeline.runs[op].cycles for op in ops), ops) for ops in by_opcode.values()]
    return sorted(costs, key=lambda cost: cost.cycles, reverse=True)


def _type_name(leaf: Leaf, datatype: int) -> str:
    dtypes = tables().rules[leaf.names.kernel.rules].dtypes
    return dtypes[datatype][0] if datatype < len(dtypes) else tr("type {0}", datatype)


def _listed(values: tuple[object, ...]) -> str:
    return f"[{', '.join(map(str, values))}]"

"""The words that the commands and the view share: names of things, and what a leaf's result is."""

from functools import lru_cache

from skviz.common.options import Settings
from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.cost_model.scheduling import DEFAULT_ARCH, SORT_TILE
from skviz.pypto.model.chips import ChosenChip
from skviz.pypto.model.graph import Fault, Graph, Node, Op
from skviz.pypto.model.hardware import KIB, Pipe
from skviz.pypto.model.oversize import Oversize
from skviz.pypto.model.placement import Placement
from skviz.pypto.sentences import SENTENCES
from skviz.pypto.symbols.kernel import Failure
from skviz.text import msg, tr
from skviz.text.phrases import Phrase, Text, Words

LISTED_CULPRITS = 6

ONLY_AN_ESTIMATE = msg(
    "Cycles are the estimate of PyPTO 0.2.0's cost model, not a measurement, and the leaves' "
    "cycles do not add up to a kernel's time. Earlier releases, such as 0.1.3, default to another "
    "model with other figures, and a dump does not say which release wrote it."
)
ABOUT_ORDERS = msg(
    "Program order is the default. SortTile changes only the estimate, never the code that runs."
)
NOT_PLACED = msg("This dump records no addresses for the leaf's tiles.")


def node_name(node: Node) -> str:
    if isinstance(node, Op):
        return f"{node.opcode} {node.magic}"
    return tr("{0} tile {1}", node.memory.name, node.magic)


def words_for(graph: Graph) -> Words:
    return Words(SENTENCES, lambda node: node_name(graph.nodes[node]))


def say(phrase: Text) -> str:
    """The text of a phrase that mentions no node."""
    return Words(SENTENCES, str).text(phrase)


def lane_name(pipe: Pipe) -> str:
    """
    >>> lane_name(Pipe.MTE_IN), lane_name(Pipe.CUBE_BMU_L1)
    ('MTE2 load', 'L1 tiles')
    """
    if pipe.name in SENTENCES:
        return f"{pipe.hardware} {say((pipe.name,))}"
    return tr("{0} tiles", pipe.hardware)


def basis(settings: Settings, order: str | None = None) -> str:
    """What the cost model was set to: PyPTO's defaults, or the changes to them.

    >>> basis({}, "program")
    'cost-model estimate of PyPTO 0.2.0; program order, A2A3'
    >>> basis({"arch": "A5", "back_pressure": True})
    'cost-model estimate of PyPTO 0.2.0; what-if: A5, back pressure'
    """
    if changes := what_ifs(settings, order):
        return tr("cost-model estimate of PyPTO 0.2.0; what-if: {0}", ", ".join(changes))
    if order:
        return tr("cost-model estimate of PyPTO 0.2.0; program order, {0}", DEFAULT_ARCH)
    return tr("cost-model estimate of PyPTO 0.2.0; {0}", DEFAULT_ARCH)


def what_ifs(settings: Settings, order: str | None = None) -> list[str]:
    """Where the cost model's settings are not PyPTO's."""
    arch = settings.get("arch", DEFAULT_ARCH)
    changed = {
        "SortTile": order == SORT_TILE,
        arch: arch != DEFAULT_ARCH,
        tr("back pressure"): settings.get("back_pressure", False),
    }
    return [change for change, applies in changed.items() if applies]


def fault_phrase(fault: Fault) -> Phrase:
    listed = ", ".join(fault.culprits[:LISTED_CULPRITS])
    return fault.code, listed + (", …" if len(fault.culprits) > LISTED_CULPRITS else "")


def failure_phrase(failure: Failure) -> Phrase:
    return failure.code, failure.op


def problems(leaf: Overview) -> list[str]:
    """All that is wrong with a leaf, in whole sentences."""
    found = overflows(leaf)
    if leaf.deadlock:
        found.append(tr("The estimate deadlocks."))
    if leaf.fault:
        found.append(say(fault_phrase(leaf.fault)))
    return found


def overflows(leaf: Overview) -> list[str]:
    over = [memory_use(placement) for placement in leaf.memories if not placement.fits]
    if leaf.oversize:
        over.append(oversize_text(leaf.oversize))
    return (
        [tr("It does not fit on {0}: {1}.", leaf.chip.chip.name, ", ".join(over))] if over else []
    )


def oversize_text(found: Oversize) -> str:
    sizes = (kib(found.bytes), kib(found.memory.capacity or 0), found.memory.name)
    tiles = ", ".join(map(str, found.tiles))
    if len(found.tiles) == 1:
        text = tr("tile {0} needs {1} KiB of a {2} KiB {3}", tiles, *sizes)
    else:
        op = f"{found.op.opcode} {found.op.magic}"
        text = tr("{0} needs tiles {1} at once, {2} KiB of a {3} KiB {4}", op, tiles, *sizes)
    return tr("{0}, at {1}", text, found.source) if found.source else text


def chip_text(chosen: ChosenChip) -> str:
    messages = {
        "named": msg("Capacities are those of {0}."),
        "inferred": msg(
            "Capacities are those of {0}: the program could not have been compiled for A2A3."
        ),
        "assumed": msg(
            "Capacities are those of {0}. No dump names its chip; --chip names another."
        ),
    }
    return tr(messages[chosen.basis], chosen.chip.name)


def memory_use(placement: Placement) -> str:
    name, capacity = placement.memory.name, placement.memory.capacity
    if capacity is None:
        return f"{name} {kib(placement.used)} KiB"
    if not placement.fits:
        return tr("{0} reaches {1} of {2} KiB", name, kib(placement.top), kib(capacity))
    return tr("{0} {1} of {2} KiB", name, kib(placement.used), kib(capacity))


@lru_cache(maxsize=1024)
def kib(size: int) -> str:
    """On-chip memories are sized in binary units.

    >>> kib(147456), kib(16704), kib(32)
    ('144', '16.3', '0.03')
    """
    digits = 1 if size >= KIB else 2
    return f"{size / KIB:,.{digits}f}".rstrip("0").rstrip(".")

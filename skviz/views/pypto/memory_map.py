"""The compiler's placement: address against lifetime, for each on-chip memory."""

from typing import Any

from skviz.pypto.model.hardware import KIB
from skviz.pypto.model.placement import Block, Placement
from skviz.pypto.reports.wording import kib
from skviz.text import tr
from skviz.views import memory_map
from skviz.views.plots import Patch, Plot
from skviz.views.pypto.leaf import Leaf

GAP, CLOSE_UP_GAP = 0.03, 0.07
LISTED_TENSORS = 4


def memory_plot(leaf: Leaf, close_up: bool = False) -> Plot:
    """Each memory is as high as its capacity or, close up, as its highest address in use."""
    gap = CLOSE_UP_GAP if close_up else GAP
    data = []
    patches: list[Patch] = []
    layout: dict[str, Any] = {
        **memory_map.LAYOUT,
        "margin": {"l": 12, "r": 12, "t": 38, "b": 10},
        "annotations": [],
        "shapes": [],
    }
    share = (1 + gap) / len(leaf.memories)
    for index, placement in enumerate(leaf.memories):
        suffix = str(index + 1) if index else ""
        left = index * share
        layout |= _axes(placement, suffix, (left, min(1, left + share - gap)), close_up)
        layout["annotations"].append(_heading(placement, left))
        layout["shapes"].append(_capacity(placement, suffix))
        rectangles = leaf.worded(_rectangles)[index]
        data.append(memory_map.bars(rectangles, suffix))
        patches += memory_map.patches(rectangles, suffix)
    recorded = all(placement.has_lifetimes for placement in leaf.memories)
    across = tr("lifetime →") if recorded else tr("op position → (our reading)")
    hint = tr("the compiler's placement · address ↑ {0}", across)
    if close_up:
        hint += " · " + tr("up to the highest address in use")
    return Plot(tr("Memory map"), hint, {"data": data, "layout": layout}, patches=patches, width=2)


def _axes(
    placement: Placement, suffix: str, domain: tuple[float, float], close_up: bool
) -> dict[str, Any]:
    first = min(block.born for block in placement.blocks)
    last = max(block.dies for block in placement.blocks)
    top = placement.top if close_up else max(placement.top, placement.memory.capacity or 0)
    addresses = {"visible": close_up, "ticksuffix": " KiB", "showgrid": False}
    return {
        f"xaxis{suffix}": {"domain": domain, "range": [first, last], "visible": False},
        f"yaxis{suffix}": {"anchor": f"x{suffix}", "range": [0, top / KIB], **addresses},
    }


def _heading(placement: Placement, left: float) -> dict[str, Any]:
    capacity = placement.memory.capacity
    used = kib(placement.reach)
    amount = tr("{0} of {1} KiB", used, kib(capacity)) if capacity else f"{used} KiB"
    colour = "waiting" if placement.share == 1 else "muted"
    return {
        "text": f"<b>{placement.memory.name}</b><br>{amount}",
        "font": {"color": f"var(--{colour if placement.fits else 'problem'})"},
        "xref": "paper",
        "yref": "paper",
        "x": left,
        "y": 1,
        "xanchor": "left",
        "yanchor": "bottom",
        "align": "left",
        "showarrow": False,
    }


def _capacity(placement: Placement, suffix: str) -> dict[str, Any]:
    """The memory itself, as a box behind its blocks. What does not fit rises above it."""
    return {
        "type": "rect",
        "layer": "below",
        "xref": f"x{suffix} domain",
        "yref": f"y{suffix}",
        "x0": 0,
        "x1": 1,
        "y0": 0,
        "y1": (placement.memory.capacity or placement.top) / KIB,
        "fillcolor": "var(--chrome)",
        "line": {"color": "var(--line)" if placement.fits else "var(--problem)", "width": 1},
    }


def _rectangles(leaf: Leaf) -> list[list[memory_map.Rectangle]]:
    return [[_rectangle(leaf, block) for block in each.blocks] for each in leaf.memories]


def _rectangle(leaf: Leaf, block: Block) -> memory_map.Rectangle:
    """A block is outlined when one of its tiles is selected, or an op that uses one."""
    tiles = [leaf.tiles[magic] for magic in block.tensors if magic in leaf.tiles]
    users = {user for tile in tiles for user in (tile.id, *tile.producers, *tile.consumers)}
    return memory_map.Rectangle(
        block.born,
        block.dies,
        block.start / KIB,
        block.end / KIB,
        label=str(block.tensors[0]),
        hover=_describe(block),
        link={"node": tiles[0].id} if tiles else {},
        users=sorted(users),
    )


def _describe(block: Block) -> str:
    tensors = ", ".join(map(str, block.tensors[:LISTED_TENSORS]))
    more = ", …" if len(block.tensors) > LISTED_TENSORS else ""
    size = kib(block.end - block.start)
    addresses = tr("bytes {0:count} to {1:count} ({2} KiB)", block.start, block.end, size)
    return "<br>".join([tr("tile {0}", tensors + more), addresses])

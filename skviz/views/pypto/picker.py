"""The control in the header that chooses the whole kernel, or one leaf."""

from skviz.common.options import Settings
from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.model.naming import short_name
from skviz.pypto.model.program import Function
from skviz.text import tr
from skviz.views.base import Control
from skviz.views.pypto.catalogue import Catalogue
from skviz.views.scene import Findable

WHOLE_KERNEL = ""


def leaf_picker(catalogue: Catalogue, settings: Settings, shown: Function | None) -> Control:
    """`shown` is None for the whole kernel."""
    has_run = catalogue.program.run is not None
    choices = {WHOLE_KERNEL: tr("Whole kernel")} if has_run else {}
    if shown is None:
        # From the run, so that opening the kernel need not estimate every leaf.
        uses = catalogue.parts.run.leaves
        choices |= {use.name: f"{use.title} · × {use.calls:,}" for use in uses if use.function}
        choices |= {name: title for name, title in catalogue.titles.items() if name not in choices}
        return Control("function", tr("Leaf"), WHOLE_KERNEL, WHOLE_KERNEL, choices, ["view"], True)
    choices |= {leaf.function.name: _choice(catalogue, leaf) for leaf in catalogue.ranked(settings)}
    choices.setdefault(shown.name, short_name(shown.name))
    if has_run:
        return Control("function", tr("Leaf"), shown.name, None, choices, ["view"], True)
    unset = catalogue.first.name if catalogue.program.leaves else None
    return Control("function", tr("Leaf"), shown.name, unset, choices, changes_graph=True)


def findable_leaves(catalogue: Catalogue) -> list[Findable]:
    """So that a search finds each by its title, its name or its hash."""
    return [
        Findable(
            catalogue.titles[leaf.name],
            f"{leaf.name} {short_name(leaf.name)} {leaf.hash}",
            {"set": {"function": leaf.name}, "select": "leaf", "step": -1},
        )
        for leaf in catalogue.program.leaves
    ]


def _choice(catalogue: Catalogue, leaf: Overview) -> str:
    name = ("✕ " if leaf.overflows else "") + catalogue.titles[leaf.function.name]
    if leaf.cycles is None:
        return f"{name} · " + (tr("deadlock") if leaf.deadlock else tr("no estimate"))
    return f"{name} · ≈{leaf.cycles:,}"

"""Two replays, node by node and scope by scope, as the comparison finds them."""

from skviz.superkernel.comparison import listings
from skviz.superkernel.comparison.difference import difference_of
from skviz.superkernel.comparison.scopes import ScopeChange
from skviz.superkernel.comparison.sentences import say
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.text import tr
from skviz.views.sides.pairing import Difference, Pairing
from skviz.views.superkernel.bands import SCOPE


def pair_runs(a: CheckedRun, b: CheckedRun) -> Pairing:
    found = difference_of(a, b)
    nodes = [
        Difference(
            "changed",
            tr("{0}: {1}.", listings.subject_of(found, change), listings.describe(change)),
            ([change.a], [change.b]),
        )
        for change in found.nodes
        if change.a is not None and change.b is not None
    ]
    scopes = [_of_scopes(a, b, change) for change in found.scopes]
    parting = found.parting and (found.parting[0].number, found.parting[1].number)
    return Pairing(found.alignment.in_b, parting, [*nodes, *scopes])


def _of_scopes(a: CheckedRun, b: CheckedRun, change: ScopeChange) -> Difference:
    sides = {"A": (a, change.a), "B": (b, change.b)}
    lines = [
        tr("In {0}, {1}.", letter, listings.describe_scopes(run, places, change))
        for letter, (run, places) in sides.items()
        if places
    ]
    text = "\n".join([tr("Scopes: {0}.", say((f"aspect.{change.aspect}",))), *lines])
    ours, theirs = ([f"{SCOPE}{place}" for place in places] for places in (change.a, change.b))
    return Difference("grouped", text, bands=(ours, theirs))

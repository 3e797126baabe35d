"""The remedy that slow and faulty super kernels share: keeping kernels out of fusion."""

from collections.abc import Sequence
from typing import NamedTuple

from skviz.superkernel.advice.region_remedies import exclusion_by_stretches
from skviz.views.superkernel.context import Context


class Excluding(NamedTuple):
    settings: str
    """Those of a link that replays it."""
    snippet: str


def excluding(context: Context, kernels: Sequence[int]) -> Excluding:
    changes, snippet = exclusion_by_stretches(context.graph, kernels)
    return Excluding(context.trying(changes), snippet)

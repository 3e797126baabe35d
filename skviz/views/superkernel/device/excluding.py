"""The remedy that slow and faulty super kernels share: keeping kernels out of fusion."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from skviz.superkernel.advice.region_remedies import exclusion_by_stretches
from skviz.superkernel.advice.remedy import added_code, snippet_of
from skviz.views.superkernel.context import Context


class Excluding(NamedTuple):
    settings: str
    """Those of a link that replays it."""
    lines: Sequence[str]
    added_code: str


def excluding(context: Context, kernels: Sequence[int]) -> Excluding:
    changes, lines = exclusion_by_stretches(context.graph, kernels)
    snippet = snippet_of(lines, sys.maxsize)
    return Excluding(context.trying(changes), snippet.splitlines(), added_code(snippet))

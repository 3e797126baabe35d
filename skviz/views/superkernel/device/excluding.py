"""The remedy that slow and faulty super kernels share: keeping kernels out of fusion."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from skviz.superkernel.model.edits import id_list
from skviz.views.superkernel.context import Context


class Excluding(NamedTuple):
    settings: Mapping[str, Any]
    """What a link must set to replay it."""
    snippet: str


def excluding(context: Context, kernels: Sequence[int]) -> Excluding:
    edit = f"exclude:{id_list(context.graph.ids(kernels))}"
    return Excluding(context.editing(edit), "")

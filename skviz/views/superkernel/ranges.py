"""The inspector's page for a range of launches, which is selected as `range:FIRST..LAST`."""

from collections.abc import Iterator

from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.edits import Edit
from skviz.views.base import Details
from skviz.views.scene import Spotlight
from skviz.views.superkernel.context import Context

RANGE = "range:"


def range_details(context: Context, selection: str) -> Details | None:
    graph, regions = context.graph, context.run.regions
    keys = selection.removeprefix(RANGE).split("..")
    ends = [graph.index_of.get(int(key)) for key in keys if key.isdecimal() and len(key) < 20]
    known = [index for index in ends if index is not None]
    if len(known) != 2:
        return None
    tasks = [i for i in range(min(known), max(known) + 1) if not graph.nodes[i].marker]
    if not tasks:
        return None
    first, last = tasks[0], tasks[-1]
    html = context.render(
        "range.html",
        first=first,
        last=last,
        kernels=len(graph.real_kernels(tasks)),
        name=next(iter(regions.names_in(regions.flags[first])), "fused"),
        moves=list(_widenings(context.run, first, last)),
    )
    return Details(html, Spotlight([first, last]))


def _widenings(run: Run, first: int, last: int) -> Iterator[tuple[str, tuple[str, ...]]]:
    """For the nearest region on each side, the edit that stretches it over the range."""
    graph = run.graph
    closed = [(span.begin, span.end, span.name) for span in run.regions.spans if span.end]
    ending = [each for each in closed if each[0] < first and each[1] < last]
    beginning = [each for each in closed if each[0] > first and each[1] > last]
    if ending:
        begin, _, name = max(ending, key=lambda each: each[1])
        yield name, (str(Edit("move-end", str(graph.id_of(begin)), str(graph.id_of(last)))),)
    if beginning:
        begin, _, name = min(beginning)
        yield name, (str(Edit("move-begin", str(graph.id_of(begin)), str(graph.id_of(first)))),)

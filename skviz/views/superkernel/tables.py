"""The scopes, nodes and regions as tables. They list the scopes that count."""

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.model.regions import Region
from skviz.superkernel.sentences import node_name
from skviz.views.superkernel.bands import SCOPE, launch_label
from skviz.views.superkernel.context import Context
from skviz.views.tables import Table, linked_table

AGREEMENT = {True: "✓ same", False: "≠ differs", None: ""}
LISTED_SCOPES = 12
BY_SOURCE = {
    "Scope": "Recorded scope",
    "Reported": "Recorded break",
    "Why": "Why, in the replay",
    "Launch": "Launch (cores replayed)",
    "Left out because": "In the replay",
    "Reason": "Replayed reason",
}
"""The titles that columns take where the record and the replay differ, and a row has both."""


def _titles(context: Context, *columns: str) -> list[str]:
    is_mixed = context.checked.counts_record
    titles = (
        {**BY_SOURCE, "Launch": "Recorded launch"} if context.checked.record.shapes else BY_SOURCE
    )
    return [titles.get(column, column) if is_mixed else column for column in columns]


def _briefly(context: Context, cause: Cause) -> str:
    code = f"brief.{cause.kind.value}"
    return context.words.text((code,) if code in context.words.sentences else cause.title)


def scopes_table(context: Context) -> Table:
    columns = ("Scope", "Kernels", "Ended at", "Why", "Reported", "Log", "Launch", "Regions")
    rows = (_scope_row(context, place) for place in range(len(context.checked.scopes)))
    return linked_table(_titles(context, *columns, "scopeId", "Super kernel"), rows)


def _scope_row(context: Context, place: int) -> tuple[object, ...]:
    run, scope = context.run, context.checked.scopes[place]
    cause = next(iter(context.causes_of(place)), None)
    at = scope.trigger
    if cause and cause.kind is not Kind.PER_OP and scope.agrees is not False:
        at = cause.site
    return (
        place,
        len(run.graph.real_kernels(scope.nodes)),
        "" if at is None else node_name(run.graph, at),
        _briefly(context, cause) if cause else context.words.text(("scope.only_recorded",)),
        scope.reason,
        AGREEMENT[scope.agrees],
        launch_label(run, scope) if scope.is_fused else "not fused",
        ", ".join(run.regions.names_in(run.regions.flags[scope.nodes[0]])),
        scope.scope_id,
        scope.name,
        {"step": -1, "select": f"{SCOPE}{place}"},
    )


def nodes_table(context: Context) -> Table:
    columns = ("Id", "Name", "Type", "Blocks", "Stream", "Scope", "Left out because", "Reason")
    rows = (_node_row(context, index) for index in range(len(context.graph.nodes)))
    recorded = ["Recorded reason"] if context.checked.counts_record else []
    return linked_table(_titles(context, *columns, *recorded, "Regions", "streamId"), rows)


def _node_row(context: Context, index: int) -> tuple[object, ...]:
    run, node = context.run, context.graph.nodes[index]
    checked, place = context.checked, context.place_of_node.get(index)
    is_mixed = checked.counts_record
    is_fused = place is not None and checked.scopes[place].is_fused
    fate = None if is_fused and not is_mixed else context.why.fate(index)
    recorded = checked.recorded_reason(index)
    reason = run.final_standings[index].reason
    kind = "marker" if node.marker else node.type.value.lower()
    if node.is_real_kernel:
        kind = node.kernel_type.value + (" sync" if node.schedule_mode else "")
    return (
        node.id,
        node.short_name if node.is_real_kernel else node_name(run.graph, index).partition(" #")[0],
        kind,
        node.blocks if node.is_real_kernel else None,
        node.stream,
        place,
        _briefly(context, fate) if fate and (is_mixed or fate.kind is not Kind.FUSED) else "",
        reason.value if reason else "",
        *([recorded.reason if recorded else ""] if is_mixed else []),
        ", ".join(run.regions.names_in(run.regions.flags[index])),
        checked.dump.stream_ids[node.stream],
        {"node": index},
    )


def _within(context: Context, region: Region) -> range:
    return range(region.begin, len(context.graph.nodes) if region.end is None else region.end + 1)


def scopes_of_region(context: Context, region: Region) -> list[int]:
    """The scopes that its real kernels are in."""
    places = map(context.place_of_node.get, context.graph.real_kernels(_within(context, region)))
    return sorted({place for place in places if place is not None})


def regions_table(context: Context) -> Table:
    columns = ("Region", "From", "To", "Kernels", "Launches", "Scopes")
    return linked_table(columns, (_region_row(context, span) for span in context.run.regions.spans))


def _region_row(context: Context, region: Region) -> tuple[object, ...]:
    graph, scopes = context.graph, context.checked.scopes
    kernels = graph.real_kernels(_within(context, region))
    places = scopes_of_region(context, region)
    fused = {place for place in places if scopes[place].is_fused}
    alone = sum(context.place_of_node.get(kernel) not in fused for kernel in kernels)
    listed = ", ".join(f"S{place}" for place in places[:LISTED_SCOPES])
    return (
        region.name or "(unnamed)",
        graph.id_of(region.begin),
        graph.id_of(region.end),
        len(kernels),
        None if context.checked.launches.after is None else len(fused) + alone,
        listed + (f" +{len(places) - LISTED_SCOPES}" if places[LISTED_SCOPES:] else ""),
        {"node": region.begin},
    )

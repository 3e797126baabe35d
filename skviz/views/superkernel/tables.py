"""The scopes, nodes and regions as tables. They list the scopes that are shown as the result."""

from collections.abc import Sequence

from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.model.regions import Region
from skviz.superkernel.sentences import node_name, task_name, type_name
from skviz.text import msg, tr
from skviz.views.scene import NODE
from skviz.views.superkernel.bands import SCOPE, launch_label
from skviz.views.superkernel.context import Context
from skviz.views.superkernel.device.columns import with_node_times, with_scope_times
from skviz.views.superkernel.glyphs import with_sync
from skviz.views.tables import Table, linked_table

LISTED_SCOPES = 12
SCOPE_COLUMNS = {
    "scope": msg("Scope"),
    "kernels": msg("Kernels"),
    "ended_at": msg("Ended at"),
    "why": msg("Why"),
    "reported": msg("Reported"),
    "log": msg("Log"),
    "launch": msg("Launch"),
    "regions": msg("Regions"),
    "scope_id": "scopeId",
    "super_kernel": msg("Super kernel"),
}
NODE_COLUMNS = {
    "id": msg("Id"),
    "name": msg("Name"),
    "type": msg("Type"),
    "blocks": msg("Blocks"),
    "stream": msg("Stream"),
    "scope": msg("Scope"),
    "left_out": msg("Left out because"),
    "reason": msg("Reason"),
    "recorded_reason": msg("Recorded reason"),
    "regions": msg("Regions"),
    "stream_id": "streamId",
}
REGION_COLUMNS = {
    "region": msg("Region"),
    "from": msg("From"),
    "to": msg("To"),
    "kernels": msg("Kernels"),
    "launches": msg("Launches"),
    "scopes": msg("Scopes"),
}
HEADINGS_WITH_SOURCE = {
    "scope": msg("Recorded scope"),
    "reported": msg("Recorded break"),
    "why": msg("Why, in the replay"),
    "launch": msg("Launch (cores replayed)"),
    "left_out": msg("In the replay"),
    "reason": msg("Replayed reason"),
}
"""Used when the record and the replay differ, because a row then has cells from both."""


def _columns(context: Context, columns: dict[str, str]) -> dict[str, str]:
    if not context.checked.counts_record:
        return columns
    headings = dict(HEADINGS_WITH_SOURCE)
    if context.checked.record.shapes:
        headings["launch"] = msg("Recorded launch")
    return {key: headings.get(key, heading) for key, heading in columns.items()}


def _briefly(context: Context, cause: Cause) -> str:
    code = f"brief.{cause.kind.value}"
    return context.words.text((code,) if code in context.words.sentences else cause.title)


def scopes_table(context: Context) -> Table:
    rows = (_scope_row(context, place) for place in range(len(context.checked.scopes)))
    table = linked_table(_columns(context, SCOPE_COLUMNS), rows)
    return with_scope_times(table, context.times)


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
        {True: tr("✓ same"), False: tr("≠ differs"), None: ""}[scope.agrees],
        launch_label(run, scope) if scope.is_fused else tr("not fused"),
        ", ".join(run.regions.names_in(run.regions.flags[scope.nodes[0]])),
        scope.scope_id,
        scope.name,
        {"step": -1, "select": f"{SCOPE}{place}", "marks": _selections(context, scope.nodes)},
    )


def _selections(context: Context, nodes: Sequence[int]) -> list[str]:
    return [f"{NODE}{node_id}" for node_id in context.graph.ids(nodes)]


def nodes_table(context: Context) -> Table:
    rows = (_node_row(context, index) for index in range(len(context.graph.nodes)))
    table = with_node_times(linked_table(_columns(context, NODE_COLUMNS), rows), context.times)
    return table if context.checked.counts_record else table.without("recorded_reason")


def _node_row(context: Context, index: int) -> tuple[object, ...]:
    run, node = context.run, context.graph.nodes[index]
    checked, place = context.checked, context.place_of_node.get(index)
    is_mixed = checked.counts_record
    is_fused = place is not None and checked.scopes[place].is_fused
    fate = None if is_fused and not is_mixed else context.why.fate(index)
    recorded = checked.recorded_reason(index)
    reason = run.final_standings[index].reason
    kind = type_name(node)
    if node.is_real_kernel:
        kind = with_sync(node.kernel_type.value, node.schedule_mode)
    return (
        node.id,
        node.short_name if node.is_real_kernel else task_name(node),
        kind,
        node.blocks if node.is_real_kernel else None,
        node.stream,
        place,
        _briefly(context, fate) if fate and (is_mixed or fate.kind is not Kind.FUSED) else "",
        reason.value if reason else "",
        recorded.reason if recorded else "",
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
    rows = (_region_row(context, span) for span in context.run.regions.spans)
    return linked_table(REGION_COLUMNS, rows)


def _region_row(context: Context, region: Region) -> tuple[object, ...]:
    graph, scopes = context.graph, context.checked.scopes
    kernels = graph.real_kernels(_within(context, region))
    places = scopes_of_region(context, region)
    fused = {place for place in places if scopes[place].is_fused}
    alone = sum(context.place_of_node.get(kernel) not in fused for kernel in kernels)
    listed = ", ".join(f"S{place}" for place in places[:LISTED_SCOPES])
    return (
        region.name or tr("(unnamed)"),
        graph.id_of(region.begin),
        graph.id_of(region.end),
        len(kernels),
        None if context.checked.launches.after is None else len(fused) + alone,
        listed + (f" +{len(places) - LISTED_SCOPES}" if places[LISTED_SCOPES:] else ""),
        {"node": region.begin},
    )

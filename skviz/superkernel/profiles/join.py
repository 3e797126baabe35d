"""Joining the rows of a profile to the launches of a run."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import numpy as np
from msgspec.structs import replace

from skviz.errors import InputError, UsageError
from skviz.superkernel.model.attached import JoinNote, Profile, TimedLaunch
from skviz.superkernel.profiles.launches import Launch, launches_by_stream
from skviz.superkernel.profiles.pairing import MisfitError, Pair, has_dump_ids, pair_streams
from skviz.superkernel.profiles.replays import Pattern, pattern_of, patterns_of, whole_replays
from skviz.superkernel.profiles.rows import EAGER, UNKNOWN, Integers, Role, Rows
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.text import tr


def join(
    checked: CheckedRun, rows: Rows, is_fused: bool, choice: str = "", may_lack_it: bool = False
) -> Profile:
    """`choice` names the profile's graph, as `48` or `48@1` with its device."""
    streams = launches_by_stream(checked, is_fused)
    if not streams:
        raise InputError(tr("the dump has no kernel to join it to"))
    if (rows.column("stream") == UNKNOWN).all():
        return _join_without_ids(streams, rows)
    graphs = _graphs(rows)
    if not graphs:
        raise InputError(
            tr("it holds no replay of a graph, only eager launches; profile a run in graph mode")
        )
    if choice in graphs:
        return _join_graph(checked, streams, rows, graphs[choice], is_fused)
    if choice and not may_lack_it:
        raise UsageError(tr("it has no graph {0}, only {1}", choice, ", ".join(graphs)))
    joined: dict[str, Profile] = {}
    misfits = []
    for name, patterns in graphs.items():
        try:
            joined[name] = _join_graph(checked, streams, rows, patterns, is_fused)
        except MisfitError as misfit:
            misfits.append(misfit)
    if not joined:
        raise max(misfits, key=lambda misfit: misfit.closest)
    if len(joined) == 1:
        return next(iter(joined.values()))
    # In the dump's own process, the graph has the id that its folder is named after.
    own = checked.dump.runtime_id if is_fused else ""
    if chosen := joined.get(own):
        return chosen
    raise UsageError(
        tr(
            "it is ambiguous: the graphs {0} all fit the dump; name one with --profile-model",
            ", ".join(joined),
        )
    )


def _graphs(rows: Rows) -> dict[str, list[Pattern]]:
    devices = rows.column("device")
    has_devices = devices.min() < devices.max()
    graphs: dict[str, list[Pattern]] = defaultdict(list)
    for key, numbers in rows.table.groupby(["device", "model", "stream"]).indices.items():
        device, model, stream = map(int, key)  # type: ignore[call-overload]
        if model == EAGER or stream == UNKNOWN:
            continue
        # Without model ids, a graph is told from eager launches by repeating its task ids.
        least_passes = 2 if model == UNKNOWN else 1
        if found := patterns_of(rows, stream, np.asarray(numbers, np.int64), least_passes):
            graphs[f"{model}@{device}" if has_devices else str(model)] += found
    return graphs


def _join_graph(
    checked: CheckedRun,
    streams: Sequence[Sequence[Launch]],
    rows: Rows,
    patterns: Sequence[Pattern],
    is_fused: bool,
) -> Profile:
    pairs = pair_streams(checked.dump, streams, rows, patterns)
    paired = {pair.pattern.stream for pair in pairs}
    extra = [each for each in patterns if each.stream not in paired]
    extra = [each for each in extra if _runs_among(each, pairs, rows)]
    for pattern in extra:
        if pattern.labels:
            message = tr(
                "it is of another model: its stream {0} runs {1}, which no stream of the dump does",
                pattern.stream,
                pattern.labels[0].name,
            )
            raise MisfitError(message, len(checked.dump.nodes) * (len(streams) + 1))
    used = [*(pair.pattern for pair in pairs), *extra]
    replays = whole_replays(rows, used)
    if not len(replays[0]):
        raise InputError(tr("it holds no whole replay of the graph"))
    total = sum(each.rows.size + sum(map(len, each.other_passes)) for each in used)
    dropped = total - sum(lines.size for lines in replays)
    is_by_order = is_fused and not all(has_dump_ids(checked.dump, pair, rows) for pair in pairs)
    notes: tuple[JoinNote, ...] = ("BY_ORDER",) if is_by_order else ()
    labels = np.concatenate([rows.column("label")[lines[0]] for lines in replays])
    if not is_fused and any(rows.labels[label].is_marker for label in np.unique(labels)):
        notes = ("MARKERS",)
    return replace(_profile(streams, pairs, replays, rows), dropped=dropped, notes=notes)


def _runs_among(pattern: Pattern, pairs: Sequence[Pair], rows: Rows) -> bool:
    """Whether it is of the same graph: by its model id, or else by running at the same time."""
    first = pattern.rows[0, 0]
    if rows.column("model")[first] != UNKNOWN:
        # An id is used again once its graph has been destroyed.
        lines = [pair.pattern.rows for pair in pairs]
        last = pattern.rows[-1, -1]
        return any(first < each[-1, -1] and last > each[0, 0] for each in lines)
    return any(
        np.any((pair.pattern.rows[:, 0] < first) & (first < pair.pattern.rows[:, -1]))
        for pair in pairs
    )


def _profile(
    streams: Sequence[Sequence[Launch]], pairs: Sequence[Pair], replays: list[Integers], rows: Rows
) -> Profile:
    starts, durations = rows.column("start"), rows.column("duration")
    origins = reduce(np.minimum, (starts[lines].min(axis=1) for lines in replays))
    finishes = reduce(np.maximum, (rows.ends[lines].max(axis=1) for lines in replays))
    timed = []
    for pair, lines in zip(pairs, replays, strict=False):
        numbers = lines[:, list(pair.pattern.places)].T
        for launch, own in zip(pair.launches, numbers, strict=True):
            begun, lasted = (starts[own] - origins).tolist(), durations[own].tolist()
            kernels = tuple(node.id for node in launch.kernels)
            is_fused = launch.scope is not None
            timed.append(TimedLaunch(launch.node.id, kernels, is_fused, (*begun,), (*lasted,)))
    timed.sort(key=lambda launch: launch.node)
    expected = {launch.node.id for launches in streams for launch in launches}
    untimed = sorted(expected - {launch.node for launch in timed})
    return Profile(tuple((finishes - origins).tolist()), tuple(timed), tuple(untimed))


def _join_without_ids(streams: Sequence[Sequence[Launch]], rows: Rows) -> Profile:
    """At level 0, a replay can only be told by its sequence of operators."""
    if len(streams) > 1:
        raise InputError(
            tr(
                "it has no stream ids, as at the profiler's level 0, so a model of several "
                "streams cannot be joined; give its trace_view.json, or profile at level 1"
            )
        )
    (launches,) = streams
    labels = rows.column("label")
    is_kernel = np.array([label.role is not Role.OTHER for label in rows.labels])
    numbers = np.flatnonzero(is_kernel[labels])
    firsts = np.arange(max(0, len(numbers) - len(launches) + 1))
    for offset, launch in enumerate(launches):
        found = labels[numbers[firsts + offset]]
        fitting = [each for each in np.unique(found) if launch.is_launched_as(rows.labels[each])]
        firsts = firsts[np.isin(found, fitting)]
    if not len(firsts):
        raise InputError(tr("it is of another model: the dump's kernels never run in a row"))
    if (np.diff(firsts) < len(launches)).any():
        raise InputError(
            tr(
                "it is ambiguous: without ids, as at the profiler's level 0, one replay cannot be "
                "told from the next; give its trace_view.json, or profile at level 1"
            )
        )
    lines = numbers[firsts[:, None] + np.arange(len(launches))]
    pair = Pair(launches, pattern_of(rows, UNKNOWN, lines, ()))
    return replace(_profile(streams, [pair], [lines], rows), notes=("NO_IDS",))

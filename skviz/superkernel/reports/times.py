"""Measured times as sentences and JSON."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from skviz.common.options import as_arguments
from skviz.superkernel.advice.region_remedies import exclusion_by_stretches
from skviz.superkernel.advice.remedy import snippet_of
from skviz.superkernel.model.attached import JoinNote, Profile
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.profiles.losses import Loss, launch_cores, losses
from skviz.superkernel.profiles.times import OnAndOff, ScopeTime, Times
from skviz.superkernel.profiles.verdicts import LEAST_REPLAYS, Sample, TimeVerdict
from skviz.superkernel.sentences import words_for
from skviz.text import msg, sentence, tr
from skviz.text.phrases import Phrase, Text, format_time

VERDICTS = {
    TimeVerdict.BENEFICIAL: msg("faster"),
    TimeVerdict.NEUTRAL: msg("a tie"),
    TimeVerdict.REGRESSED: msg("slower"),
    TimeVerdict.INSUFFICIENT_EVIDENCE: msg("cannot tell"),
}
NOTES: dict[JoinNote, str] = {
    "BY_ORDER": msg(
        "Its stream or task ids are not the dump's, so rows were joined by their order."
    ),
    "NO_IDS": msg(
        "It has no ids, as at the profiler's level 0, so an eager run of the same kernels "
        "would count as a replay."
    ),
    "MARKERS": msg(
        "The regions' markers ran in it as kernels, and count in its span. Without them it "
        "would be shorter."
    ),
}


def with_spread(sample: Sample | None) -> str:
    return f"{format_time(sample.median)} ± {format_time(sample.spread)}" if sample else ""


def change(time: OnAndOff) -> str:
    """What fusion did, in a few words."""
    if not (time.on and time.off):
        return tr(VERDICTS[TimeVerdict.INSUFFICIENT_EVIDENCE])
    share = f"{abs(time.on.median / time.off.median - 1):.1%}" if time.off.median else "∞"
    match time.verdict:
        case TimeVerdict.BENEFICIAL:
            return tr("{0} less time", share)
        case TimeVerdict.REGRESSED:
            return tr("{0} more time", share)
        case TimeVerdict.NEUTRAL:
            return tr("no difference beyond the noise")
    return tr("too few replays to tell; it takes {0} on each side", LEAST_REPLAYS)


def headline(times: Times) -> str:
    on, off = times.span
    if on and off:
        return tr(
            "Measured: a replay takes {0} with SuperKernel and {1} without: {2}.",
            format_time(on.median),
            format_time(off.median),
            change(times.span),
        )
    if on:
        return tr(
            "Measured: a replay takes {0} with SuperKernel. Whether that is faster takes a "
            "profile with it off (--baseline).",
            format_time(on.median),
        )
    if off:
        return tr(
            "Measured: a replay takes {0} without SuperKernel. Whether fusion is faster takes a "
            "profile with it on (--profile).",
            format_time(off.median),
        )
    if times.checked.dump.attached.has_times and times.checked.run.is_what_if:
        return tr("A what-if has no measured times, and skviz predicts none.")
    return tr(
        "Fewer launches need not be faster. Profiles with SuperKernel on and off tell "
        "(--profile, --baseline)."
    )


def verdict_counts(times: Times) -> str:
    counts = Counter(scope.verdict for scope in times.scopes.values())
    return tr(
        "Super kernels against their parts: {0:count} faster, {1:count} tied, {2:count} slower, "
        "{3:count} without enough evidence.",
        *(counts[verdict] for verdict in TimeVerdict),
    )


def joined(times: Times) -> Iterator[str]:
    """What was joined, and what was not."""
    kernels = sum(times.checked.run.graph.is_real)
    on = msg(
        "The profile with SuperKernel on: {0:whole replay/whole replays}, {1:count} of "
        "{2:kernel/kernels} joined."
    )
    off = msg(
        "The baseline: {0:whole replay/whole replays}, {1:count} of {2:kernel/kernels} joined."
    )
    for profile, message in ((times.attached.profile, on), (times.attached.baseline, off)):
        if profile:
            counts = tr(message, len(profile.spans), _joined_kernels(profile), kernels)
            yield " ".join([counts, *_notes(profile)])
    if times.members:
        yield tr(
            "sk_prof times {0:kernel/kernels} inside super kernels. It slows the model, so those "
            "times are for diagnosis.",
            len(times.members),
        )


def _joined_kernels(profile: Profile) -> int:
    return sum(len(launch.kernels) for launch in profile.launches)


def _notes(profile: Profile) -> Iterator[str]:
    yield from (tr(NOTES[note]) for note in profile.notes)
    if profile.dropped:
        yield tr("{0:row/rows} of partial replays were left out.", profile.dropped)
    if profile.untimed:
        yield tr(
            "{0:collective has/collectives have} no time, since their rows name no stream.",
            len(profile.untimed),
        )


def loss_title(times: Times, loss: Loss) -> Text:
    nodes, place = times.checked.run.graph.nodes, loss.places[0]
    if place.starved is not None:
        return sentence("A super kernel starves {0}", nodes[place.starved].short_name)
    first, *others = (nodes[kernel].short_name for kernel in place.scope.fused.kernels)
    if not others:
        return sentence("Slower than unfused: {0}, a super kernel of one kernel", first)
    return sentence(
        "Slower than its parts: {0} … {1}, {2:kernel/kernels}", first, others[-1], len(others) + 1
    )


def loss_example(times: Times, loss: Loss, at: int = 0) -> Phrase:
    scope, time, starved = loss.places[at]
    link = (f"scope:{scope.fused.place}", f"S{scope.fused.place}")
    on, off = with_spread(time.on), with_spread(time.off)
    if starved is None:
        return sentence("{0:link} takes {1}. Unfused, its kernels span {2}.", link, on, off)
    cores = launch_cores(times.checked.run, scope.fused)
    return sentence(
        "{0:node} takes {1}, and {2} without fusion. It overlaps {3:link}, which holds "
        "{4} cube and {5} vector cores, and does not fit beside it.",
        starved,
        on,
        off,
        link,
        cores.cube,
        cores.vector,
    )


def loss_remedy(loss: Loss) -> str:
    return tr(
        "Exclude the kernels of {0:super kernel/super kernels} with an unnamed region, and profile "
        "again. The loss of {1} is a sum over places; streams overlap, so a replay may gain less.",
        len({place.scope.fused.place for place in loss.places}),
        format_time(loss.microseconds),
    )


def _median(sample: Sample | None) -> float | None:
    return round(sample.median, 4) if sample else None


def _sample_json(name: str, sample: Sample | None) -> dict[str, float | None]:
    return {
        f"{name}_us": _median(sample),
        f"{name}_mad_us": round(sample.spread, 4) if sample else None,
    }


def _scope_json(times: Times, scope: ScopeTime) -> dict[str, Any]:
    return {
        "scope": scope.fused.place,
        "scope_id": scope.fused.scope.scope_id,
        "kernels": times.checked.run.graph.ids(scope.fused.kernels),
        **_sample_json("on", scope.time.on),
        **_sample_json("off", scope.time.off),
        "verdict": scope.verdict,
    }


def _node_json(times: Times, node: int) -> dict[str, Any]:
    time = times.kernel(node)
    return {
        "node": times.checked.run.graph.nodes[node].id,
        "on_us": _median(time.on),
        "off_us": _median(time.off),
        "inside_us": _median(times.inside(node)),
    }


def _exclusion_json(graph: Graph, loss: Loss) -> dict[str, Any]:
    changes, lines = exclusion_by_stretches(graph, loss.kernels)
    return {"args": as_arguments(changes), "snippet": snippet_of(lines)}


def span_json(times: Times) -> dict[str, Any]:
    on, off = times.span
    return {"span_us": {"on": _median(on), "off": _median(off)}, "span_verdict": times.span.verdict}


def times_json(times: Times) -> dict[str, Any]:
    graph, attached = times.checked.run.graph, times.attached
    text = words_for(graph).text
    sides = {"on": attached.profile, "off": attached.baseline}
    findings = [
        {
            "kind": "SLOWER_THAN_PARTS" if loss.places[0].starved is None else "STARVED",
            "title": text(loss_title(times, loss)),
            "text": text(loss_example(times, loss)),
            "loss_us": round(loss.microseconds, 4),
            "scopes": [place.scope.fused.place for place in loss.places],
            **_exclusion_json(graph, loss),
        }
        for loss in losses(times)
    ]
    return {
        **span_json(times),
        "replays": {side: len(each.spans) if each else 0 for side, each in sides.items()},
        "joined_kernels": {
            side: _joined_kernels(each) if each else 0 for side, each in sides.items()
        },
        "scopes": [_scope_json(times, scope) for scope in times.scopes.values()],
        "nodes": [
            _node_json(times, node) for node in sorted({*times.on, *times.off, *times.members})
        ],
        "findings": findings,
        "notes": list(joined(times)),
    }

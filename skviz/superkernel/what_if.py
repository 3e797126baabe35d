"""Replaying a dump as it was recorded, or with other options and edits."""

from dataclasses import replace
from typing import Any

import msgspec

from skviz.options import Settings, parse_settings
from skviz.superkernel.dump import Dump
from skviz.superkernel.edits import apply_edits
from skviz.superkernel.graph import Graph, build_graph
from skviz.superkernel.options import PAIRED_VALUE_TASKS, UNPAIRED_VALUE_WAITS, Options
from skviz.superkernel.rules import rules_named
from skviz.superkernel.run import Run, compile_graph, require_replayable
from skviz.superkernel.settings import OPTIONS


def replay_dump(dump: Dump, settings: Settings, *, record: bool = False) -> Run:
    """Replay with `settings` over the recorded options. `record` keeps a trace of every step."""
    graph, options, changes = _changed(dump, settings)
    assumptions: list[str] = list(dump.assumptions)
    if dump.options.device is None:
        assumptions.append("CORES_GIVEN")
    run = compile_graph(graph, options, record=record)
    if run.rules.has_launch_shapes and not rules_named(dump.options.rules).has_launch_shapes:
        assumptions.append("SCALE_UP_AS_DUMPED")
    return replace(run, changes=changes, assumptions=assumptions)


def check_replay(dump: Dump, settings: Settings) -> None:
    """Refuse what `replay_dump` would, without replaying."""
    graph, options, _ = _changed(dump, settings)
    require_replayable(graph, options)


def lacking_cores(dump: Dump, settings: Settings) -> dict[str, Any]:
    """The core counts among `settings` that the dump does not record, and so change nothing."""
    names = (name for name in ("cube_cores", "vector_cores") if getattr(dump.options, name) is None)
    return {name: settings[name] for name in names if name in settings}


def changes_among(dump: Dump, settings: Settings) -> Settings:
    """The settings that make a what-if."""
    given = parse_settings(OPTIONS, settings)
    edits = given.pop("edit", ())
    recorded = msgspec.structs.asdict(dump.options)
    changes = {name: value for name, value in given.items() if _differs(name, value, recorded)}
    return {**changes, "edit": edits} if edits else changes


def _changed(dump: Dump, settings: Settings) -> tuple[Graph, Options, Settings]:
    """The graph and the options under `settings`, and those of them that change something."""
    given = parse_settings(OPTIONS, settings)
    edits = given.pop("edit", ())
    options = msgspec.convert({**msgspec.structs.asdict(dump.options), **given}, Options)
    graph = dump.graph
    if edits:
        graph = build_graph(apply_edits(graph.nodes, edits), len(graph.streams))
    return graph, options, changes_among(dump, settings)


def _differs(name: str, value: Any, recorded: Settings) -> bool:
    if name == "value_breaker_bypass":
        return bool((value ^ recorded[name]) & (PAIRED_VALUE_TASKS | UNPAIRED_VALUE_WAITS))
    return recorded[name] is not None and recorded[name] != value

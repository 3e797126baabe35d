"""Replaying a dump as it was recorded, or with other options and edits."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec

from skviz.common.options import Settings, parse_settings
from skviz.errors import MissingSettingsError
from skviz.superkernel.compiler.heap import HeapKey
from skviz.superkernel.compiler.rules import rules_named
from skviz.superkernel.compiler.run import Run, compile_graph, require_replayable
from skviz.superkernel.model.compiler_options import (
    PAIRED_VALUE_TASKS,
    UNPAIRED_VALUE_WAITS,
    CompilerOptions,
    debug_options_on,
)
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.edits import apply_edits
from skviz.superkernel.model.graph import Graph, edited_graph
from skviz.superkernel.model.record import MAIN_LOG
from skviz.superkernel.runs.options import OPTIONS
from skviz.superkernel.runs.second_try import settle_rules
from skviz.text import tr


def replay_dump(dump: Dump, settings: Settings, *, record: bool = False) -> Run:
    """Replay with `settings` over the recorded options. `record` keeps a trace of every step."""
    first = None
    if not changes_among(dump, settings):
        first = compile_graph(*_changed(dump, settings), record=record)
    dump = as_compiled(dump, settings, first)
    run = first
    if run is None or run.rules.name != (settings.get("rules") or dump.options.rules):
        run = compile_graph(*_changed(dump, settings), record=record, heap_key=_heap_key(settings))
    assumptions = _assumptions(dump, run, are_rules_given=bool(settings.get("rules")))
    changes = changes_among(dump, settings)
    if "edit" in changes:
        assumptions += _hidden_task_groups(dump, run)
    debug_options = debug_options_on(dump.recorded_options or {}, run.options.per_op)
    return replace(
        run,
        changes=changes,
        assumptions=assumptions,
        debug_options=debug_options,
        source=(dump, settings),
    )


def _hidden_task_groups(dump: Dump, run: Run) -> Iterator[str]:
    """The assumptions under which the edits fuse kernels that may be in task groups."""
    graph = run.graph
    if any(run.standings[graph.index_of[kernel]].fusible for kernel in dump.hidden_by_regions):
        yield "UNCOVERED"
    unsure = (graph.index_of[kernel] for kernel in dump.hidden_by_builds)
    if any(run.standings[i].fusible and not graph.nodes[i].lacks_a_build for i in unsure):
        yield "REBUILT"


def as_compiled(dump: Dump, settings: Settings, first: Run | None = None) -> Dump:
    """The dump with its rule set settled. `first` is its unchanged replay, if that is at hand."""
    if dump.revision.second_try is None:
        return dump
    cores = lacking_cores(dump, _parsed(settings))
    return settle_rules(dump, msgspec.structs.replace(dump.options, **cores), first)


def _assumptions(dump: Dump, run: Run, are_rules_given: bool) -> list[str]:
    codes: list[str] = list(dump.all_assumptions)
    if are_rules_given and "RULES_GUESSED" in codes:
        codes.remove("RULES_GUESSED")
    if dump.options.device is None:
        codes.append("CORES_GIVEN")
    if run.rules.has_launch_shapes and not rules_named(dump.options.rules).has_launch_shapes:
        codes.append("SCALE_UP_AS_DUMPED")
    return codes


def check_replay(dump: Dump, settings: Settings) -> None:
    """Refuse what `replay_dump` would, without replaying."""
    require_replayable(*_changed(dump, settings))


def lacking_cores(dump: Dump, settings: Settings) -> dict[str, Any]:
    """The core counts among `settings` that the dump does not record, and so change nothing."""
    names = (name for name in ("cube_cores", "vector_cores") if getattr(dump.options, name) is None)
    return {name: settings[name] for name in names if name in settings}


def changes_among(dump: Dump, settings: Settings) -> Settings:
    """The settings that make a what-if."""
    given = _parsed(settings)
    edits = given.pop("edit", ())
    recorded = msgspec.structs.asdict(dump.options)
    changes = {name: value for name, value in given.items() if _differs(name, value, recorded)}
    if key := _heap_key(settings):
        changes["heap"] = getattr(key, "__name__", type(key).__name__)
    return {**changes, "edit": edits} if edits else changes


def _heap_key(settings: Settings) -> HeapKey | None:
    """In Python, the heap may be a function."""
    heap = settings.get("heap")
    return heap if callable(heap) else None


def _parsed(settings: Settings) -> dict[str, Any]:
    return parse_settings(OPTIONS, {**settings, "heap": None} if _heap_key(settings) else settings)


def _changed(dump: Dump, settings: Settings) -> tuple[Graph, CompilerOptions]:
    """The graph and the options under `settings`."""
    given = _parsed(settings)
    edits = given.pop("edit", ())
    options = msgspec.convert({**msgspec.structs.asdict(dump.options), **given}, CompilerOptions)
    if options.device is None and MAIN_LOG in dump.record.in_utf_16:
        raise MissingSettingsError(
            tr(
                "the device's core counts cannot be read, because {0} is in UTF-16; save it "
                "as UTF-8, or give them with --cube-cores and --vector-cores",
                MAIN_LOG,
            ),
            ("cube_cores", "vector_cores"),
        )
    graph = dump.graph
    if edits:
        graph = edited_graph(graph, apply_edits(dump.editable_nodes, edits))
    return graph, options


def _differs(name: str, value: Any, recorded: Settings) -> bool:
    if name == "value_breaker_bypass":
        return bool((value ^ recorded[name]) & (PAIRED_VALUE_TASKS | UNPAIRED_VALUE_WAITS))
    return recorded[name] is not None and recorded[name] != value

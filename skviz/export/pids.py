"""Taking pids out of a run. They are in kernel names, and so wherever one is quoted."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from skviz.common.engine import Engine
from skviz.common.options import Settings, parse_settings
from skviz.export.extras import Extras
from skviz.views.opened import Opened

T = TypeVar("T")


def run_without_pids(opened: Opened) -> Opened:
    """Each side that holds a pid is replayed again, so that no panel or table can have one."""
    versus = opened.versus and run_without_pids(opened.versus)
    dump, settings = input_without_pids(opened.entry.engine, opened.dump, opened.settings)
    if dump is not opened.dump or settings != opened.settings:
        opened = Opened.of(opened.entry, dump, settings)
    return opened if versus is opened.versus else replace(opened, versus=versus)


def input_without_pids(engine: Engine[T], dump: T, settings: Settings) -> tuple[T, Settings]:
    cleaned = _cleaned(engine.without_pids, dict(settings))
    return _cleaned(engine.without_pids, dump), parse_settings(engine.options, cleaned)


def extras_without_pids(engine: Engine[Any], extras: Extras) -> Extras:
    return _cleaned(engine.without_pids, extras)


def _cleaned(without_pids: Callable[[str], str] | None, data: T) -> T:
    """By way of its JSON, so that no field can be forgotten."""
    if without_pids is None:
        return data
    text = msgspec.json.encode(data).decode()
    cleaned = without_pids(text)
    return data if cleaned == text else msgspec.json.decode(cleaned, type=type(data))

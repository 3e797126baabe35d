"""Importing only what a command uses. Every command loads each engine, to ask it about its PATH."""

from collections.abc import Callable, Collection
from importlib import import_module
from pkgutil import resolve_name
from typing import Any


def on_demand(name: str) -> Callable[..., Any]:
    """The function `module:function`, imported when it is first called."""
    return lambda *arguments, **keywords: resolve_name(name)(*arguments, **keywords)


def exports_of(module: str, names: Collection[str]) -> Callable[[str], Any]:
    """A package's `__getattr__`, which takes these names from `module` when they are first used."""

    def export(name: str) -> Any:
        if name not in names:
            raise AttributeError(name)
        return getattr(import_module(module), name)

    return export

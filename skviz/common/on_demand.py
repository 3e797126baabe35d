"""Importing only what a command uses. Every command loads each engine, to ask it about its PATH."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any


def on_demand(name: str) -> Callable[..., Any]:
    """The function `module:function`, imported when it is first called."""
    return lambda *arguments, **keywords: resolve_name(name)(*arguments, **keywords)


def exports_of_api(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """`__getattr__` and `__dir__` for a package, whose module `api` is imported on first use."""

    def export(name: str) -> Any:
        # `from package import module` asks here first, and must not pay for the whole API.
        if name.isidentifier() and find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
        return getattr(import_module(f"{package}.api"), name)

    return export, lambda: list(export("__all__"))

"""The HTML document that Dash starts in, with only the scripts that a first picture needs."""

from typing import Any

from dash import Dash

UNUSED_SCRIPTS = ("/deps/polyfill", "/dash_table/")
"""A browser that can run the player needs no polyfill."""
GRID_SCRIPT = "/dash_ag_grid/"


class LeanDash(Dash):
    def interpolate_index(self, *arguments: Any, **parts: Any) -> str:
        tags = parts["scripts"].split("\n")
        used = [tag for tag in tags if not any(name in tag for name in UNUSED_SCRIPTS)]
        parts["scripts"] = "\n".join(map(_held_back, used))
        page: str = super().interpolate_index(*arguments, **parts)  # type: ignore[no-untyped-call]
        return page


def _held_back(tag: str) -> str:
    """`assets/js/app/dash.js` loads the grid when a table is first shown."""
    return f'<template id="grid-script">{tag}</template>' if GRID_SCRIPT in tag else tag

"""Which settings open the whole kernel, and which a leaf."""

from contextlib import suppress

from skviz.common.options import Settings
from skviz.errors import SkvizError
from skviz.views.pypto.catalogue import Catalogue

_OF_A_LEAF = ("function", "order", "arch", "back_pressure", "main_block", "rules", "chip")


def is_leaf(catalogue: Catalogue, settings: Settings) -> bool:
    """A run opens on the whole kernel, unless the settings are about a leaf."""
    if settings.get("function"):
        return True
    if "view" in settings:
        return bool(settings["view"] == "leaf")
    if catalogue.program.run is None:
        return True
    # The header chooses the whole kernel as a function without a name.
    return "function" not in settings and any(name in settings for name in _OF_A_LEAF)


def settings_for_notes(catalogue: Catalogue, settings: Settings) -> Settings:
    """Equal for all settings that give the same kind of view of the same thing."""
    if not is_leaf(catalogue, settings):
        return {"view": "kernel", "part": settings.get("part", 1)}
    kept = {name: value for name, value in settings.items() if name in _OF_A_LEAF}
    with suppress(SkvizError):
        shown = catalogue.chosen(settings)
        kept["function"] = shown.name
        if shown is catalogue.first:
            del kept["function"]
    return kept

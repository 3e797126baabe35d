"""The browser's libraries, taken from the installed packages, and the player's own files."""

import posixpath
import re
from importlib.util import find_spec
from pathlib import Path

from skviz.resources import ASSETS

REACT_MAJOR = 18
"""The React that dash-cytoscape is built for."""
RELATIVE_IMPORT = re.compile(r'from "(\.[^"]+)"')


def plotly_path() -> Path:
    return _package_folder("plotly") / "package_data" / "plotly.min.js"


def graph_library_paths() -> list[Path]:
    """React, and dash-cytoscape with what it needs, in the order in which to load them."""
    deps = _package_folder("dash") / "deps"
    patterns = (
        f"react@{REACT_MAJOR}.*.min.js",
        f"react-dom@{REACT_MAJOR}.*.min.js",
        "prop-types@*.min.js",
    )
    needed = [max(deps.glob(pattern)) for pattern in patterns]
    return [*needed, _package_folder("dash_cytoscape") / "dash_cytoscape.min.js"]


def styles() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted((ASSETS / "css").glob("*.css")))


def modules(entry: str) -> dict[str, str]:
    """A module of `assets/js` and all that it imports, by name.

    An inlined module has no folder, so imports are rewritten to those names.
    """
    sources: dict[str, str] = {}
    pending = [entry]
    while pending:
        name = pending.pop()
        if name in sources:
            continue
        source = (ASSETS / "js" / name).read_text("utf-8")
        for relative in RELATIVE_IMPORT.findall(source):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            source = source.replace(f'from "{relative}"', f'from "{imported}"')
            pending.append(imported)
        sources[name] = source
    return sources


def _package_folder(name: str) -> Path:
    """Found without importing the package."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent

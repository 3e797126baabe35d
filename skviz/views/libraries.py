"""The browser's libraries, taken from the installed Python packages.

Where those keep their scripts is private to them, so `pyproject.toml` bounds their versions.
"""

from importlib.util import find_spec
from pathlib import Path

REACT_MAJOR = 18
"""The React that dash-cytoscape is built for."""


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


def _package_folder(name: str) -> Path:
    """Found without importing the package."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent

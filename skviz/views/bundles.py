"""The browser's libraries, taken from the installed packages, and the player's own files."""

import posixpath
import re
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

from skviz.common.resources import ASSETS

REACT_MAJOR = 18
"""The React that dash-cytoscape is built for."""
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|class|const) )(\w+)", re.MULTILINE)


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


def script(entry: str) -> str:
    """A module of `assets/js` and all that it imports, as one module.

    Each imported one becomes a function that returns its exports. That takes named imports and
    exported declarations, which is all that eslint lets the player have, and no cycles.
    """
    bodies: dict[str, str] = {}
    needs: dict[str, list[str]] = {}
    pending = [entry]
    while pending:
        name = pending.pop()
        if name not in bodies:
            bodies[name], needs[name] = _read_module(name)
            pending += needs[name]
    *imported, _ = TopologicalSorter(needs).static_order()
    wrapped = (_as_function(name, bodies[name]) for name in imported)
    return "\n".join(["const $modules = {};", *wrapped, f"{{\n{bodies[entry]}}}"])


def _read_module(name: str) -> tuple[str, list[str]]:
    """Its text with the imports rewritten, and the modules that those name."""
    needs = []

    def rewritten(statement: re.Match[str]) -> str:
        needs.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[2])))
        return f'const {statement[1]} = $modules["{needs[-1]}"];'

    return _IMPORT.sub(rewritten, (ASSETS / "js" / name).read_text("utf-8")), needs


def _as_function(name: str, body: str) -> str:
    exports = ", ".join(found[2] for found in _EXPORT.finditer(body))
    declarations = _EXPORT.sub(r"\1\2", body)
    return f'$modules["{name}"] = (() => {{\n{declarations}return {{ {exports} }};\n}})();'


def _package_folder(name: str) -> Path:
    """Found without importing the package."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent

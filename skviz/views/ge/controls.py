"""The controls of the answer bar and the header."""

from collections.abc import Iterator

from skviz.common.options import Settings
from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import GraphKind, Mode, Setting, chosen_setting, modes_of
from skviz.text import tr
from skviz.views.base import Control, Menu
from skviz.views.dataflow import elide

_NAME_CHARACTERS = 48


def controls(model: Model, graph: Graph, settings: Settings) -> Iterator[Control | Menu]:
    def without(name: str) -> Setting:
        others = {key: value for key, value in settings.items() if key != name}
        return chosen_setting(others, model.recorded)

    setting = chosen_setting(settings, model.recorded)
    if len(model.graphs) > 1:
        yield _graph_control(model, graph)
    modes = {mode.value: mode.value for mode in modes_of(setting.graph_kind)}
    yield Control("mode", tr("Step through"), setting.mode.value, without("mode").mode.value, modes)

    folded = []
    if setting.mode.is_forward:
        unset = without("memory_priority").memory_priority
        folded.append(
            Control("memory_priority", tr("Memory priority"), setting.memory_priority, unset)
        )
    if setting.mode is Mode.DFS:
        folded.append(Control("reverse", tr("Reverse (GE's own use)"), setting.reverse, False))
    # Execute graphs have no stable-rdfs.
    clears = ["mode"] if setting.mode is Mode.STABLE_RDFS else []
    kind = setting.graph_kind.value
    kinds = {
        GraphKind.COMPUTE.value: tr("Compute graph"),
        GraphKind.EXECUTE.value: tr("Execute graph"),
    }
    folded.append(Control("graph_kind", tr("Rules of"), kind, "compute", kinds, clears))
    switches = setting.switches
    if setting.graph_kind is GraphKind.EXECUTE:
        switches.append(kind)
    yield Menu(tr("Options: {0}", ", ".join(switches)) if switches else tr("Options"), folded)


def _graph_control(model: Model, graph: Graph) -> Control:
    handles = model.handles
    choices = {
        handle: f"{elide(each.name or handle, _NAME_CHARACTERS)} ({len(each):,})"
        for each, handle in handles.items()
    }
    root = handles[model.root]
    return Control(
        "graph", tr("Graph"), handles[graph], root, choices, ["focus"], changes_graph=True
    )

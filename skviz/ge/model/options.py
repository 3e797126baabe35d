"""The ways to sort, and how a user asks the compiler for each."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from skviz.common.options import Kind, Option, Settings
from skviz.errors import UsageError
from skviz.ge.model.dump import Recorded
from skviz.text import msg, tr


class Mode(Enum):
    """In the order of the values of `ge.topoSortingMode`."""

    BFS = "bfs"
    DFS = "dfs"
    RDFS = "rdfs"
    STABLE_RDFS = "stable-rdfs"

    @property
    def is_forward(self) -> bool:
        return self in (Mode.BFS, Mode.DFS)


class GraphKind(Enum):
    COMPUTE = "compute"
    EXECUTE = "execute"
    """The lighter graph class of GE's runtime, which has its own copy of the sorts."""


SORT_OPTIONS = (
    Option("mode", Kind.TEXT, msg("the sort to replay"), tuple(mode.value for mode in Mode)),
    Option("memory_priority", Kind.SWITCH, msg("GE's MemoryPriority policy, for bfs and dfs")),
    Option("reverse", Kind.SWITCH, msg("push each batch of dfs in reverse, as GE does for tuning")),
    Option(
        "graph_kind",
        Kind.TEXT,
        msg("whose rules to follow: the compiler's (the default) or the runtime's"),
        tuple(kind.value for kind in GraphKind),
    ),
)
GRAPH = Option(
    "graph", Kind.TEXT, msg("one graph of the dump, by its name or a part of it"), selects=True
)
FOCUS = Option("focus", Kind.TEXT, msg("draw only this GE node, its ancestors and its descendants"))

INPUT_SHAPE = Option(
    "input_shape",
    Kind.TEXT,
    msg('the shapes of an ONNX model\'s inputs, as for atc: "ids:1,128;mask:1,128"'),
    selects=True,
)

ATC, TORCHAIR, GE_API = FRONT_ENDS = ("atc", "TorchAir", "GE")

_TORCHAIR_NAMES = dict(zip(Mode, ("BFS", "DFS", "RDFS", "StableRDFS"), strict=True))
_MEMORY_PRIORITY = "ge.exec.memoryOptimizationPolicy=MemoryPriority"


@dataclass(frozen=True)
class Setting:
    """One way to sort.

    >>> Setting(Mode.RDFS, memory_priority=True).effective().label
    'rdfs'
    """

    mode: Mode
    memory_priority: bool = False
    reverse: bool = False
    graph_kind: GraphKind = GraphKind.COMPUTE

    def effective(self) -> "Setting":
        """The same, without the switches that its mode ignores."""
        return replace(
            self,
            memory_priority=self.memory_priority and self.mode.is_forward,
            reverse=self.reverse and self.mode is Mode.DFS,
        )

    @property
    def by_priority(self) -> bool:
        """Whether the frontier is a priority set. Reversing keeps the stack."""
        return self.memory_priority and not self.reverse

    @property
    def delays(self) -> bool:
        return self.memory_priority or self.mode is Mode.RDFS

    @property
    def is_offered(self) -> bool:
        """Whether a user can ask for it. Only GE itself sorts in reverse."""
        return not self.reverse

    @property
    def switches(self) -> list[str]:
        """The short names of those that are on."""
        states = {tr("priority"): self.memory_priority, tr("reverse"): self.reverse}
        return [name for name, is_on in states.items() if is_on]

    @property
    def label(self) -> str:
        return " + ".join([self.mode.value, *self.switches])

    def as_settings(self) -> dict[str, Any]:
        return {
            "mode": self.mode.value,
            "memory_priority": self.memory_priority,
            "reverse": self.reverse,
        }

    def spellings(self) -> dict[str, str]:
        """What to write to get this setting, for each front end that can reach it.

        atc never has memory priority, and TorchAir always does. The backward sorts ignore it.

        >>> list(Setting(Mode.DFS).spellings()), list(Setting(Mode.RDFS).spellings())
        (['atc', 'GE'], ['atc', 'TorchAir', 'GE'])
        """
        if not self.is_offered:
            return {}
        number, strategy = list(Mode).index(self.mode), _TORCHAIR_NAMES[self.mode]
        spellings = {}
        if not self.memory_priority:
            spellings[ATC] = f"--topo_sorting_mode={number}"
        if self.memory_priority or not self.mode.is_forward:
            spellings[TORCHAIR] = f'experimental_config.topology_sorting_strategy = "{strategy}"'
        policy = f", {_MEMORY_PRIORITY}" if self.memory_priority else ""
        return {**spellings, GE_API: f"ge.topoSortingMode={number}{policy}"}


def recorded_setting(recorded: Recorded | None) -> Setting | None:
    """The setting that a dump was compiled with, if it tells."""
    if recorded is None:
        return None
    if recorded.sorting_mode in range(len(Mode)):
        mode = list(Mode)[recorded.sorting_mode or 0]
    elif recorded.is_o1:
        mode = Mode.STABLE_RDFS
    elif recorded.training is not None:
        mode = Mode.BFS if recorded.training else Mode.DFS
    else:
        return None
    return Setting(mode, recorded.memory_priority).effective()


def chosen_setting(settings: Settings, recorded: Recorded | None = None) -> Setting:
    """What the user set. Without a mode: as recorded, or else GE's default for inference."""
    kind = GraphKind(settings.get("graph_kind", "compute"))
    base = recorded_setting(recorded)
    if "mode" in settings:
        base = Setting(Mode(settings["mode"]))
        if base.mode not in modes_of(kind):
            raise UsageError(
                tr("execute graphs have no stable-rdfs; GE would use its default mode")
            )
    elif base is None or base.mode not in modes_of(kind):
        base = Setting(Mode.DFS)
    memory_priority = settings.get("memory_priority", base.memory_priority)
    return Setting(base.mode, memory_priority, settings.get("reverse", False), kind).effective()


def every_setting(settings: Settings, recorded: Recorded | None = None) -> list[Setting]:
    """The distinct settings, by preference: the one in force, then the plainest.

    A switch that the user set is held fixed.
    """
    kind = GraphKind(settings.get("graph_kind", "compute"))
    priorities, reversals = (
        [settings[name]] if name in settings else [False, True]
        for name in ("memory_priority", "reverse")
    )
    distinct = dict.fromkeys(
        Setting(mode, memory_priority, reverse, kind).effective()
        for reverse in reversals
        for memory_priority in priorities
        for mode in modes_of(kind)
    )
    in_force = chosen_setting({"graph_kind": kind.value}, recorded)
    return sorted(distinct, key=lambda setting: setting != in_force)


def modes_of(kind: GraphKind) -> list[Mode]:
    return [mode for mode in Mode if kind is GraphKind.COMPUTE or mode is not Mode.STABLE_RDFS]

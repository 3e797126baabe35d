"""What a view gives the app and the exports.

A *selection* is text such as `node:13` or `scope:2`. The player knows only `node:<key>`; it asks
the run for the details of any selection. A *link* moves the reader, and has any of these parts:

| In a dict | In HTML       | Does                                                              |
|-----------|---------------|-------------------------------------------------------------------|
| `step`    | `data-step`   | goes to that step (-1 is the last)                                |
| `node`    | `data-node`   | selects the node with that index                                  |
| `select`  | `data-select` | selects that                                                      |
| `tab`     | `data-tab`    | opens that tab                                                    |
| `board`   |               | scrolls the inspector to the board with that index                |
| `set`     | `data-set`    | first runs again with these settings changed; None removes one    |
| `add`     | `data-add`    | the same, with these items added to settings that are lists       |
| `about`   | `data-about`  | stays at the step about that node, not about this step's own      |
| `settings`| `data-settings` | the same, with just these settings, given as a query string     |
| `marks`   |               | in a table: more selections for which the row is marked           |

Panels can also use `data-copy` (text for the clipboard), `data-action` (calls `RunView.act`) and
`data-refresh` (fetch this panel again in so many milliseconds). In a form with a link, `{name}`
in a value stands for what was typed into the field of that name.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal, NamedTuple

from markupsafe import Markup
from msgspec import Struct

from skviz.common.engine import Comparison
from skviz.common.options import Settings
from skviz.text import msg
from skviz.views.plots import Plot
from skviz.views.scene import Scene, Spotlight
from skviz.views.sides.likeness import pair_scenes
from skviz.views.sides.pairing import Pairing
from skviz.views.tables import Table


@dataclass(frozen=True)
class Control:
    """One option in the answer bar: a switch, a number or a choice, as the option's kind says."""

    option: str
    label: str
    value: Any
    """In force now."""
    unset: Any = None
    """In force if the user sets nothing. Choosing it again removes the setting."""
    choices: Mapping[Any, str] = field(default_factory=dict)
    """Value to label. A few are buttons in a row, many a drop-down list."""
    clears: Sequence[str] = ()
    """Other settings that lose their meaning when this one changes."""
    changes_graph: bool = False
    """It picks another graph, so the step and the selection are dropped. Shown in the header."""


@dataclass(frozen=True)
class Menu:
    """Controls folded behind a button."""

    title: str
    controls: Sequence[Control]


@dataclass(frozen=True)
class Tab:
    """A page of the dock: a table or plots, with a panel on their right; or a panel alone."""

    key: str
    title: str
    count: int | None = None
    hint: str = ""
    panel: Callable[[str], Markup] | None = None
    """Given the selection."""
    follows_selection: bool = False
    """Render the panel again whenever the selection changes. Exported pages omit such tabs."""
    plots: Callable[[], Sequence[Plot]] | None = None
    table: Callable[[], Table] | None = None
    """Sortable and filterable in the app, and exported as CSV."""


STEPS_TAB = Tab("steps", msg("Steps"))
"""The player's own list of steps. Every run lists it among its tabs, and `Opened` translates it."""


class Details(Struct, frozen=True):
    """The inspector's page for a selection. For a node, the player adds its history."""

    html: str
    spotlight: Spotlight | None = None


class Opening(Struct, frozen=True):
    """How a run first appears."""

    step: int = -1
    selection: str = ""
    dock_on_top: bool = False
    dock_share: float = 0.38
    """Of the height that the dock and the graph have together."""
    details_follow_step: bool = False
    """While nothing is selected, show the details of the step's node."""
    reveals_selection: bool = False
    """Zoom in on what the selection points at, if the run is too long to show it."""


class Slice(NamedTuple):
    track: int
    name: str
    start: float
    duration: float
    details: Mapping[str, object]


Axis = Literal[
    "positions",
    "estimated cycles",  # not a message
    "simulated cycles",  # not a message
    "measured ticks",  # not a message
    "measured microseconds",  # not a message
    "measured nanoseconds",  # not a message
]


@dataclass(frozen=True)
class Timeline:
    """A run for trace viewers. The slices of one track nest or are disjoint."""

    axis: Axis
    tracks: Sequence[str]
    slices: Sequence[Slice]
    flows: Sequence[tuple[int, int]] = ()
    """Arrows between slices, by index."""


class Section(NamedTuple):
    """A part of the report, in plain text."""

    title: str
    points: Sequence[str]
    snippet: str = ""


class RunView(ABC):
    """One dump under one set of settings. Several threads may use it at once."""

    title = ""
    """A message that names this kind of view, for an engine that has several."""

    @abstractmethod
    def scene(self) -> Scene: ...

    @abstractmethod
    def size(self) -> str:
        """For the header, as in "44 nodes, 3 streams"."""

    @abstractmethod
    def basis(self) -> str:
        """What the result rests on, in a few words, for exports that have no answer bar."""

    @abstractmethod
    def answer(self) -> Markup:
        """The answer bar: an `<h1>`, then a few words and badges."""

    @abstractmethod
    def controls(self) -> Sequence[Control | Menu]: ...

    @abstractmethod
    def tabs(self) -> Sequence[Tab]:
        """The first is open at the start."""

    @abstractmethod
    def opening(self) -> Opening: ...

    @abstractmethod
    def details(self, selection: str) -> Details | None:
        """None if this run has no such thing; the text comes from the address bar."""

    @abstractmethod
    def selections(self) -> Iterable[str]:
        """All that have details, for a page that works without a server."""

    @abstractmethod
    def timeline(self) -> Timeline: ...

    @abstractmethod
    def report(self) -> Sequence[Section]:
        """The result, then the findings and the advice, for a bug report."""

    @abstractmethod
    def result(self) -> object:
        """The decisions alone, as JSON data. A session keeps a digest of this, so that a later
        skviz can tell if it replays differently: it must not change when wording does."""

    def settings_for_notes(self, settings: Settings) -> Settings:
        """Those that give its steps their meaning, and that lead back to this kind of view."""
        return settings

    @property
    def is_long(self) -> bool:
        """Whether the app should show `ending` while it makes the whole scene."""
        return False

    def first_tabs(self) -> Sequence[Tab]:
        """For a long run's first picture: `tabs`, without the counts and tabs that take long."""
        return self.tabs()

    def ending(self) -> Scene:
        """A scene that has at least the last step."""
        return self.scene()

    def compared_with(self, other: Any) -> Comparison | None:
        """What its engine's `compare` would say, if the two views know it without a replay."""
        return None

    def beside(self, other: Any) -> Pairing:
        """Which node is which, and what differs. `other` is a view of the same class."""
        return pair_scenes(self.scene(), other.scene())

    def act(self, action: str) -> None:  # noqa: B027 (most runs have no actions)
        """Do what a panel's `data-action` says. `cancel` is also sent when the run is dropped."""

    @property
    def has_background_work(self) -> bool:
        return False

    def keep_working(self) -> None:  # noqa: B027 (most runs have no background work)
        """Let background work go on for a moment. The details of nodes never wait for it."""

    def settle(self) -> None:  # noqa: B027 (most runs have no background work)
        """Wait for background work, so that panels are final before an export."""


@dataclass(frozen=True)
class EngineView:
    """What an engine gives the app. Its package exports it as `VIEW`.

    `title`, `question` and `remark` are messages, translated where they are shown.
    """

    prepare: Callable[[Any], Any]
    """From a dump, whatever all its runs can share. The app caches it."""
    run: Callable[[Any, Settings], RunView]
    """From what was prepared, and settings. It may choose among several kinds of view."""
    title: str
    question: str
    """What it answers, for the start screen."""
    recipe: str
    """Shell lines that get a dump."""
    remark: str
    picture: str
    """The name of an SVG template of 350 by 104, drawn with the theme's CSS variables."""
    check: Callable[[Any, Settings], None] | None = None
    """Refuses all that `run` would, but sooner, so that a browser can start during the run."""
    plain_settings: Settings = field(default_factory=dict)
    """What opens the kind of view whose notes have no settings, if another kind is the default."""


def view_named(engine_name: str) -> EngineView:
    view: EngineView = import_module(f"skviz.views.{engine_name}").VIEW
    return view

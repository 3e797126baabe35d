"""Everything that the player draws, worked out once for a run.

A scene names no engine. It has boxes at fixed places, and things that hold from step `start` until
just before step `stop`; the player derives each frame from the step's number alone. Nodes are
referred to by their index in `Scene.boxes`. `columns.py` packs a scene for the player.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntFlag
from typing import Literal

from msgspec import Struct, field

from skviz.text import tr
from skviz.text.phrases import Phrase, Text

NO_NODE = -1
NODE = "node:"
"""With a box's key, the selection of that box."""

Shape = Literal["box", "diamond", "circle", "square", "tick"]
Tone = Literal[
    "cube",
    "vector",
    "mix",
    "waiting",
    "problem",
    "good",
    "neutral",
    "violet",
    "teal",
    "olive",
    "brown",
]
Look = Literal["ahead", "done", "now", "candidate", "waiting", "problem", "loose", "live"]
"""How a node or an edge is drawn. A node may have several looks at once.

| Look        | Drawn                | Comes from                                    |
|-------------|----------------------|-----------------------------------------------|
| `ahead`     | dashed               | having no other look                          |
| `done`      | filled with its tone | a `Mark`                                      |
| `now`       | inverted             | being the node of the step                    |
| `candidate` | thick border, ranked | a `Row` (ranked if the board has criteria)    |
| `waiting`   | pause sign           | a `Row` or a `Mark`                           |
| `problem`   | hatched, slashed     | a `Mark`; also for edges                      |
| `loose`     | dotted, unfilled     | a `Mark`: dealt with, but left out of a group |
| `live`      | highlighted          | a `Mark`; also for edges                      |
"""


class Stop(IntFlag):
    """Why a key stops at a step."""

    NONE = 0
    CHOICE = 1
    """`C`: a pick among several candidates."""
    BREAK = 2
    """`[` and `]`, and a triangle on the transport."""


class Box(Struct, frozen=True, gc=False):
    key: str
    """It should name the same node under other settings too."""
    name: str
    """As sentences call it."""
    x: float
    y: float
    """The centre, in pixels at full size."""
    width: float
    height: float
    shape: Shape = "box"
    tone: Tone = "neutral"
    label: str = ""
    """Inside it: lines of 11 px type, about 6.2 px a character and 13 px a line."""
    foot: str = ""
    """One more line inside it, bold and in its tone."""
    caption: str = ""
    """Above it."""
    search: str = ""
    """Found by a search, besides `name`."""
    far: bool = False
    """Still drawn, as a speck, in the overview and when zoomed out."""
    host: int = NO_NODE
    """If set, it is not drawn: it is folded into that box, which stands for it."""
    full_name: str = ""
    """Shown on hover, if `name` is shortened."""


class Edge(Struct, frozen=True, gc=False):
    source: int
    target: int
    dotted: bool = False


class Lane(Struct, frozen=True, gc=False):
    label: str
    y: float
    detail: str = ""
    search: str = ""


class Mark(Struct, frozen=True, gc=False):
    """A node, or an edge, has a look for a while."""

    start: int
    stop: int
    index: int
    look: Look
    count: int = 1
    """So many, from `index` on."""


def marks_of(start: int, stop: int, indices: Iterable[int], look: Look) -> list[Mark]:
    """One for each stretch of neighbours.

    >>> [(mark.index, mark.count) for mark in marks_of(0, 1, [7, 2, 1, 3], "done")]
    [(1, 3), (7, 1)]
    """
    marked = set(indices)
    firsts = sorted(index for index in marked if index - 1 not in marked)
    lasts = sorted(index for index in marked if index + 1 not in marked)
    return [Mark(start, stop, lo, look, hi + 1 - lo) for lo, hi in zip(firsts, lasts, strict=True)]


class Band(Struct, frozen=True, gc=False):
    """A group of nodes, `Scene.members[low:high]`, drawn behind them on each lane that it uses."""

    start: int
    stop: int
    low: int
    high: int
    title: Phrase
    """Cells: name | detail | second line."""
    grows: bool = False
    """It has no member at `start`, and gains one with each step."""
    selection: str = ""
    """Set on the groups of the result, which also get an outline, a ruler and a click."""
    failed: bool = False
    flag: Text = ""
    """A pennant at its right end."""
    trigger: int = NO_NODE
    """The node that the pennant points at."""
    search: str = ""


class Landmark(Struct, frozen=True, gc=False):
    """A name along the top, when zoomed out."""

    x: float
    label: str


class Spotlight(Struct, frozen=True, gc=False):
    """Evidence, drawn over the graph."""

    nodes: Sequence[int] = ()
    """Outlined, brought into view and, if there are several, numbered from 1."""
    path: Sequence[tuple[int, int]] = ()
    """Heavy arrows between these nodes."""
    notes: Sequence[tuple[int, Text]] = ()
    """A call-out beside a node. A phrase may have two cells: headline | detail."""
    bands: Sequence[str] = ()
    """The selections of bands to outline."""


class Step(Struct, frozen=True, gc=False):
    node: int
    """What the step is about, or `NO_NODE`. The view follows it."""
    phrase: Phrase
    """Cells: kind of step | headline | explanation."""
    tag: str = ""
    """The compiler's codes for the decision, with spaces between. Breakpoints can name them."""
    stops: int = 0
    """`Stop` flags."""
    wanted: Sequence[int | None] = ()
    """For each criterion that is not `lowest`, in order, the value to match; None for a tie."""
    also: Sequence[int] = ()
    """Other nodes that the step decides about, for their histories and breakpoints."""
    spotlight: Spotlight | None = None


class Phase(Struct, frozen=True, gc=False):
    """A segment of the transport; `N` and `B` move between them."""

    start: int
    label: str
    context: str = ""
    """Under the step's number, as in "Round 1 of 2"."""
    names_context: bool = False
    """The label says as much itself, so the two are not shown together."""


class Row(Struct, frozen=True, gc=False):
    """A line of a board."""

    start: int
    stop: int
    node: int
    phrase: Phrase
    """A cell for each of the board's columns; then, optionally, a note to draw at the node."""
    order: Sequence[float | None]
    """The board sorts by this; it has a value for each criterion, if there are any."""
    look: Look | Literal[""] = ""
    """Given to the node meanwhile."""


class Criterion(Struct, frozen=True, gc=False):
    """One part of the key by which a frontier is ordered."""

    lost: str
    """The template that says why {1} lost to {0} on this part. Cells: brief | sentence | code."""
    prefers: Literal["lowest", "same", "different"] = "lowest"
    """The last two compare with `Step.wanted`; a value of None never loses there."""


class Board(Struct, frozen=True):
    """A table that changes with the steps: a frontier, the streams, the live tensors.

    It is hidden while it has no rows. If it has criteria, and the step's node is in its first row,
    that node has won, and the player says why each other row lost.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    criteria: Sequence[Criterion] = ()
    hint: str = ""
    layout: Literal["list", "comparison", "lanes"] = "list"
    """`comparison` turns the table on its side, with a column for each criterion and the deciding
    one marked. `lanes` has a row for each lane (`order[0]`), whose second cell labels the lane; it
    moves from the inspector to beside the list of steps while that is open, where `hint` stands
    for it when it is empty."""
    let_win: Mapping[str, object] | None = None
    """The settings to add so that a row that lost wins. `{key}` stands for its box's key."""


class LegendItem(Struct, frozen=True, gc=False):
    label: str
    look: Look = "done"
    shape: Shape | Literal["band", "edge"] = "box"
    tone: Tone = "neutral"


class Findable(Struct, frozen=True, gc=False):
    """Something besides nodes, bands and lanes that a search finds, such as another graph."""

    label: str
    search: str
    link: Mapping[str, object]


class Shade(Struct, frozen=True, gc=False):
    value: float
    """0 is drawn as neutral, so that a view can apply its own threshold."""
    text: str


class Overlay(Struct, frozen=True):
    """A number for some nodes and groups, which the reader may colour the graph by."""

    title: str
    nodes: Mapping[int, Shade]
    bands: Mapping[str, Shade]
    """By their selections."""
    most: float
    """The size that gets the full colour."""
    above: tuple[Tone, str]
    below: tuple[Tone, str] | None = None
    """The colours of positive and of negative numbers, each with its words in the legend."""


class Scene(Struct, frozen=True):
    words: Mapping[str, str]
    boxes: Sequence[Box]
    edges: Sequence[Edge]
    steps: Sequence[Step]
    """At least one, numbered from `first_step`."""
    phases: Sequence[Phase]
    marks: Sequence[Mark]
    legend: Sequence[LegendItem]
    boards: Sequence[Board] = ()
    edge_marks: Sequence[Mark] = ()
    lanes: Sequence[Lane] = ()
    """With lanes, edges run up and down between them; without, from left to right."""
    members: Sequence[int] = ()
    bands: Sequence[Band] = ()
    landmarks: Sequence[Landmark] = ()
    findable: Sequence[Findable] = ()
    codes: Sequence[str] = ()
    """Those that a breakpoint may name, even if no step of this run has them."""
    id_labels: Sequence[str] = ()
    """Labels, as in `scopeId 7`, whose numbers a search must not take for anything else."""
    far_legend: Sequence[LegendItem] = ()
    """Replaces `legend` when zoomed out."""
    legend_note: str = ""
    break_name: str = field(default_factory=lambda: tr("break"))
    """What `[` and `]` stop at."""
    breaks_heading: str = field(default_factory=lambda: tr("Breaks"))
    """In the margin beside the pennants, if there are lanes."""
    phase_name: str = field(default_factory=lambda: tr("pass"))
    band_name: str = ""
    landmark_name: str = ""
    overlays: Sequence[Overlay] = ()
    """The first is shown at the start."""
    first_step: int = 0
    """If not 0, the earlier steps are left out, and so may be whatever only they show."""

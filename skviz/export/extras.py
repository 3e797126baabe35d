"""What the reader has added to a run."""

from dataclasses import dataclass, field

from skviz.sessions.format import Note, Place


@dataclass(frozen=True)
class Extras:
    place: Place = field(default_factory=Place)
    notes: tuple[Note, ...] = ()
    table: str | None = None
    """The key of the tab whose table is wanted; None for the first."""
    versus_notes: tuple[Note, ...] = ()
    """Those on the other side of a comparison."""

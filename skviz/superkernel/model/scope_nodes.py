"""A scope's nodes alone. The evidence for a cut names other scopes by this."""

from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class ScopeNodes:
    """A scope's nodes, in the order of their picks, are `pool[lo:hi]`.

    All the pieces of one scope share its pool, so a cut copies nothing.
    """

    serial: int
    """Counts the scopes of one replay in the order in which they were made."""
    round: int
    flags: int
    """A bit for each named region that it is in."""
    pool: list[int] = field(repr=False)
    lo: int = 0
    hi: int = 0

    @property
    def nodes(self) -> tuple[int, ...]:
        return tuple(self.pool[self.lo : self.hi])

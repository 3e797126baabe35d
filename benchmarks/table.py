"""The results, as a Markdown table."""

from typing import NamedTuple

from benchmarks.measuring import Figures

HEADING = """\
| Measure | Result | Against | Ratio | Target | Holds |
|---|--:|---|--:|--:|---|"""


class Amount(NamedTuple):
    value: float
    text: str

    @classmethod
    def of(cls, figures: Figures, name: str) -> "Amount":
        value = figures[name]
        if name == "memory":
            return cls(value, f"{value:,.0f} MB")
        return cls(value, f"{value:.2f} s" if value >= 0.1 else f"{1000 * value:.0f} ms")


class Row(NamedTuple):
    measure: str
    result: Amount
    against: str
    baseline: Amount
    most: float
    """The highest ratio that meets the target."""

    @property
    def ratio(self) -> float:
        return self.result.value / self.baseline.value

    def __str__(self) -> str:
        cells = (
            self.measure,
            self.result.text,
            f"{self.against}: {self.baseline.text}",
            f"{self.ratio:.2f}×",
            f"≤ {self.most:g}×",
            "yes" if self.ratio <= self.most else "**no**",
        )
        return f"| {' | '.join(cells)} |"

"""Measured times in the findings, the inspector, the report and on the canvas."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup

from skviz.superkernel.profiles.losses import Loss, losses
from skviz.superkernel.profiles.times import OnAndOff
from skviz.superkernel.profiles.verdicts import TimeVerdict
from skviz.superkernel.reports import times as report
from skviz.text import tr
from skviz.text.phrases import format_time
from skviz.views.base import Details, Section, Tab
from skviz.views.scene import Overlay, Shade, Spotlight
from skviz.views.superkernel.bands import SCOPE
from skviz.views.superkernel.context import Context
from skviz.views.superkernel.device.excluding import excluding
from skviz.views.superkernel.device.replay import replay_plot

TIMES = "times"
LOSS = "loss:"
LISTED_LOSSES = 5
"""More would push the findings on launches out of sight. The page `TIMES` lists them all."""
LISTED_PLACES = 12


class TimesView:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._times = context.times

    @cached_property
    def losses(self) -> list[Loss]:
        return losses(self._times)

    def opening(self) -> str:
        """The selection to open on, if any."""
        if self.losses:
            return f"{LOSS}0"
        return TIMES if any(self._times.span) else ""

    def selections(self) -> list[str]:
        pages = [TIMES, *(f"{LOSS}{number}" for number in range(len(self.losses)))]
        return pages if self._times.attached.has_times else []

    def tabs(self) -> list[Tab]:
        if not self._times.attached.has_times:
            return []
        return [Tab("time", tr("Time"), plots=lambda: [replay_plot(self._times)])]

    def findings(self) -> Markup:
        if not self.losses:
            return Markup()
        return self._render("losses.html", listed=LISTED_LOSSES)

    def details(self, selection: str) -> Details:
        if selection == TIMES:
            return Details(self._render("times.html"))
        loss = self.losses[int(selection.removeprefix(LOSS))]
        remedy = excluding(self._context, loss.kernels)
        html = self._render("loss.html", loss=loss, remedy=remedy, listed=LISTED_PLACES)
        starved = [place.starved for place in loss.places[:1] if place.starved is not None]
        bands = [f"{SCOPE}{place.scope.fused.place}" for place in loss.places]
        return Details(html, Spotlight(starved, bands=bands if starved else ()))

    def of_scope(self, place: int) -> Markup:
        scope = self._times.scopes.get(place) if self._times.attached.has_times else None
        if scope is None:
            return Markup()
        kernels = [
            (kernel, self._times.inside(kernel), self._times.kernel(kernel).off)
            for kernel in scope.fused.kernels
        ]
        timed = [row for row in kernels if row[1] or row[2]]
        return self._render(
            "measured.html", time=scope.time, inside=None, kernels=timed, is_scope=True
        )

    def of_node(self, node: int) -> Markup:
        time, inside = self._times.kernel(node), self._times.inside(node)
        if not (any(time) or inside):
            return Markup()
        return self._render("measured.html", time=time, inside=inside, kernels=(), is_scope=False)

    def sections(self) -> Iterator[Section]:
        times, say = self._times, self._context.words.text
        if not times.attached.has_times:
            return
        points = [report.headline(times)]
        points += [report.verdict_counts(times)] if all(times.span) else []
        for loss in self.losses:
            title, example = report.loss_title(times, loss), report.loss_example(times, loss)
            points.append(f"{say(title)}. {say(example)} {report.loss_remedy(loss)}")
        yield Section(tr("Measured time"), [*points, *report.joined(times)])

    def overlays(self) -> list[Overlay]:
        times = self._times
        if not any(times.span):
            return []
        kernels = {node: times.kernel(node) for node in {*times.on, *times.off}}
        scopes = {f"{SCOPE}{place}": scope.time for place, scope in times.scopes.items()}
        durations = _durations(kernels, scopes, is_on=bool(times.span.on))
        return [_gains(kernels, scopes), durations] if all(times.span) else [durations]

    def _render(self, template: str, **context: object) -> Markup:
        return self._context.render(f"device/{template}", losses=self.losses, **context)


def _durations(kernels: dict[int, OnAndOff], scopes: dict[str, OnAndOff], is_on: bool) -> Overlay:
    def shade(time: OnAndOff) -> Shade | None:
        sample = time.on if is_on else time.off
        return Shade(sample.median, format_time(sample.median)) if sample else None

    nodes = {node: shaded for node, time in kernels.items() if (shaded := shade(time))}
    bands = {band: shaded for band, time in scopes.items() if (shaded := shade(time))}
    most = max((each.value for each in (*nodes.values(), *bands.values())), default=0)
    title = tr("duration") if is_on else tr("unfused duration")
    return Overlay(title, nodes, bands, most, ("waiting", format_time(most)))


def _gains(kernels: dict[int, OnAndOff], scopes: dict[str, OnAndOff]) -> Overlay:
    def shade(time: OnAndOff) -> Shade | None:
        if time.gain is None or time.verdict is TimeVerdict.INSUFFICIENT_EVIDENCE:
            return None
        if time.verdict is TimeVerdict.NEUTRAL:
            return Shade(0, tr("a tie"))
        return Shade(time.gain, f"{'−' if time.gain > 0 else '+'}{format_time(abs(time.gain))}")

    nodes = {node: shaded for node, time in kernels.items() if (shaded := shade(time))}
    bands = {band: shaded for band, time in scopes.items() if (shaded := shade(time))}
    most = max((abs(each.value) for each in (*nodes.values(), *bands.values())), default=0)
    faster = tr("faster than unfused")
    return Overlay(tr("gain"), nodes, bands, most, ("good", faster), ("problem", tr("slower")))

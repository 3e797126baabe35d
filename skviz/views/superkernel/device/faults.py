"""Crashes and hangs in the inspector, the dock and the report."""

from collections.abc import Iterator

from markupsafe import Markup

from skviz.superkernel.model.attached import CoreState
from skviz.superkernel.reports.faults import Located
from skviz.text import tr
from skviz.views.base import Details, Section, Tab
from skviz.views.scene import Spotlight
from skviz.views.superkernel.bands import SCOPE
from skviz.views.superkernel.context import Context
from skviz.views.superkernel.device.excluding import excluding
from skviz.views.superkernel.queues import Stand, queues_panel

FAULT = "fault:"
DRAWN_FAULTS = 8


class FaultsView:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._faults = context.faults

    def opening(self) -> str:
        return f"{FAULT}0" if self._faults else ""

    def selections(self) -> list[str]:
        return [f"{FAULT}{number}" for number in range(len(self._faults))]

    def tabs(self) -> list[Tab]:
        if not self._faults:
            return []
        hint = tr("Where the cores stood, as the log reports it.")
        count = len(self._faults)
        return [Tab("fault", tr("Fault"), count if count > 1 else None, hint, self._panel)]

    def details(self, selection: str) -> Details:
        number = int(selection.removeprefix(FAULT))
        located = self._faults[number]
        remedy = excluding(self._context, located.to_exclude) if located.to_exclude else None
        html = self._context.render(
            "device/fault.html", located=located, number=number, remedy=remedy
        )
        bands = [] if located.place is None else [f"{SCOPE}{located.place}"]
        return Details(html, Spotlight(located.suspects, bands=bands))

    def sections(self) -> Iterator[Section]:
        say = self._context.words.text
        for located in self._faults:
            cores = [f"{group.title}: {say(group.where)}" for group in located.groups]
            story = " ".join(map(say, located.story))
            advice = map(say, (*located.hazards, *located.next_steps))
            yield Section(say(located.title), [story, *cores, *advice])

    def _panel(self, _selection: str) -> Markup:
        return Markup().join(map(self._cores, self._faults[:DRAWN_FAULTS]))

    def _cores(self, located: Located) -> Markup:
        context = self._context
        html = context.render("device/cores.html", located=located)
        if located.place is not None and context.checked.record.queues:
            html = queues_panel(context, located.place, list(_stands(located))) + html
        return html


def _stands(located: Located) -> Iterator[Stand]:
    for group in located.groups:
        lane, is_inside = int(group.side == "AIV"), group.state is not CoreState.AFTER_KERNEL
        count = f"{len(group.numbers)}{'?' if group.kernels[1:] else ''}"
        if group.state is CoreState.ENTERED:
            yield Stand(lane, None, False, count)
        yield from (Stand(lane, kernel, is_inside, count) for kernel in group.kernels)

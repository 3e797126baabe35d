"""A run together with where it came from: what the app shows and the exports save."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import parse_qs, urlencode

from markupsafe import Markup

from skviz.common.engine import Comparison
from skviz.common.options import Kind, Option, Settings, parse_settings
from skviz.compare_many.ranks import order_remark
from skviz.discovery import Entry
from skviz.errors import UsageError
from skviz.sessions.format import Note, Place, digest
from skviz.text import msg, tr
from skviz.views.base import STEPS_TAB, Control, Menu, RunView, Tab, view_named
from skviz.views.panels import render
from skviz.views.side_names import side_names
from skviz.views.sides.both import Sides, both_sides

COMPARE_TAB = "compare"
SIDES_TAB = "sides"
CHANGED_REPLAY = msg(
    "This session was saved by skviz {0}, whose replay gave another result. "
    "You see this release's replay, so steps and notes may have shifted."
)


def as_query(settings: Settings) -> str:
    """
    >>> as_query({"per_op": True, "edit": ("a", "b")})
    'edit=a&edit=b&per_op=true'
    """
    spelled = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in sorted(settings.items())
    }
    return urlencode(spelled, doseq=True)


def from_query(options: Sequence[Option], query: str) -> Settings:
    """Parts that are none of these options are left out."""
    values = parse_qs(query, keep_blank_values=True)
    raw = {
        option.name: values[option.name] if option.kind is Kind.LIST else values[option.name][-1]
        for option in options
        if option.name in values
    }
    return parse_settings(options, raw)


@dataclass(frozen=True)
class Opened:
    entry: Entry[Any]
    dump: Any
    settings: Settings
    run: RunView
    versus: "Opened | None" = None
    swapped_address: str = ""
    """Where the app shows `versus` against this run. Empty without a server."""

    @classmethod
    def of(cls, entry: Entry[Any], dump: Any, settings: Settings) -> "Opened":
        view = view_named(entry.engine.name)
        return cls(entry, dump, settings, view.run(view.prepare(dump), settings))

    @cached_property
    def controls(self) -> list[Control]:
        """All of them, out of their menus."""
        return [
            control
            for item in self.run.controls()
            for control in (item.controls if isinstance(item, Menu) else (item,))
        ]

    @cached_property
    def comparison(self) -> Comparison | None:
        if self.versus is None:
            return None
        engine, other = self.entry.engine, self.versus
        if other.entry.engine is not engine:
            raise UsageError(
                tr(
                    "a {0} dump cannot be compared with a {1} dump",
                    engine.title,
                    other.entry.engine.title,
                )
            )
        known = self.run.compared_with(other.run)
        return known or engine.compare(self.dump, self.settings, other.dump, other.settings)

    @property
    def has_sides(self) -> bool:
        """Whether the other side of its comparison can stand below it on the canvas."""
        return self.versus is not None and type(self.versus.run) is type(self.run)

    @cached_property
    def sides(self) -> Sides | None:
        if self.versus is None or not self.has_sides:
            return None
        a, b = self.run, self.versus.run
        return both_sides(self.names, a.ending(), b.ending(), a.beside(b))

    @property
    def recorded_settings(self) -> Settings | None:
        """Those that show the same part of the dump without a what-if. None if these are they."""
        choosing = {option.name for option in self.entry.engine.options if option.selects}
        choosing |= {control.option for control in self.controls if control.changes_graph}
        if self.settings.keys() <= choosing:
            return None
        # The what-if alone may have been what chose this kind of view.
        plain = view_named(self.entry.engine.name).plain_settings
        is_plain = plain.keys().isdisjoint(self.run.settings_for_notes(self.settings))
        kept = {name: value for name, value in self.settings.items() if name in choosing}
        return {**plain, **kept} if is_plain else kept

    @property
    def saved_place(self) -> Place:
        """Where its session was left, unless the settings have changed since."""
        return self.entry.session.place if self._as_saved and self.entry.session else Place()

    @property
    def change_since_saved(self) -> str:
        """A warning, if its session recorded other decisions than this release makes."""
        session = self.entry.session
        if not (session and session.run.result and self._as_saved):
            return ""
        is_same = session.run.result == digest(self.run.result())
        return "" if is_same else tr(CHANGED_REPLAY, session.skviz)

    def tabs(self, at_once: bool = False) -> Sequence[Tab]:
        steps = replace(STEPS_TAB, title=tr(STEPS_TAB.title))
        own = self.run.first_tabs() if at_once and self.run.is_long else self.run.tabs()
        tabs = [steps if tab is STEPS_TAB else tab for tab in own]
        if self.comparison is None:
            return tabs
        if self.has_sides:
            tabs.insert(0, Tab(SIDES_TAB, tr("Both sides"), hint=self.comparison.summary[0]))
        return [Tab(COMPARE_TAB, tr("Compare"), panel=self._compare_panel), *tabs]

    def tab(self, key: str) -> Tab:
        for tab in self.tabs():
            if tab.key == key:
                return tab
        raise UsageError(tr("this run has no tab {0}", repr(key)))

    def variants(self) -> dict[str, str]:
        """For notes on steps and on nodes, the settings that give their targets a meaning."""
        graph = {c.option: c.value for c in self.controls if c.changes_graph}
        return {
            "step": as_query(self.run.settings_for_notes(self.settings)),
            "node": as_query(graph),
            "plain": as_query(view_named(self.entry.engine.name).plain_settings),
        }

    def is_about(self, note: Note) -> bool:
        """Whether the note's target means the same in this run as where it was written."""
        kind = note.target.partition(":")[0]
        if note.variant == self.variants().get(kind):
            return True
        try:
            settings = from_query(
                self.entry.engine.options, note.variant or self.variants()["plain"]
            )
        except UsageError:
            return False
        return kind == "step" and self._for_steps(settings) == self._for_steps(self.settings)

    def _for_steps(self, settings: Settings) -> Settings:
        """Without those that say only what holds anyway."""
        unset = {control.option: control.unset for control in self.controls}
        deciding = self.run.settings_for_notes(settings)
        return {name: value for name, value in deciding.items() if value != unset.get(name)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Its own name and, in a comparison, that of the other side."""
        other = self.versus
        if other is None:
            return (self.entry.short_name,)
        sides = (self.entry, self._is_what_if), (other.entry, other._is_what_if)
        return side_names(*sides, is_one_dump=self.dump == other.dump)

    @property
    def kind(self) -> str:
        """The name of its kind of view."""
        return tr(self.run.title or view_named(self.entry.engine.name).title)

    @property
    def _is_what_if(self) -> bool:
        return self.recorded_settings is not None

    @property
    def _as_saved(self) -> bool:
        return self.settings == self.entry.settings

    def _compare_panel(self, _selection: str) -> Markup:
        assert self.versus is not None
        order = order_remark(self.entry, self.versus.entry)
        return render(
            "templates/compare.html", opened=self, comparison=self.comparison, order=order
        )

"""An engine declares each option once; flags, addresses, forms and sessions all follow from it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import reduce
from typing import Any, TypeVar

from skviz.errors import MissingSettingsError, UsageError
from skviz.text import tr

T = TypeVar("T")

Settings = Mapping[str, Any]
"""The options that the user set, by name. One that is absent is as the dump recorded it."""


class Kind(Enum):
    SWITCH = "switch"
    """A bool; the flag has a `--no-` form."""
    NUMBER = "number"
    """An int between `Option.least` and `Option.most`."""
    TEXT = "text"
    """A str, among `Option.choices` if there are any."""
    LIST = "list"
    """A tuple of str; the flag may be repeated."""


@dataclass(frozen=True)
class Option:
    name: str
    kind: Kind
    help: str
    """A message, translated where it is shown."""
    choices: tuple[str, ...] = ()
    least: int = 0
    most: int = 2**32 - 1
    selects: bool = False
    """It chooses a part of a dump, and so holds for both sides of a comparison."""
    label: str = ""
    """A message that names it in a form that asks for it."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, raw: object) -> Any:
        """Check a value, which may still be the text that a user typed.

        >>> Option("cube_cores", Kind.NUMBER, "").parse("24")
        24
        """
        if self.kind is Kind.LIST:
            return tuple(map(str, raw)) if isinstance(raw, list | tuple) else (str(raw),)
        text = str(raw.value if isinstance(raw, Enum) else raw)
        if self.kind is Kind.SWITCH:
            return self._choose(text, ("true", "false")) == "true"
        if self.kind is Kind.TEXT:
            return self._choose(text, self.choices) if self.choices else text
        if re.fullmatch(r"[0-9]{1,20}", text) and self.least <= int(text) <= self.most:
            return int(text)
        raise UsageError(
            tr(
                "{0} takes a whole number from {1} to {2}, not {3}",
                self.flag,
                self.least,
                self.most,
                repr(text),
            )
        )

    def _choose(self, text: str, choices: tuple[str, ...]) -> str:
        for choice in choices:
            if choice.lower() == text.lower():
                return choice
        either = reduce(lambda left, right: tr("{0} or {1}", left, right), choices)
        raise UsageError(tr("{0} takes {1}, not {2}", self.flag, either, repr(text)))


def parse_settings(options: Iterable[Option], raw: Mapping[str, object]) -> dict[str, Any]:
    """Check `raw` against `options`, leaving out the values that are None."""
    known = {option.name: option for option in options}
    given = {name: value for name, value in raw.items() if value is not None}
    for name in given.keys() - known.keys():
        raise UsageError(tr("--{0} does not apply to this kind of dump", name.replace("_", "-")))
    return {name: option.parse(given[name]) for name, option in known.items() if name in given}


def merge_settings(base: Settings, changes: Settings) -> dict[str, Any]:
    """`base` with `changes` on top. Lists add up.

    >>> merge_settings({"heap": "id", "edit": ("a",)}, {"heap": "custom", "edit": ("b",)})
    {'heap': 'custom', 'edit': ('a', 'b')}
    """
    merged = dict(base)
    for name, value in changes.items():
        merged[name] = (*merged.get(name, ()), *value) if isinstance(value, tuple) else value
    return merged


def selections_among(options: Iterable[Option], settings: Settings) -> dict[str, Any]:
    """The settings that choose a part of a dump."""
    names = {option.name for option in options if option.selects}
    return {name: value for name, value in settings.items() if name in names}


def run_borrowing(run: Callable[[Settings], T], settings: Settings, other_side: Settings) -> T:
    """Run one side of a comparison, taking any setting that it lacks from the other side."""
    try:
        return run(settings)
    except MissingSettingsError as missing:
        borrowed = {name: other_side[name] for name in missing.names if name in other_side}
        if not borrowed:
            raise
    return run({**borrowed, **settings})


def as_arguments(settings: Settings) -> list[str]:
    """The command-line arguments that give these settings.

    >>> as_arguments({"heap": "custom", "per_op": False, "edit": ("a", "b")})
    ['--heap', 'custom', '--no-per-op', '--edit', 'a', '--edit', 'b']
    """
    arguments: list[str] = []
    for name, value in settings.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            arguments.append(f"--{flag}" if value else f"--no-{flag}")
            continue
        for item in value if isinstance(value, list | tuple) else (value,):
            arguments += [f"--{flag}", str(item)]
    return arguments

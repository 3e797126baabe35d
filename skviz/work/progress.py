"""Long work says what it is doing; the terminal or the app decides whether to show it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from skviz.text.bilingual import for_user


@dataclass
class Stage:
    """A piece of work. Whoever does it raises `done` towards `total`, if that is known."""

    label: str
    total: int | None = None
    done: int = 0


@dataclass
class Progress:
    """The stages that one thread is in, outermost first. Other threads may read it."""

    stages: list[Stage] = field(default_factory=list)

    def describe(self) -> str:
        """The innermost stage, in words; empty between stages."""
        for current in self.stages[-1:]:
            share = f" ({current.done / current.total:.0%})" if current.total else ""
            return current.label + share
        return ""


_watcher: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def watched(progress: Progress) -> Iterator[None]:
    """Report the stages of the enclosed work to `progress`."""
    token = _watcher.set(progress)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def stage(label: str, total: int | None = None) -> Iterator[Stage]:
    """Name the enclosed work for whoever is watching."""
    progress = _watcher.get() or Progress()
    stages = progress.stages
    stages.append(Stage(for_user(label), total))
    try:
        yield stages[-1]
    finally:
        stages.pop()

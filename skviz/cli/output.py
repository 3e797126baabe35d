"""How subcommands print. Text from a dump is never markup and never drives the terminal."""

import re
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec

from skviz.cli.plain_signs import PLAIN
from skviz.text.width import text_width, wrap
from skviz.work.progress import Progress, watched

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
QUIET_SECONDS = 1.0
REFRESH_SECONDS = 0.2
PIPE_WIDTH = 1000
"""Nothing is elided from what goes to a file or a pipe."""
PROSE_WIDTH = 100
ERASE_LINE = "\r\x1b[K"
NO_WRAP, WRAP = "\x1b[?7l", "\x1b[?7h"

_terminal = threading.Lock()
_progress_shown = threading.Event()


def printable(text: str) -> str:
    r"""One line, safe for a terminal.

    >>> printable("a\x1b[2Jb\nc")
    'a [2Jb c'
    """
    return CONTROL_CHARACTERS.sub(" ", text)


def print_json(data: object) -> None:
    _write(msgspec.json.encode(data) + b"\n")


def print_lines(*lines: str) -> None:
    _print("".join(f"{printable(line)}\n" for line in lines))


def print_prose(*paragraphs: str, indent: str = "", hang: str = "") -> None:
    """Wrapped to the terminal. `indent` starts a paragraph, and `hang` its further lines."""
    width = min(_width(), PROSE_WIDTH)
    hang = hang or " " * text_width(indent)
    for paragraph in paragraphs:
        print_lines(*(wrap(printable(paragraph), width, indent, hang) or [""]))


def print_notice(text: str) -> None:
    """A refusal or a warning, as one line on standard error."""
    with _terminal:
        _erase_progress()
        print(f"skviz: {printable(text)}", file=sys.stderr)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers are set flush right and None is empty. A narrow terminal elides long words."""
    # Imported here, so that commands that print JSON start sooner.
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table

    listed = list(rows)
    table = Table(box=SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, title in enumerate(columns):
        if all(isinstance(row[index], int | float | None) for row in listed):
            table.add_column(title, justify="right", no_wrap=True)
        else:
            table.add_column(title, overflow="ellipsis")
    for row in listed:
        table.add_row(*("" if cell is None else printable(str(cell)) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False, width=_width())
    with console.capture() as capture:
        console.print(table)
    _print("".join(f"{line.rstrip()}\n" for line in capture.get().splitlines()))


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPE_WIDTH


def _print(text: str) -> None:
    _write(text.encode(sys.stdout.encoding or "utf-8", errors=PLAIN))


def _write(content: bytes) -> None:
    with _terminal:
        _erase_progress()
        sys.stdout.buffer.write(content)
        sys.stdout.flush()


@contextmanager
def progress_line() -> Iterator[None]:
    """On a terminal, say what the enclosed work is doing once it has taken a second."""
    progress = Progress()
    finished = threading.Event()
    painter = threading.Thread(target=_paint, args=(progress, finished), daemon=True)
    painter.start()
    try:
        with watched(progress):
            yield
    finally:
        finished.set()
        painter.join()


def _paint(progress: Progress, finished: threading.Event) -> None:
    if not sys.stderr.isatty() or finished.wait(QUIET_SECONDS):
        return
    while not finished.is_set():
        with _terminal:
            _erase_progress()
            if text := printable(progress.describe()):
                # A line that wraps could not be erased.
                print(f"{NO_WRAP}{text}...{WRAP}", end="", file=sys.stderr, flush=True)
                _progress_shown.set()
        finished.wait(REFRESH_SECONDS)
    with _terminal:
        _erase_progress()


def _erase_progress() -> None:
    if _progress_shown.is_set():
        print(ERASE_LINE, end="", file=sys.stderr, flush=True)
        _progress_shown.clear()

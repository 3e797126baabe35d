"""`skviz serve`: starting the app."""

import argparse
import re
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, closing, suppress
from contextvars import copy_context
from functools import partial
from importlib import import_module
from pathlib import Path

from skviz.app import listening
from skviz.app.access import Gate
from skviz.app.address import Address
from skviz.app.http_server import http_server
from skviz.app.library import Library
from skviz.app.uploads import Uploads
from skviz.cli.inputs import (
    add_attachments,
    add_options_of_all_engines,
    attach_given,
    attachments_given,
    flags_for,
    flags_given,
)
from skviz.cli.output import print_lines
from skviz.common.engine import all_engines
from skviz.errors import MissingSettingsError, UsageError
from skviz.text import msg, tr
from skviz.views.document import read_assets
from skviz.work.pool import while_waiting

DESCRIPTION = msg(
    "Serve the debugger and open it in a browser. With no PATH it opens the start screen."
)

SWITCH_SECONDS = 0.001
"""After each system call, a request waits this long for a thread that is replaying."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help=tr("dumps or sessions"))
    parser.add_argument("--sample", action="append", default=[], metavar="NAME", help="as a PATH")
    parser.add_argument(
        "--port", type=int, help=tr("default: the first free one from {0}", listening.DEFAULT_PORT)
    )
    parser.add_argument("--host", default="127.0.0.1", help=tr("0.0.0.0 in a container"))
    parser.add_argument(
        "--base-path", default="/", help=tr("the prefix under which a proxy serves it")
    )
    parser.add_argument("--no-browser", action="store_true", help=tr("only print the address"))
    add_attachments(parser, all_engines())
    add_options_of_all_engines(parser)


def run(args: argparse.Namespace) -> int:
    base_path = _base_path(args.base_path)
    with ExitStack() as cleanup:
        listener = cleanup.enter_context(listening.listen(args.host, args.port))
        library = cleanup.enter_context(closing(Library()))
        uploads = cleanup.enter_context(closing(Uploads(library)))
        _end_on_signals()
        # Dash is slow to import, and a worker reads a large dump's logs meanwhile.
        with while_waiting(partial(import_module, "skviz.app.server")):
            home = _add_dumps(library, args)
        from skviz.app.server import create_app

        gate = Gate(create_app(library, uploads, base_path, args.lang), base_path)
        server = http_server(gate, listener)
        sys.setswitchinterval(SWITCH_SECONDS)
        read_assets()  # now, since reading files is slow beside a thread that replays
        _announce(listener, base_path, gate, open_browser=not args.no_browser)
        if home:
            # In the command's language, which is the best guess at the browser's.
            prepare = partial(copy_context().run, library.prepare, home)
            threading.Thread(target=prepare, daemon=True).start()
        server.run()
    return 0


def _add_dumps(library: Library, args: argparse.Namespace) -> Address | None:
    """Add what the command names, and give the run that a browser will ask for first."""
    dump_ids = [dump_id for path in args.paths for dump_id in library.add(path)]
    dump_ids += [library.add_sample(name) for name in args.sample]
    if flags_given(args) and not dump_ids:
        raise UsageError(tr("an engine's flags need a dump; give a PATH, or set them in the app"))
    if attachments_given(args) and len(dump_ids) != 1:
        raise UsageError(tr("a profile or a log belongs to one dump; give the PATH of just that"))
    for dump_id in dump_ids:
        library.entries[dump_id] = attach_given(library.entry(dump_id), args)
    library.flags = {dump_id: flags_for(library.entry(dump_id), args) for dump_id in dump_ids}
    library.watched = [path for path in args.paths if Path(path).expanduser().is_dir()]
    library.home = library.address_for(dump_ids)
    if library.home:
        # A bad dump is refused here, in the terminal. The app asks for missing settings.
        with suppress(MissingSettingsError):
            address = library.parse(library.home)
            library.check(address)
            return address
    return None


def _announce(listener: socket.socket, base_path: str, gate: Gate, open_browser: bool) -> None:
    address = f"{listening.origin(listener)}{base_path}?token="
    print_lines(address + gate.token)
    if listening.over_ssh():
        forward = listening.forward_command(listener)
        print_lines("", tr("Run this on your own machine, then open that address there:"), forward)
    elif open_browser and listening.has_desktop():
        threading.Thread(
            target=webbrowser.open, args=[address + gate.ticket()], daemon=True
        ).start()
    print(tr("skviz is serving that address. Ctrl-C ends it."), file=sys.stderr)


def _base_path(text: str) -> str:
    if not re.fullmatch(r"[\w.~@/-]*", text, re.ASCII):
        raise UsageError(
            tr("--base-path takes a plain path such as /proxy/8050/, not {0}", repr(text))
        )
    return "/" + "".join(f"{part}/" for part in text.split("/") if part)


def _end_on_signals() -> None:
    """Leave through the clean-up, which removes the uploads, when killed or hung up on."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)

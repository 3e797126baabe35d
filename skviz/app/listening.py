"""The server's socket, and how to tell the user to reach it."""

import errno
import getpass
import ipaddress
import os
import socket
import sys

from skviz.errors import UsageError
from skviz.text import tr

DEFAULT_PORT = 8050
PORTS_TRIED = 100


def listen(host: str, port: int | None) -> socket.socket:
    """Listen on that port or, if none was asked for, on the first free one from the default."""
    ports = range(DEFAULT_PORT, DEFAULT_PORT + PORTS_TRIED) if port is None else [port]
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in ports:
        try:
            return socket.create_server((host, candidate), family=family)
        except (OverflowError, TypeError) as fault:
            raise _cannot_listen(host, candidate, fault) from fault
        except OSError as fault:
            if fault.errno != errno.EADDRINUSE:
                cause = fault.strerror.partition(" (while")[0] if fault.strerror else fault
                raise _cannot_listen(host, candidate, cause) from fault
    raise UsageError(tr("port {0} is in use; choose another with --port", ports[-1]))


def _cannot_listen(host: str, port: int, cause: object) -> UsageError:
    return UsageError(tr("cannot listen on {0}, port {1}: {2}", host, port, cause))


def origin(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        host = "127.0.0.1" if address.version == 4 else "::1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def over_ssh() -> bool:
    return "SSH_CONNECTION" in os.environ


def has_desktop() -> bool:
    """Without one, Python would start a text browser in the user's terminal."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform != "linux" or any(os.environ.get(name) for name in displays)


def forward_command(listener: socket.socket) -> str:
    """What to run on the laptop, given that this is an SSH session."""
    port = listener.getsockname()[1]
    connection = os.environ["SSH_CONNECTION"].split()
    server, ssh_port = connection[2:] if len(connection) == 4 else (socket.gethostname(), "22")
    other_port = "" if ssh_port == "22" else f" -p {ssh_port}"
    target = origin(listener).removeprefix("http://")
    return f"ssh -N -L {port}:{target}{other_port} {getpass.getuser()}@{server}"

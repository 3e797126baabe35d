"""Replay and explain the scheduling decisions of Huawei's CANN compilers.

Each engine is a package of its own: `skviz.superkernel`, `skviz.pypto` and `skviz.ge`.
"""

from typing import TYPE_CHECKING

from skviz.errors import SkvizError

if TYPE_CHECKING:
    from skviz.notebook import Shown

__version__ = "0.2.0"
__all__ = ["SkvizError", "show"]


def show(
    subject: object, *, choose: str | None = None, height: int = 720, **settings: object
) -> "Shown":
    """The debugger, for a notebook's cell. It needs no server and no port.

    `subject` is a path, a run, or what an engine's `load` gave. `settings` are that engine's
    flags, and `choose` names one dump of several.
    """
    # Imported here, because every command imports this module.
    from skviz import notebook

    return notebook.show(subject, choose, height, settings)

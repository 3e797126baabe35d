"""Replay and explain the scheduling decisions of Huawei's CANN compilers.

Each engine is a package of its own: `skviz.superkernel`, `skviz.pypto` and `skviz.ge`.
"""

from skviz.errors import SkvizError

__version__ = "0.1.0"
__all__ = ["SkvizError"]

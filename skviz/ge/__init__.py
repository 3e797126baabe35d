"""Replay the topological sorts of GE, CANN's Graph Engine, and estimate their memory.

>>> from skviz import ge
>>> from skviz.samples import sample_path
>>> model = ge.load(sample_path("branchy"))
>>> ge.rank(model).best.setting.label
'rdfs'
>>> result = ge.sort(model.root, "dfs")
>>> model.root.names(result.order[:2])
['image', 'head/weight']
"""

from typing import TYPE_CHECKING

from skviz.common.on_demand import exports_of_api

if TYPE_CHECKING:
    from skviz.ge.api import *  # noqa: F403 (it has an `__all__`)
else:
    __getattr__, __dir__ = exports_of_api(__name__)

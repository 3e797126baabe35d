"""Replay PyPTO's simulator and cost model, and the naming pass of its code generator.

>>> from skviz.pypto import kernel_symbols, load, schedule
>>> from skviz.samples import sample_path
>>> leaf = load(sample_path("softmax")).leaves[0]
>>> timeline = schedule(leaf).program_order.timeline
>>> timeline.deadlock, next(iter(timeline.utilisation)).hardware
(False, 'MTE2')
>>> kernel_symbols(leaf).tile_tensors[0].name
'ubTensor_0'
"""

from typing import TYPE_CHECKING

from skviz.common.on_demand import exports_of_api

if TYPE_CHECKING:
    from skviz.pypto.api import *  # noqa: F403 (it has an `__all__`)
else:
    __getattr__, __dir__ = exports_of_api(__name__)

"""What an item waited for, as phrases of `sentences`."""

from skviz.pypto.hardware import MODEL_CAPACITY
from skviz.pypto.sentences import kib
from skviz.pypto.timeline import Blockage, Timeline
from skviz.words import Phrase


def deadlock_phrases(timeline: Timeline) -> list[Phrase]:
    """The blocked queues with the tiles that hold their buffers, and the ops that never ran."""
    phrases = [_blockage_phrase(blockage) for blockage in timeline.blockages]
    stuck = [op.id for op in timeline.never_ran]
    phrases.append(("never_ran" if phrases else "never_woken", len(stuck), stuck))
    return phrases


def _blockage_phrase(blockage: Blockage) -> Phrase:
    head, in_use, holders = blockage
    memory, capacity = head.memory.name, kib(MODEL_CAPACITY[head.pipe])
    if in_use + head.bytes < 0:
        return "blocked_negative", memory, head.id
    if not holders:
        return "blocked_too_large", memory, head.id, kib(head.bytes), capacity
    held = [tile.id for tile in holders]
    return "blocked", memory, head.id, kib(head.bytes), kib(in_use), capacity, held

"""What an op or a tile waited for, in words."""

from skviz.pypto.cost_model.scheduling import Estimate
from skviz.pypto.cost_model.timeline import Blockage, Cause, Timeline, Wait
from skviz.pypto.model.graph import Node, Op
from skviz.pypto.model.hardware import MODEL_CAPACITY, Pipe
from skviz.pypto.reports.wording import kib, words_for
from skviz.text import tr
from skviz.text.phrases import Phrase

FOLLOWED_MOVES = 3


def wait_headline(timeline: Timeline, op: Op) -> str:
    run = timeline.runs.get(op)
    if run is None:
        return tr("{0} never runs", op.opcode)
    if run.cause.wait is Wait.NOTHING:
        return tr("{0} starts at once", op.opcode)
    last = wait_chain(timeline, op)[-1]
    if run.cause.wait is Wait.INPUT and last.pipe is Pipe.MTE_IN:
        return tr("{0} waited for a load", op.opcode)
    if run.cause.wait is Wait.INPUT:
        return tr("{0} waited for an input", op.opcode)
    if run.cause.wait is not Wait.ALLOCATION:
        return tr("{0} waited for its pipe", op.opcode)
    if timeline.runs[last].cause.wait is Wait.MEMORY:
        return tr("{0} waited for free memory", op.opcode)
    return tr("{0} waited for an allocation", op.opcode)


def wait_chain(timeline: Timeline, node: Node) -> list[Node]:
    """The item, then what it waited for. Moves between memories are followed to their source."""
    chain = [node]
    while (run := timeline.runs.get(chain[-1])) and run.cause.blocker:
        chain.append(run.cause.blocker)
        is_move = run.cause.wait is Wait.INPUT and chain[-1].pipe is Pipe.MTE1
        if not is_move or len(chain) > FOLLOWED_MOVES:
            break
        if timeline.runs[chain[-1]].cause.wait is not Wait.INPUT:
            break
    return chain


def wait_phrases(timeline: Timeline, node: Node) -> list[Phrase]:
    """Why an op, or the allocation of a tile, starts no sooner."""
    run = timeline.runs.get(node)
    if run is None:
        if isinstance(node, Op):
            return [_why_never(timeline, node)]
        return [("unallocated",)] if node.pipe in MODEL_CAPACITY else []
    phrases = [_cause_phrase(node, run.cause, run.queued, run.start - 1)]
    chain = wait_chain(timeline, node)
    last, last_run = chain[-1], timeline.runs[chain[-1]]
    if len(chain) > 2:
        phrases.append(("wait_moved", last.id, last_run.end))
    wait, blocker, _ = last_run.cause
    if blocker and (run.cause.wait, last.pipe, wait) == (Wait.INPUT, Pipe.MTE_IN, Wait.PIPE):
        phrases.append(("wait_behind", last.pipe.hardware, blocker.id, last_run.start - 1))
    if (run.cause.wait, wait) == (Wait.ALLOCATION, Wait.MEMORY):
        phrases.append(_cause_phrase(last, last_run.cause, 0, last_run.start - 1))
    return phrases


def _cause_phrase(node: Node, cause: Cause, queued: int, issued: int) -> Phrase:
    wait, blocker, tile = cause
    if blocker is None:
        return ("wait_nothing",)
    if tile and wait is Wait.INPUT:
        return "wait_input", tile.memory.name, blocker.id, issued
    if tile:
        return "wait_allocation", tile.id, issued
    if wait is Wait.MEMORY:
        return "wait_memory", node.pipe.hardware, blocker.id, issued
    if isinstance(node, Op):
        return "wait_pipe", queued, node.pipe.hardware, issued, blocker.id
    return "wait_turn", blocker.id


def _why_never(timeline: Timeline, op: Op) -> Phrase:
    missing = [tile for tile in op.inputs if tile not in timeline.ready]
    missing += [t for t in op.outputs if t.pipe in MODEL_CAPACITY and t not in timeline.runs]
    return ("lacks", [tile.id for tile in dict.fromkeys(missing)]) if missing else ("unwoken",)


def deadlock_phrases(timeline: Timeline) -> list[Phrase]:
    """The blocked queues with the tiles that hold their buffers, and the ops that never ran."""
    phrases = [_blockage_phrase(blockage) for blockage in timeline.blockages]
    stuck = [op.id for op in timeline.never_ran]
    phrases.append(("never_ran" if phrases else "never_woken", len(stuck), stuck))
    return phrases


def deadlock_text(estimate: Estimate) -> str:
    """The same as text, after a sentence that names the order."""
    words = words_for(estimate.timeline.graph)
    causes = " ".join(map(words.text, deadlock_phrases(estimate.timeline)))
    return tr("{0} deadlocks. {1}", words.text((estimate.name,)), causes)


def _blockage_phrase(blockage: Blockage) -> Phrase:
    head, in_use, holders = blockage
    memory, capacity = head.memory.name, kib(MODEL_CAPACITY[head.pipe])
    if in_use + head.bytes < 0:
        return "blocked_negative", memory, head.id
    if not holders:
        return "blocked_too_large", memory, head.id, kib(head.bytes), capacity
    held = [tile.id for tile in holders]
    return "blocked", memory, head.id, kib(head.bytes), kib(in_use), capacity, held

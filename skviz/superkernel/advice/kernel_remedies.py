"""Remedies that need another build of a kernel, or another block count."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import reduce
from itertools import compress, count

from skviz.superkernel.advice.remedy import Effort, Remedy, editing
from skviz.superkernel.advice.targets import node_comments, resizing_comments
from skviz.superkernel.causes.cuts import left_kernels
from skviz.superkernel.compiler.passes.core_groups import widened
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.cores import (
    CORES_PER_BLOCK,
    NO_CORES,
    Cores,
    KernelType,
    half_up,
    widest_of,
)
from skviz.superkernel.model.edit_targets import id_list, is_plain_name, qualifiers_of
from skviz.superkernel.model.edits import Edit
from skviz.superkernel.model.evidence import Judgement
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.names import operator_of
from skviz.superkernel.model.scopes import Cut
from skviz.text.phrases import Phrase, Text

LISTED_NAMES = 3
LONGEST_TARGET = 60
"""A longer list of ids is replaced by names, so that a command stays short."""

Build = tuple[str, ...]
"""A kernel's name and its qualifiers. One line of code launches all the kernels that share them."""

Resizing = Iterable[tuple[int, int]]
"""Kernels, each with a new block count."""


def names_of(graph: Graph, kernels: Iterable[int]) -> str:
    names = list(dict.fromkeys(graph.nodes[kernel].short_name for kernel in kernels))
    more = f" (+{len(names) - LISTED_NAMES})" if len(names) > LISTED_NAMES else ""
    return ", ".join(names[:LISTED_NAMES]) + more


def target_for(
    graph: Graph,
    kernels: Iterable[int],
    is_unaffected: Callable[[int], bool] = lambda _: False,
    *,
    each_alone: bool = False,
) -> list[str]:
    """Short targets that together mean these kernels, and no other that the edit would change.

    With `each_alone`, a list of ids has no ranges.
    """
    chosen = set(kernels)
    names = {graph.nodes[kernel].short_name for kernel in chosen}
    namesakes = _launches_of(graph, names)
    others = {_build(graph, i) for i in namesakes if i not in chosen and not is_unaffected(i)}
    builds = list(dict.fromkeys(_build(graph, kernel) for kernel in sorted(chosen)))
    targets = list(dict.fromkeys(_shortest_name(build, others) for build in builds))
    ids = graph.ids(sorted(chosen))
    listed = ",".join(map(str, ids)) if each_alone else id_list(ids)
    is_one_name = len(targets) == 1 and "@" not in targets[0]
    return targets if all(targets) and (is_one_name or len(listed) > LONGEST_TARGET) else [listed]


def _launches_of(graph: Graph, operators: Container[str]) -> list[int]:
    names = [node.name for node in graph.nodes]
    fitting = {name for name in set(names) if operator_of(name) in operators}
    return graph.real_kernels(compress(count(), map(fitting.__contains__, names)))


def _shortest_name(build: Build, others: set[Build]) -> str:
    """The name, with as many qualifiers as tell it from the others. Empty if none do."""
    for length in range(1, len(build) + 1) if is_plain_name(build[0]) else ():
        if all(other[:length] != build[:length] for other in others):
            return "@".join(build[:length])
    return ""


def another_build(run: Run, kernels: Sequence[int], code: str, *hints: Phrase) -> Remedy:
    """A build with an entry point. It takes no kernel out of a task group."""
    graph = run.graph
    # All the launches of the operator that lack one, as they come from the same code.
    names = {graph.nodes[kernel].short_name for kernel in kernels}
    alike = [index for index in _launches_of(graph, names) if graph.nodes[index].lacks_a_build]
    targets = target_for(graph, alike, lambda index: not graph.nodes[index].lacks_a_build)
    return _rebuild(graph, code, alike, [Edit("rebuild", target) for target in targets], hints)


def _rebuild(
    graph: Graph, code: str, kernels: Sequence[int], edits: list[Edit], hints: Sequence[Phrase] = ()
) -> Remedy:
    title = (code, names_of(graph, kernels))
    lines = (*node_comments(graph, "targets.build", kernels), *hints)
    return Remedy(title, Effort.REBUILD, editing(edits), ("risk.build",), lines)


def mend_schedule_mode(run: Run, cuts: Sequence[Cut]) -> Iterator[Remedy]:
    """Widen the kernels that sync all cores, narrow the others, or let the first scale up."""
    graph = run.graph
    wider: list[tuple[int, int]] = []
    narrower: list[tuple[int, int]] = []
    for cut in cuts:
        kernels = graph.real_kernels([*left_kernels(run, cut), cut.trigger])
        syncing = [kernel for kernel in kernels if _constrains(run, kernel)]
        widest = widest_of(_width(run, kernel) for kernel in kernels)
        wider += [(kernel, _blocks_to_cover(graph, kernel, widest)) for kernel in syncing]
        room = min((widened(graph.needs[kernel]) for kernel in syncing), default=_paired(run))
        narrower += _narrowed(graph, kernels, room)
    wider = [(kernel, blocks) for kernel, blocks in wider if blocks > graph.nodes[kernel].blocks]
    yield from resize(run, wider, max)
    yield from resize(run, narrower, min)
    if wider and run.rules.has_launch_shapes:
        kernels = _alike(graph, (kernel for kernel, _ in wider))
        edits = [Edit("scale-up", target, "on") for target in target_for(graph, kernels)]
        yield _rebuild(graph, "remedy.scale_up", kernels, edits)


def mend_deadlock(run: Run, cuts: Sequence[Cut]) -> Iterator[Remedy]:
    """Narrow the outside work, or narrow the scope, until both fit."""
    outside: list[tuple[int, int]] = []
    inside: list[tuple[int, int]] = []
    for cut in cuts:
        refusal = cut.evidence
        assert isinstance(refusal, Judgement)
        ours, our_need = left_kernels(run, cut), refusal.own
        theirs, their_need = _outside_work(run, refusal)
        if run.graph.is_real[refusal.node]:
            ours, our_need = [refusal.node], refusal.need or refusal.own
        outside += _narrowed(run.graph, theirs, _left_of(run, our_need))
        inside += _narrowed(run.graph, ours, _left_of(run, their_need))
    yield from resize(run, outside, min)
    yield from resize(run, inside, min)


def fit_device(run: Run, kernels: Sequence[int]) -> Iterator[Remedy]:
    return resize(run, _narrowed(run.graph, kernels, run.device), min)


def resize(run: Run, resizing: Resizing, choose: Callable[[int, int], int]) -> Iterator[Remedy]:
    """One remedy for all. Like kernels get one block count, as one line of code launches them."""
    graph = run.graph
    wanted: dict[Build, int] = {}
    for kernel, blocks in resizing:
        wanted[_build(graph, kernel)] = choose(wanted.get(_build(graph, kernel), blocks), blocks)
    by_blocks: dict[int, list[int]] = defaultdict(list)
    for kernel in _launches_of(graph, {build[0] for build in wanted}) if wanted else ():
        blocks = wanted.get(_build(graph, kernel), 0)
        blocks = blocks and min(blocks, _blocks_within(graph, kernel, run.device))
        if blocks and blocks != graph.nodes[kernel].blocks:
            by_blocks[blocks].append(kernel)
    if not by_blocks:
        return
    # In this order, no edit meets the kernels that an earlier one has resized.
    edits = [
        Edit("blocks", target, str(blocks))
        for blocks in sorted(by_blocks, reverse=choose is max)
        for target in target_for(graph, by_blocks[blocks], _has_blocks(graph, blocks))
    ]
    resized = [(kernel, blocks) for blocks, kernels in by_blocks.items() for kernel in kernels]
    names = names_of(graph, (kernel for kernel, _ in resized))
    options: list[Text] = [str(blocks) for blocks in sorted(by_blocks)]
    counts = reduce(_either, options)
    title = ("remedy.widen" if choose is max else "remedy.narrow", names, counts)
    snippet = tuple(resizing_comments(graph, resized))
    yield Remedy(title, Effort.REBUILD, editing(edits), ("risk.blocks",), snippet)


def _either(first: Text, second: Text) -> Text:
    return ("or", first, second)


def _has_blocks(graph: Graph, blocks: int) -> Callable[[int], bool]:
    return lambda index: graph.nodes[index].blocks == blocks


def _build(graph: Graph, kernel: int) -> Build:
    node = graph.nodes[kernel]
    return node.short_name, *qualifiers_of(node)


def _alike(graph: Graph, kernels: Iterable[int]) -> list[int]:
    builds = {_build(graph, kernel) for kernel in kernels}
    every = _launches_of(graph, {build[0] for build in builds})
    return [kernel for kernel in every if _build(graph, kernel) in builds]


def _constrains(run: Run, kernel: int) -> bool:
    footprint = run.graph.footprints[kernel]
    return footprint.is_exact if run.rules.has_launch_shapes else footprint.schedule_mode


def _width(run: Run, kernel: int) -> Cores:
    need = run.graph.needs[kernel]
    return widened(need) if _constrains(run, kernel) and not run.rules.has_launch_shapes else need


def _paired(run: Run) -> Cores:
    """The most that a launch with two vector cores to each cube core can have."""
    blocks = min(run.device.cube, run.device.vector // 2)
    return Cores(blocks, 2 * blocks)


def _left_of(run: Run, held: Cores) -> Cores:
    return Cores(run.device.cube - held.cube, run.device.vector - held.vector)


def _outside_work(run: Run, refusal: Judgement) -> tuple[list[int], Cores]:
    """The kernels that the refused node does not fit beside, and their need."""
    if refusal.crowd:
        nodes = [node for sibling in refusal.crowd.siblings for node in sibling.scope.nodes]
        need = refusal.outside.plus(refusal.crowd.cores)
    elif refusal.holder:
        nodes, need = list(refusal.holder.nodes), refusal.need or NO_CORES
    elif refusal.detail and refusal.culprit is not None:
        nodes, need = [refusal.culprit], refusal.need or NO_CORES
    else:
        nodes, need = list(refusal.outside_nodes), refusal.outside
    return run.graph.real_kernels(nodes), need


def _blocks_to_cover(graph: Graph, kernel: int, need: Cores) -> int:
    groups = max(need.cube, half_up(need.vector))
    match graph.nodes[kernel].kernel_type:
        case KernelType.AIV_ONLY:
            return need.vector if half_up(need.vector) >= need.cube else 2 * need.cube
        case KernelType.MIX_1_1:
            return max(need)
        case _:
            return groups


def _blocks_within(graph: Graph, kernel: int, room: Cores) -> int:
    per_block = CORES_PER_BLOCK[graph.nodes[kernel].kernel_type]
    limits = (free // each for free, each in zip(room, per_block, strict=True) if each)
    return max(min(limits, default=0), 0)


def _narrowed(graph: Graph, kernels: Iterable[int], room: Cores) -> list[tuple[int, int]]:
    """Nothing, if one of the kernels cannot fit even with one block."""
    too_wide = [kernel for kernel in kernels if not graph.needs[kernel].fits(room)]
    resizing = [(kernel, _blocks_within(graph, kernel, room)) for kernel in too_wide]
    return resizing if all(blocks for _, blocks in resizing) else []

"""Where each core stood in a super kernel, as far as a report decides it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from skviz.superkernel.faults.code import Code
from skviz.superkernel.faults.reports import CoreReport, HandlerReport, Report
from skviz.superkernel.model.attached import Core, CoreState, Side
from skviz.superkernel.model.graph import Graph

STATES = {
    1: CoreState.ENTERED,
    2: CoreState.IN_KERNEL,
    3: CoreState.AFTER_KERNEL,
    4: CoreState.FINISHED,
}
COND_PLACES = 256


@dataclass(frozen=True)
class Members:
    """The task list of the super kernel that failed."""

    graph: Graph
    tasks: Sequence[int]
    scope_id: int | None
    read_code: Callable[[], Code]

    def places_on(self, side: Side) -> list[int]:
        """Those of the kernels that run on this side."""
        graph, part = self.graph, 0 if side == "AIC" else 1
        tasks = enumerate(self.tasks)
        return [place for place, node in tasks if graph.is_real[node] and graph.needs[node][part]]

    def function(self, place: int) -> str | None:
        return self.graph.nodes[self.tasks[place]].name if place < len(self.tasks) else None

    def ids(self, places: Sequence[int]) -> tuple[int, ...]:
        return tuple(self.graph.ids(self.tasks[place] for place in places))


def reported_cores(report: Report) -> list[CoreReport]:
    """What the runtime and the handler say of each, in the runtime's order."""
    cores = {(each.side, each.number): each for each in report.task.cores} if report.task else {}
    for core in report.handler.cores if report.handler else ():
        known = cores.setdefault((core.side, core.number), core)
        known.cond, known.found_in = core.cond or known.cond, core.found_in
    return list(cores.values())


def cores_of(report: Report, members: Members) -> list[Core]:
    """The reported cores, and then the others that op trace has."""
    traced = {(core.side, core.number): core for core in _traced(report.handler, members)}
    cores = []
    for core in reported_cores(report):
        known = traced.pop((core.side, core.number), None)
        state, kernels = (known.state, known.kernels) if known else _placed(core, report, members)
        cores.append(Core(core.side, core.number, state, kernels))
    return [*cores, *traced.values()]


def _traced(handler: HandlerReport | None, members: Members) -> Iterator[Core]:
    for slot, (side, number, place) in handler.slots.items() if handler else ():
        assert handler is not None
        if state := STATES.get(number):
            # In any other state, the index is left over from an earlier replay.
            has_index = state in (CoreState.IN_KERNEL, CoreState.AFTER_KERNEL)
            places = [place] if has_index and place < len(members.tasks) else []
            core = _core_of_slot(slot, side, handler.slot_count)
            yield Core(side, core, state, members.ids(places), is_reported=False)


def _core_of_slot(slot: int, side: Side, slots: int) -> int:
    """Op trace counts all cores together, and the runtime each side by itself.

    >>> _core_of_slot(30, "AIV", 75), _core_of_slot(54, "AIC", 108), _core_of_slot(72, "AIV", 108)
    (5, 18, 36)
    """
    dies = 2 if slots == 108 else 1
    die, place = divmod(slot, max(1, slots // dies))
    cubes = slots // dies // 3
    return die * cubes + place if side == "AIC" else die * 2 * cubes + place - cubes


def _placed(
    core: CoreReport, report: Report, members: Members
) -> tuple[CoreState, tuple[int, ...]]:
    places = members.places_on(core.side)
    state = STATES.get(core.cond & 0xFF)
    if state in (CoreState.ENTERED, CoreState.FINISHED):
        return state, ()
    if state:
        places = [place for place in places if _agrees(core.cond, place, members.scope_id)]
        if len(places) <= 1 or state is CoreState.AFTER_KERNEL:
            return state, members.ids(places)

    # A handler's report may be cut short before it comes to this core.
    handled = report.handler.cores if report.handler else ()
    is_known = any((each.side, each.number) == (core.side, core.number) for each in handled)
    found_in = core.found_in
    if not is_known and core.pc is not None and (code := members.read_code()):
        found_in = next((place for addresses, place in code if core.pc in addresses), None)
        is_known = True
    if found_in is not None:
        # The PC tells only the function, which the super kernel may call more than once.
        function = members.function(found_in)
        calls = [place for place in places if members.function(place) == function]
        return CoreState.IN_KERNEL, members.ids(calls or places)
    return state or CoreState.UNKNOWN, () if is_known and not state else members.ids(places)


def _agrees(cond: int, place: int, scope_id: int | None) -> bool:
    """COND has eight bits for the place, and the rest of it spills into the scope's id."""
    spilled, low = divmod(place, COND_PLACES)
    is_scope = scope_id is None or (scope_id | spilled) & 0xFFFF == cond >> 16 & 0xFFFF
    return is_scope and low == cond >> 8 & 0xFF

"""Crashes and hangs as sentences and JSON. They say only what the log decides."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from skviz.common.options import as_arguments
from skviz.superkernel.advice.region_remedies import exclusion_by_stretches
from skviz.superkernel.causes.launch_hazards import launch_hazards
from skviz.superkernel.model.attached import Core, CoreState, Fault, Side
from skviz.superkernel.model.edit_targets import id_list
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.sentences import words_for
from skviz.text import msg, sentence, tr
from skviz.text.phrases import Phrase, Text

KINDS = {"crash": msg("Crash"), "hang": msg("Hang"), None: msg("Crash or hang")}
_CORES = {"AIC": msg("{0:cube core/cube cores}"), "AIV": msg("{0:vector core/vector cores}")}


class CoreGroup(NamedTuple):
    """The cores of one side that stood at the same place."""

    side: Side
    state: CoreState
    kernels: Sequence[int]
    numbers: Sequence[int]

    @property
    def title(self) -> str:
        return tr(_CORES[self.side], len(self.numbers))

    @property
    def listed(self) -> str:
        return id_list(self.numbers)

    @property
    def where(self) -> Phrase:
        match self.state, len(self.kernels):
            case CoreState.IN_KERNEL, 1:
                return sentence("in {0:nodes}", self.kernels)
            case CoreState.AFTER_KERNEL, 1:
                return sentence("after {0:nodes}", self.kernels)
            case CoreState.ENTERED, _:
                return sentence("in the entry, before any kernel")
            case CoreState.FINISHED, _:
                return sentence("finished, perhaps in an earlier replay")
            case _, 0:
                return sentence("in no kernel's entry function")
            case CoreState.AFTER_KERNEL, _:
                return sentence("after one of {0:nodes}", self.kernels)
        return sentence("in one of {0:nodes}", self.kernels)


@dataclass(frozen=True)
class Located:
    """A fault among the scopes of a run. Nodes are indices."""

    checked: CheckedRun
    fault: Fault

    @property
    def graph(self) -> Graph:
        return self.checked.run.graph

    def indices(self, ids: Sequence[int]) -> list[int]:
        return [self.graph.index_of[each] for each in ids if each in self.graph.index_of]

    @cached_property
    def suspects(self) -> list[int]:
        return self.indices(self.fault.suspects)

    @cached_property
    def place(self) -> int | None:
        """Its scope's position; None outside super kernels."""
        kernels = self.indices(self.fault.super_kernel)
        return self.checked.place_of_node.get(kernels[0]) if kernels else None

    @cached_property
    def groups(self) -> list[CoreGroup]:
        """Those in kernels first."""
        numbers = defaultdict(list)
        for core in self.fault.cores:
            numbers[core.side, core.state, core.kernels].append(core.number)
        groups = [
            CoreGroup(side, state, self.indices(kernels), sorted(cores))
            for (side, state, kernels), cores in numbers.items()
        ]
        return sorted(
            groups, key=lambda group: (group.state is not CoreState.IN_KERNEL, group.side)
        )

    @property
    def title(self) -> Phrase:
        fault, kind = self.fault, tr(KINDS[self.fault.kind])
        link = (f"scope:{self.place}", f"S{self.place}")
        if fault.is_decided and self.suspects:
            if fault.what == "wait":
                return sentence("{0} at {1:nodes}", kind, self.suspects)
            return sentence("{0} in {1:nodes}", kind, self.suspects)
        if self.place is None:
            return sentence("{0} at an unknown place", kind)
        if self.suspects:
            return sentence(
                "{0} in {1:link}: {2:candidate/candidates}", kind, link, len(self.suspects)
            )
        if fault.what == "unknown":
            return sentence("{0} in {1:link}", kind, link)
        return sentence("{0} in the code of {1:link} itself", kind, link)

    @property
    def story(self) -> list[Text]:
        """Who stopped where, and who waits for whom."""
        return [*self._cause(), *self._waiting(), *self._limits()]

    def _cause(self) -> Iterator[Text]:
        fault = self.fault
        if fault.launch_node is None:
            yield tr("The host gave up waiting, and the device reported nothing.")
            if self.suspects:
                yield sentence(
                    "These wait for a signal from outside the model: {0:nodes}.", self.suspects
                )
        elif self.place is None:
            yield sentence("{0:nodes} is in no super kernel.", self.suspects)
        for group in self.groups:
            if group.state in (CoreState.IN_KERNEL, CoreState.UNKNOWN):
                yield sentence("{0} stopped {1}.", group.title, group.where)
        if fault.what == "wait":
            yield from map(self._awaited, self.suspects)
        elif fault.what == "entry":
            yield tr("The fault is in the super kernel's own code, in none of its kernels.")
        elif fault.what == "signals":
            yield tr(
                "No core is in a kernel or at an event. They wait for the super kernel's own "
                "signals, which an earlier kernel may have upset."
            )
        if fault.error:
            yield sentence("The runtime says: {0:code}", fault.error)

    def _awaited(self, wait: int) -> Phrase:
        graph = self.graph
        notify = graph.events[wait].notify if wait in graph.events else None
        if notify is None:
            return sentence("{0:node} waits for a signal from outside the model.", wait)
        stream, position = graph.nodes[notify].stream, graph.nodes[notify].position
        work = graph.real_kernels(graph.streams[stream][:position])
        if not work:
            return sentence("{0:node} waits for {1:node}.", wait, notify)
        return sentence(
            "{0:node} waits for {1:node}, which follows {2:node} on stream {3}.",
            wait,
            notify,
            work[-1],
            stream,
        )

    def _waiting(self) -> Iterator[Text]:
        between = (CoreState.ENTERED, CoreState.AFTER_KERNEL)
        count = sum(core.state in between for core in self.fault.cores)
        if count and self.fault.kind != "crash" and self.fault.what in ("kernel", "wait"):
            yield sentence(
                "{0:core waits/cores wait} between kernels, held up by {1:nodes}.",
                count,
                self.suspects,
            )

    def _limits(self) -> Iterator[Text]:
        fault = self.fault
        if self.suspects and not fault.is_decided and self.place is not None:
            yield tr("The log cannot tell these candidates apart.")
        if fault.kind is None:
            yield tr("Only the runtime's lines tell a hang from a crash; they are in the plog.")
        if self.needs_op_trace and fault.kind != "crash":
            yield tr("Without op trace, only the cores that the runtime reported are known.")
        if fault.is_of_other_process:
            yield tr("The log is of another process, whose super kernel has the same kernels.")

    @property
    def hazards(self) -> list[Phrase]:
        """Conditions under which kernels have hung. They fit many healthy kernels too."""
        if self.fault.kind == "crash":
            return []
        kernels = self.graph.real_kernels(self.suspects)
        hazards = [cause.phrase for cause in launch_hazards(self.checked.run, kernels)]
        for group in self.groups if self.fault.has_op_trace else ():
            if group.state is CoreState.IN_KERNEL and len(group.kernels) == 1:
                hazards += self._blocks_inside(group)
        return hazards

    def _blocks_inside(self, group: CoreGroup) -> Iterator[Phrase]:
        (kernel,) = group.kernels
        need, launch = self.graph.needs[kernel], self.fault.cores
        blocks = need.cube if group.side == "AIC" else need.vector
        is_narrow = len(group.numbers) == blocks < sum(core.side == group.side for core in launch)
        past = (group.side, CoreState.AFTER_KERNEL, group.kernels)
        if any(other[:3] == past for other in self.groups):
            yield sentence(
                "Only {0} of the {1} blocks of {2:node} are still in it. If it has a barrier, the "
                "others skipped that, which is a bug of the kernel itself.",
                len(group.numbers),
                blocks,
                kernel,
            )
        elif is_narrow and not self.graph.nodes[kernel].schedule_mode:
            yield sentence(
                "Exactly the {0:block/blocks} of {1:node} are stuck, which is strong evidence that "
                "it waits for cores that skip it.",
                blocks,
                kernel,
            )

    @property
    def needs_op_trace(self) -> bool:
        fault = self.fault
        is_settled = fault.kind == "crash" and fault.is_decided
        return self.place is not None and not fault.has_op_trace and not is_settled

    @property
    def to_exclude(self) -> list[int]:
        """The suspect kernels or, if there are none, all those of the super kernel."""
        kernels = self.graph.real_kernels(self.suspects)
        return kernels or self.indices(self.fault.super_kernel) if self.place is not None else []

    @property
    def next_steps(self) -> Iterator[Text]:
        if self.needs_op_trace:
            yield sentence(
                "Run again with {0:code} in {1:code}, which reports every core.",
                '"debug_op_exec_trace": 1',
                "super_kernel_debug_options",
            )
        if self.to_exclude:
            changes, _ = exclusion_by_stretches(self.graph, self.to_exclude)
            yield sentence(
                "Exclude {0:nodes} with an unnamed region, to learn whether fusion is the cause. "
                "{1:code} replays that.",
                self.to_exclude,
                " ".join(as_arguments(changes)),
            )
        elif self.fault.what == "kernel":
            yield tr(
                "Look at the kernel itself and at its inputs, and try it with SuperKernel off."
            )
        if self.place is not None and self.fault.what in ("wait", "signals"):
            command = f"skviz reduce --scope {self.place}"  # not a message
            yield sentence(
                "For a bug report, {0:code} keeps only the nodes that decide where it ends.",
                command,
            )


def located_faults(checked: CheckedRun) -> list[Located]:
    """A what-if has other super kernels than those that ran, and so no faults."""
    faults = () if checked.run.is_what_if else checked.dump.attached.faults
    return [Located(checked, fault) for fault in faults]


def _core_json(core: Core) -> dict[str, Any]:
    known = core.kernels[0] if len(core.kernels) == 1 else None
    return {
        "type": core.side,
        "core": core.number,
        "reported": core.is_reported,
        "state": core.state,
        "node": known if core.state is CoreState.IN_KERNEL else None,
        "after": known if core.state is CoreState.AFTER_KERNEL else None,
        **({"candidates": core.kernels} if known is None and core.kernels else {}),
    }


def fault_json(located: Located) -> dict[str, Any]:
    fault, place, text = located.fault, located.place, words_for(located.graph).text
    return {
        "kind": fault.kind,
        "scope": place,
        "scope_id": None if place is None else located.checked.scopes[place].scope_id,
        "launch_node": fault.launch_node,
        "what": fault.what,
        "suspects": list(fault.suspects),
        "decided": fault.is_decided,
        "op_trace": fault.has_op_trace,
        "cores": list(map(_core_json, fault.cores)),
        "title": text(located.title),
        "text": " ".join(map(text, located.story)),
        "hazards": list(map(text, located.hazards)),
        "next": list(map(text, located.next_steps)),
    }

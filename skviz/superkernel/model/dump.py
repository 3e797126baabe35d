"""What skviz keeps of an `sk_meta` folder. Session files store it as it is."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skviz.common.html_form import HasHtmlForm
from skviz.inputs import limits
from skviz.superkernel.model.attached import Attached
from skviz.superkernel.model.compiler_options import CompilerOptions
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.graph import Graph, build_graph
from skviz.superkernel.model.nodes import Node
from skviz.superkernel.model.record import Record
from skviz.superkernel.model.regions import ruled_out_kernels
from skviz.superkernel.model.revision import Mark, Revision, detect
from skviz.text import msg, tr

Assumption = Literal["NO_SCHEDULE_MODE", "NO_TASK_GROUPS", "RULES_GUESSED", "OTHER_RULES"]


class Dump(Struct, HasHtmlForm, frozen=True, dict=True):
    model_id: str
    options: CompilerOptions
    stream_ids: tuple[int | None, ...]
    """The runtime's id of each stream, as profilers show it. None for one without tasks."""
    nodes: tuple[Node, ...]
    record: Record = Record()
    assumptions: tuple[Assumption, ...] = ()
    """Without the node log: `NO_TASK_GROUPS`, or `NO_SCHEDULE_MODE` if that is unknown too.
    `RULES_GUESSED` if the files leave two rule sets open, and their scopes differ.
    `OTHER_RULES` for a part that was cut from the dump of an unknown revision."""
    recorded_options: dict[str, str] | None = None
    """Every option in the JSON, with its value as JSON text. The two groups are flattened, as in
    `aggressive_opt_strategies.taskBreakerBypass` and `inner_options.simt_op_support`.
    None if they are not known, as in a sketch or a session of format 1."""
    marks: tuple[Mark, ...] | None = None
    """The marks found in the graph's JSON. None for a sketch or a session of format 1."""
    attached: Attached = Attached()
    """Profiles and fault reports. They are no part of what was compiled."""

    def __post_init__(self) -> None:
        limits.require_within(limits.NODES, len(self.nodes), msg("nodes"), tr("the model"))

    @cached_property
    def graph(self) -> Graph:
        """The nodes, linked and validated."""
        return build_graph(self.nodes, len(self.stream_ids))

    @cached_property
    def revision(self) -> Revision:
        """What the files say about the compiler that wrote them."""
        record, rules = self.record, self.options.rules
        unknown = record.split.unknown_passes if record.split else []
        if self.marks is None:
            is_between = any(name != rules for name in record.log_rules)
            return Revision(rules, is_between=is_between, unknown_passes=unknown)
        return detect((*self.marks, *record.marks), unknown)

    @property
    def runtime_id(self) -> str:
        """The graph's id in profiles and in the runtime's messages. Empty if it is not known."""
        first = self.model_id.removeprefix("model_").partition("_")[0]
        return first if first.isdigit() else ""

    @property
    def is_sketch(self) -> bool:
        return self.marks is None and all(each is None for each in self.stream_ids)

    @cached_property
    def editable_nodes(self) -> Sequence[Node]:
        """The graph's nodes, with the task groups that only the log of reasons shows.

        They matter once an edit removes the other cause that hid them.
        """
        logged = {each.node for each in self.record.kernel_reasons or () if each.is_task_group}
        return [
            replace(node, dynamic=True) if node.id in logged and node.lacks_a_build else node
            for node in self.graph.nodes
        ]

    @cached_property
    def hidden_by_regions(self) -> frozenset[int]:
        """The ids of the kernels that a region rules out. They may be in task groups."""
        nodes = self.graph.nodes
        ruled_out = [] if self.is_sketch else ruled_out_kernels(nodes)
        return frozenset(nodes[index].id for index in ruled_out if not nodes[index].dynamic)

    @cached_property
    def hidden_by_builds(self) -> frozenset[int]:
        """The same for those that lack a build, unless the log of reasons tells."""
        if self.is_sketch or self.record.kernel_reasons is not None:
            return frozenset()
        return frozenset(node.id for node in self.nodes if node.lacks_a_build and not node.dynamic)

    @property
    def all_assumptions(self) -> tuple[Assumption, ...]:
        """`assumptions`, and `OTHER_RULES` if the revision is unknown."""
        return self.assumptions if self.revision.is_known else ("OTHER_RULES", *self.assumptions)

    @cached_property
    def settled(self) -> dict[Cores, "Dump"]:
        """The cache of `second_try.settle_rules`."""
        return {}

    def __hash__(self) -> int:
        return hash((self.model_id, self.options, self.nodes))

    def __repr__(self) -> str:
        return f"<Dump of model {self.model_id}: {len(self.nodes)} nodes>"

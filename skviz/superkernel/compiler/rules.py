"""The rule sets: one for each compiler revision that skviz replays."""

from dataclasses import replace

from skviz.errors import InputError
from skviz.superkernel.compiler.passes.common_shape import COMMON_SHAPE
from skviz.superkernel.compiler.passes.core_groups import CORE_GROUPS
from skviz.superkernel.compiler.passes.deadlock import deadlock_pass
from skviz.superkernel.compiler.passes.lock_detector import LockDetector
from skviz.superkernel.compiler.passes.per_op import PER_OP, PER_OP_WITH_SHAPES
from skviz.superkernel.compiler.passes.shape_detector import ShapeDetector
from skviz.superkernel.compiler.passes.sibling_detector import SiblingDetector
from skviz.superkernel.compiler.state import RuleSet
from skviz.superkernel.model.nodes import NodeType
from skviz.superkernel.model.reasons import PostStatus, Status
from skviz.superkernel.model.revision import AUGUST, JULY, SEPTEMBER
from skviz.text import tr

JULY_2026 = RuleSet(
    name=JULY,
    simt_fuses=False,
    regions_must_balance=False,
    reuses_names=False,
    tests_flags_first=False,
    is_work=lambda node: node.is_real_kernel,
    restores_breaks=False,
    schedule_mode=CORE_GROUPS,
    deadlock=deadlock_pass(LockDetector),
    per_op=PER_OP,
    has_launch_shapes=False,
    failures={"deadlock": Status.UNRESOLVED_DEADLOCK},
    status_without_roles=PostStatus.NO_TARGET_NODE,
)

AUGUST_2026 = RuleSet(
    name=AUGUST,
    simt_fuses=True,
    regions_must_balance=True,
    reuses_names=True,
    tests_flags_first=True,
    is_work=lambda node: node.is_real_kernel or node.type is NodeType.DEFAULT,
    restores_breaks=True,
    schedule_mode=COMMON_SHAPE,
    deadlock=deadlock_pass(ShapeDetector),
    per_op=PER_OP_WITH_SHAPES,
    has_launch_shapes=True,
    failures={"sche_mode": Status.ENDLESS_SPLIT, "event_only": Status.NO_LAUNCH_SHAPE},
    status_without_roles=PostStatus.RESOURCE_INSUFFICIENT,
)

SEPTEMBER_2026 = replace(AUGUST_2026, name=SEPTEMBER, deadlock=deadlock_pass(SiblingDetector))

RULE_SETS = {rules.name: rules for rules in (JULY_2026, AUGUST_2026, SEPTEMBER_2026)}


def rules_named(name: str) -> RuleSet:
    if name not in RULE_SETS:
        raise InputError(
            tr("there is no rule set {0}; there are {1}", repr(name), ", ".join(RULE_SETS))
        )
    return RULE_SETS[name]

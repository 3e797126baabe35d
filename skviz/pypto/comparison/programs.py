"""Two programs side by side. The verdict is about the kernels, and the leaves follow."""

from skviz.common.engine import Comparison
from skviz.common.options import Settings
from skviz.pypto.comparison.kernels import compare_kernels
from skviz.pypto.comparison.leaves import compare_leaves
from skviz.pypto.model.program import Program
from skviz.pypto.reports.wording import what_ifs
from skviz.text import tr


def compare(a: Program, settings_a: Settings, b: Program, settings_b: Settings) -> Comparison:
    kernels = compare_kernels(a, b)
    summary, listings, skipped = list(kernels.summary), kernels.listings, []
    changes = [
        tr("{0} is a what-if: {1}.", side, ", ".join(changed))
        for side, settings in (("A", settings_a), ("B", settings_b))
        if (changed := what_ifs(settings, settings.get("order")))
    ]
    data = kernels.data
    is_worse = kernels.data["faster"] == "a" if kernels.is_decided else None
    if changes and a == b:
        # The recorded times are those of neither setting, or of only one.
        summary, listings, is_worse = [], [], None
        data = {**data, "a": None, "b": None, "unit": None}
    if changes and (a.run or b.run):
        changes.append(tr("A what-if changes the leaves' estimates, not the recorded times."))
    summary += changes

    if (a.run and not a.functions) or (b.run and not b.functions):
        skipped = [tr("The leaves are not compared, which needs program.json on both sides.")]
        leaves = Comparison(a.functions != b.functions, {"leaves": []}, skipped)
    else:
        leaves = compare_leaves(a, settings_a, b, settings_b)
    summary += leaves.summary or [tr("No difference in the leaves' cycles, calls or memory.")]
    if not kernels.is_decided and (a.run or b.run or a.run_fault or b.run_fault):
        skipped = [*kernels.summary[:1], *skipped]
    differs = kernels.differs or leaves.differs
    report = {"differs": differs, "kernel": data, **leaves.data}
    return Comparison(
        differs, report, summary, [*listings, *leaves.listings], skipped=skipped, is_worse=is_worse
    )

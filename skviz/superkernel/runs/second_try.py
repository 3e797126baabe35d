"""Settling a dump's rule set by replaying it, where its files leave two open."""

from msgspec.structs import replace

from skviz.errors import SkvizError
from skviz.superkernel.compiler.run import Run, compile_graph
from skviz.superkernel.model.compiler_options import CompilerOptions
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.verification.verdict import Verdict, verify_run


def settle_rules(dump: Dump, options: CompilerOptions, first: Run | None = None) -> Dump:
    """The dump with the rules that match its record, or marked `RULES_GUESSED`.

    `options` are the recorded ones, with core counts. `first` is their replay, if it is at hand.
    """
    device = options.device
    if dump.revision.second_try is None or device is None:
        return dump
    if device not in dump.settled:
        try:
            settled = _try_both(dump, first or compile_graph(dump.graph, options))
        except SkvizError:
            settled = dump  # Both rule sets refuse the same models.
        dump.settled[device] = settled.settled[device] = settled
    return dump.settled[device]


def _try_both(dump: Dump, first: Run) -> Dump:
    revision, verdict = dump.revision, verify_run(first, dump).verdict
    assert revision.second_try is not None
    if verdict is Verdict.MATCH or (verdict is Verdict.NO_RECORD and not revision.is_guess):
        return dump
    second = compile_graph(dump.graph, replace(first.options, rules=revision.second_try))
    if verify_run(second, dump).verdict is Verdict.MATCH:
        return replace(dump, options=replace(dump.options, rules=revision.second_try))
    if revision.is_guess and _scopes(first) != _scopes(second):
        return replace(dump, assumptions=(*dump.assumptions, "RULES_GUESSED"))
    return dump


def _scopes(run: Run) -> list[tuple[int, ...]]:
    return [scope.nodes for scope in run.scopes]

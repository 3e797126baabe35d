"""The causes and findings of one run."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from skviz.common.html_form import HasHtmlForm
from skviz.superkernel.causes.cause import Cause, Kind
from skviz.superkernel.causes.cuts import cause_of_cut
from skviz.superkernel.causes.ends import cause_of_failure, causes_of_end
from skviz.superkernel.causes.fates import Fates, compilation_failure, never_reached, round_cap
from skviz.superkernel.causes.findings import Finding, Place, group
from skviz.superkernel.causes.hazards import hazards_of
from skviz.superkernel.causes.obstacles import Obstacles
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.sentences import words_for
from skviz.text.phrases import Text

_NOT_KERNELS = (
    *(Kind.RESET_TYPE_NODE, Kind.DEFAULT_TASK, Kind.DEFAULT_NODE),
    *(Kind.VALUE_TASK, Kind.EXTERNAL_DEPEND, Kind.ISOLATED_EVENT, Kind.NOT_IN_SCOPE),
)


class Explanation(HasHtmlForm):
    """Each part is worked out when it is first asked for.

    >>> from skviz.samples import sample_path
    >>> from skviz.superkernel import load, replay
    >>> why = Explanation(replay(load(sample_path("small"))))
    >>> why.text(why.causes[2][0].title)
    'MoeGatingTopK has no SuperKernel entry point'
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self._words = words_for(run.graph)
        self._obstacles = Obstacles(run)
        self._fates = Fates(run, self._obstacles)

    def text(self, phrase: Text) -> str:
        return self._words.text(phrase)

    def fate(self, node: int) -> Cause:
        """What became of a node, and why."""
        return self._fates.of(node)

    @cached_property
    def failure(self) -> Cause | None:
        """Why the compilation fails."""
        return compilation_failure(self.run)

    @cached_property
    def causes(self) -> Sequence[Sequence[Cause]]:
        """For each final scope: why it ended, and then why it was not fused, if it was not."""
        return [self._causes_of(scope, all_streams=True) for scope in self.run.scopes]

    @cached_property
    def main_causes(self) -> Sequence[Sequence[Cause]]:
        """The same, and quicker, without the streams whose stop was no loss."""
        return [self._causes_of(scope, all_streams=False) for scope in self.run.scopes]

    def _causes_of(self, scope: Scope, all_streams: bool) -> list[Cause]:
        causes = causes_of_end(self.run, self._obstacles, scope, all_streams=all_streams)
        failure = cause_of_failure(self.run, scope)
        return [*causes, failure] if failure else causes

    @cached_property
    def unfused(self) -> dict[int, Cause]:
        """Each real kernel that is in no super kernel."""
        run = self.run
        fused = [scope.is_fused and run.compiles for scope in run.scopes]
        return {
            kernel: self.fate(kernel)
            for kernel in run.graph.real_kernels(range(len(run.graph.nodes)))
            if kernel not in run.scope_of or not fused[run.scope_of[kernel]]
        }

    @cached_property
    def findings(self) -> Sequence[Finding]:
        return group([*self.obstructions(), *map(Place, hazards_of(self.run))])

    def obstructions(self) -> Iterator[Place]:
        """The places of all findings but the hazards, which take further replays."""
        run = self.run
        for whole_run in (self.failure, round_cap(run), never_reached(run)):
            if whole_run:
                yield Place(whole_run)
        is_real = run.graph.is_real.__getitem__
        with_kernels = [any(map(is_real, scope.nodes)) for scope in run.scopes]
        last = max((place for place, has in enumerate(with_kernels) if has), default=None)
        for place, causes in enumerate(self.main_causes):
            for cause in causes:
                costs = with_kernels[place] and cause.is_decisive
                # After the last kernel, an unfusible task separates no kernels.
                if place == last and cause.kind in _NOT_KERNELS:
                    costs = False
                if costs or cause.kind is Kind.NO_KERNEL:
                    yield Place(cause, place)
        yield from map(Place, self.unfused.values())
        for cut in run.rounds[-1].cuts if run.scopes else ():
            if cut.at == cut.scope.lo and (cause := cause_of_cut(run, cut)).kind is Kind.FIRST_WAIT:
                yield Place(cause)

"""What the trace of a SuperKernel replay holds. Nodes are indices into `Graph.nodes`.

There is a phase for each pass of each round, named as in `skviz split --json`, and then
`postprocess`. The last step is in a phase of its own, `result`.

| Action  | Rule                   | Node          | Facts                                        |
|---------|------------------------|---------------|----------------------------------------------|
| BEGIN   | `PASS`                 |               | the number of scopes that the pass is given  |
| SKIP    | `SKIP`                 | the first     | the list of nodes skipped                    |
| BEGIN   | `LEADER`               | the leader    | `Leading`                                    |
| PICK    | a `heap.PickRule`      | the winner    | `Pick`                                       |
| CUT     | `SCOPE_END`            | the trigger   | the `Scope`; see its `stops`                 |
| VERDICT | `STALL`                | the leader    | the `Cursor`s of the unfinished streams      |
| VERDICT | `CYCLE`                | a held wait   | the same                                     |
| VERDICT | an `Admission`         | the wait      | `Judgement`                                  |
| VERDICT | `REFUSED`              | wait, kernel  | `Judgement`                                  |
| CUT     | a `BreakReason`        | the trigger   | `Pieces`; see `cut.evidence`                 |
| VERDICT | `DEFAULT_NODE`         | the first     | `RunVerdict`: its default nodes are unfusible |
| VERDICT | `RUN_LEAVES`           | the first     | `RunVerdict`: the run leaves its scope       |
| VERDICT | `ISOLATED_EVENT`       | the first     | `RunVerdict`: its nodes are unfusible        |
| VERDICT | `ROUND_ABANDONED`      |               | the round's number                           |
| VERDICT | `ROUND_CAP`            |               | the round's number                           |
| PICK    | `PER_OP`               | the kernel    | its `Scope`                                  |
| VERDICT | a `Status`, upper case | the culprit   | the `Scope` that fails the split             |
| VERDICT | a `PostStatus`         | main or first | the `Scope`; see its `post`                  |
| RESULT  | `RESULT`               |               | the `Status`                                 |

The picks of a scope directly follow its `LEADER` step, so node `i` of an initial scope is picked
at `birth_step + 1 + i`. At a pick, the streams still stand as the heap saw them: the `READY` ones
are its candidates. What follows from the pick is in `Pick.examined`, and in the next step's state.

| Track       | Key            | Value                                                          |
|-------------|----------------|----------------------------------------------------------------|
| `streams`   | stream         | `Cursor`, during an initial split                              |
| `consumed`  | node           | `PICKED` or `SKIPPED`, in this round                           |
| `unfusible` | node           | `Standing`, while it is unfusible                              |
| `scopes`    | `Scope.serial` | `Scope`, from its birth until it is cut or its round abandoned |
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from skviz.superkernel.model.evidence import Cursor, HeapClass
from skviz.superkernel.model.scopes import Cut, Scope

STREAMS, CONSUMED, UNFUSIBLE, SCOPES = "streams", "consumed", "unfusible", "scopes"
PICKED, SKIPPED = "picked", "skipped"


class Leading(NamedTuple):
    scope: Scope
    examined: list[Cursor]


class Pick(Struct, frozen=True, gc=False):
    candidates: int
    """With 1, there was no choice."""
    last_kernel: int | None
    preferred: HeapClass | None
    """What the custom heap remembered and wanted. Both are None under the id heap."""
    examined: list[Cursor]
    """The streams that the pick released, then its own."""
    keys: Sequence[tuple[int, str]] = ()
    """Under a heap of the user's: the best candidates, each with its key."""


class Pieces(NamedTuple):
    cut: Cut
    left: Scope | None
    right: Scope | None


class RunVerdict(NamedTuple):
    scope: Scope
    run: list[int]
    step: int

"""The heap and the streams during an initial split."""

from collections.abc import Sequence
from functools import cache, partial

from msgspec.structs import replace

from skviz.common.trace import Span
from skviz.superkernel.compiler.heap import CLASS_OF, tier_of
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.compiler_options import Heap
from skviz.superkernel.model.evidence import Cursor, HeapClass, StreamState
from skviz.superkernel.model.graph import Graph
from skviz.text import tr
from skviz.text.phrases import Phrase
from skviz.views.scene import NO_NODE, Board, Criterion, Row

CLASS_NUMBERS = {heap_class: number for number, heap_class in enumerate(HeapClass)}
CUSTOM_CRITERIA = (
    Criterion("lost.LATER_TIER"),
    Criterion("lost.SAME_STREAM_AS_LAST", "different"),
    Criterion("lost.NOT_PREFERRED_CLASS", "same"),
    Criterion("lost.HIGHER_ID"),
)
_CLASS_CODES = {heap_class: f"heap.{heap_class.value}" for heap_class in HeapClass}
_ROW_CODES = {state: f"stream.{state.value}" for state in StreamState}


def boards(run: Run, spans: Sequence[Span]) -> list[Board]:
    """`spans` are those of the streams' track."""
    ready = [span for span in spans if span.value.state is StreamState.READY]
    make = _custom_heap if run.options.heap is Heap.CUSTOM else _id_heap
    heap = (_keyed_heap if run.heap_key else make)(run.graph, ready)
    if run.graph.has_forced_picks:
        heap = _with_forced_picks(run.graph, heap)
    streams = Board(
        tr("Streams"),
        (tr("Stream"), tr("State"), tr("At"), tr("Because")),
        [_stream_row(span) for span in spans],
        hint=tr("Streams have a state during an initial split. Home, or B, goes back to one."),
        layout="lanes",
    )
    return [replace(heap, let_win={"edit": ["pick:{key}"]}), streams]


def wanted(graph: Graph, last_kernel: int | None, preferred: HeapClass | None) -> list[int | None]:
    """What the custom heap's two middle criteria compare with."""
    stream = None if last_kernel is None else graph.nodes[last_kernel].stream
    return [stream, None if preferred is None else CLASS_NUMBERS[preferred]]


def _id_heap(graph: Graph, ready: Sequence[Span]) -> Board:
    rows = []
    for start, stop, stream, cursor in ready:
        phrase = ("heap.id", cursor.node, stream)
        rows.append(Row(start, stop, cursor.node, phrase, (cursor.node,), "candidate"))
    criteria = [Criterion("lost.HIGHER_ID.only")]
    return Board(tr("Heap"), (tr("Candidate"), tr("Stream")), rows, criteria, tr("lowest id first"))


def _keyed_heap(graph: Graph, ready: Sequence[Span]) -> Board:
    """The user's keys change with each pick, so the candidates stand as they will be picked."""
    board = _id_heap(graph, ready)
    rows = [replace(row, order=(row.stop,)) for row in board.rows]
    return replace(
        board, rows=rows, criteria=[Criterion("lost.LARGER_KEY")], hint=tr("as they are picked")
    )


def _with_forced_picks(graph: Graph, board: Board) -> Board:
    """With one more criterion, which comes before all others."""
    is_compared = board.layout == "comparison"
    rows = []
    for row in board.rows:
        rank, (code, *cells) = graph.nodes[row.node].pick_rank, row.phrase
        phrase = (
            (f"{code}.forced", *cells, ("heap.yes",) if rank else "–")
            if is_compared
            else row.phrase
        )
        rows.append(replace(row, phrase=phrase, order=(-rank, *row.order)))
    columns = (tr("Forced"), *board.columns) if is_compared else board.columns
    return replace(
        board, columns=columns, rows=rows, criteria=[Criterion("lost.FORCED"), *board.criteria]
    )


def _custom_heap(graph: Graph, ready: Sequence[Span]) -> Board:
    entry_of = cache(partial(_custom_entry, graph))
    rows = []
    for start, stop, _, cursor in ready:
        phrase, order = entry_of(cursor.node)
        rows.append(Row(start, stop, cursor.node, phrase, order, "candidate"))
    columns = (tr("Tier"), tr("Other stream"), tr("Wanted class"), tr("Lowest id"))
    return Board(tr("Heap"), columns, rows, CUSTOM_CRITERIA, tr("best first"), "comparison")


def _custom_entry(graph: Graph, index: int) -> tuple[Phrase, tuple[int | None, ...]]:
    """A candidate's cells and its order, which are the same in every round."""
    node, tier = graph.nodes[index], tier_of(graph, index)
    if not graph.is_real[index]:
        return (f"heap.tier{tier}", node.stream, node.id), (tier, None, None, index)
    heap_class = CLASS_OF[node.kernel_type]
    order = (tier, node.stream, CLASS_NUMBERS[heap_class], index)
    return (_CLASS_CODES[heap_class], node.stream, node.id), order


def _stream_row(span: Span) -> Row:
    cursor: Cursor = span.value
    phrase = (_ROW_CODES[cursor.state], cursor.stream, cursor.node, cursor.awaits)
    node = NO_NODE if cursor.node is None else cursor.node
    if cursor.awaits is None:
        return Row(span.start, span.stop, node, phrase, (cursor.stream,))
    return Row(span.start, span.stop, node, phrase, (cursor.stream,), "waiting")

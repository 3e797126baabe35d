"""Small graphs for tests.

`op("b", "a", "c:1", "^d")` reads output 0 of a and output 1 of c, after a control edge from d.
An empty input is an unconnected slot.
"""

from hypothesis import strategies as st

from skviz import ge
from skviz.ge.model.dump import Dump, GraphDump, Op, Tensor
from skviz.ge.model.graph import build_graph


def op(name, *inputs, kind="Op", size=1, sizes=None, **fields):
    entries = tuple(map(_entry, inputs))
    slots = sum(not entry.endswith(":-1") for entry in entries)
    outputs = tuple(Tensor("INT8", (each,)) for each in sizes or [size])
    return Op(name, kind, entries, fields.pop("input_slots", slots), outputs, **fields)


def _entry(text):
    if text.startswith("^"):
        return f"{text[1:]}:-1"
    return text if ":" in text or not text else f"{text}:0"


def kb(count):
    """The size of a tensor whose block is `count` times 1,024 bytes."""
    return count * 1024 - 32


def graph(*ops):
    return build_graph(GraphDump("main", ops))


def dump(*ops, recorded=None, **subgraphs):
    others = (GraphDump(name, tuple(body)) for name, body in subgraphs.items())
    return Dump("ge_proto", (GraphDump("main", ops), *others), recorded)


def order(subject, mode, **switches):
    """The final order as text, or None if the sort fails."""
    nodes = ge.sort(subject, mode, **switches).order
    return None if nodes is None else " ".join(subject.names(nodes))


TWO_BRANCHES = (
    op("x", kind="Data", size=kb(16)),
    op("w", kind="Variable", size=kb(64)),
    op("cast", "w", size=kb(128)),
    op("b", "x", size=kb(32)),
    op("a", "x", size=kb(256)),
    op("c", "a", size=kb(4)),
    op("mul", "b", "cast", size=kb(16)),
    op("add", "c", "mul", size=kb(16)),
    op("out", "add", kind="NetOutput", size=0),
)
CYCLE = (op("x", kind="Data"), op("a", "x", "b"), op("b", "a"), op("out", "b"))
LOOP = (
    op("x", kind="Data"),
    op("merge", "x", "next"),
    op("body", "merge"),
    op("next", "body", kind="NextIteration"),
    op("exit", "merge"),
)


@st.composite
def op_lists(draw, *, cycles):
    names = [f"n{index}" for index in range(draw(st.integers(1, 10)))]
    kinds = ["Op", "Op", "Data", "Const", "NetOutput", *(["NextIteration"] if cycles else [])]
    ops = []
    for index, name in enumerate(names):
        sources = names if cycles else names[:index]
        entries = [form.format(each) for each in sources for form in ("{}", "{}:1", "^{}")]
        inputs = draw(st.lists(st.sampled_from([*entries, ""]), max_size=3))
        sizes = draw(st.lists(st.integers(-1, 9), min_size=2, max_size=2))
        ops.append(op(name, *inputs, kind=draw(st.sampled_from(kinds)), sizes=sizes))
    return draw(st.permutations(ops))

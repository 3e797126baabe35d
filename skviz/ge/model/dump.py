"""What skviz keeps of a GE dump, whichever format it came in. Sessions store it as it is."""

from typing import Literal

from msgspec import Struct

Format = Literal["ge_proto", "ge_onnx", "onnx"]


class Tensor(Struct, frozen=True, array_like=True):
    """One output of an operator. GE may record a layout by number instead of by name."""

    dtype: str
    shape: tuple[int, ...]
    layout: str | int = "ND"


class Op(Struct, frozen=True, omit_defaults=True):
    """An operator.

    Each of `inputs` is `producer:slot`, `producer:-1` for a control edge, or has no colon
    for an unconnected slot. `ranks` gives each one's place among its producer's consumers.
    `outputs` is None where the dump holds no tensor descriptions.
    """

    name: str
    type: str
    inputs: tuple[str, ...] = ()
    input_slots: int = 0
    outputs: tuple[Tensor, ...] | None = None
    ranks: tuple[int, ...] = ()
    subgraphs: tuple[str, ...] = ()
    id: int | None = None
    stream: int | None = None


class GraphDump(Struct, frozen=True, omit_defaults=True):
    """A graph's operators in file order, and the tensors that it declares as its own ports."""

    name: str
    ops: tuple[Op, ...] = ()
    ports: tuple[str, ...] = ()


class Recorded(Struct, frozen=True, omit_defaults=True):
    """The options in force that bear on sorting. None means unset.

    Other options are left out on purpose: they hold paths and user names.
    """

    sorting_mode: int | None = None
    memory_priority: bool = False
    training: bool | None = None


class Dump(Struct, frozen=True, omit_defaults=True):
    """The graphs of one file, the root first."""

    format: Format
    graphs: tuple[GraphDump, ...]
    recorded: Recorded | None = None

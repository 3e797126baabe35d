"""What skviz keeps of a GE dump, whichever format it came in. Sessions store it as it is."""

from typing import Literal

from msgspec import Struct

Format = Literal["ge_proto", "ge_onnx", "onnx", "om", "air", "torchair"]


class Tensor(Struct, frozen=True, array_like=True):
    """One output of an operator. GE may record a layout by number instead of by name."""

    dtype: str
    shape: tuple[int, ...]
    layout: str | int = "ND"


class Slot(Struct, frozen=True, omit_defaults=True):
    """What GE says about the memory of one output or workspace."""

    offset: int | None = None
    reserved: int = 0
    """Bytes, or 0 if it does not say."""
    alias_of: int | None = None
    """The input whose memory it shares."""
    may_overwrite: int | None = None
    """An input whose memory it takes over, if nothing else needs that any more."""
    is_elsewhere: bool = False
    """On chip, in a variable, or in the second arena."""


class Storage(Struct, frozen=True, omit_defaults=True):
    """What GE says about an operator's memory."""

    outputs: tuple[Slot, ...] = ()
    """One for each output, or none."""
    workspaces: tuple[Slot, ...] = ()
    joins_inputs: bool = False
    """A concatenation without copying: its inputs are written straight into its output."""
    forbids_reuse: bool = False
    batch: str = ""
    """Branches with different labels never run together."""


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
    storage: Storage | None = None

    def slot(self, number: int) -> Slot:
        recorded = self.storage.outputs if self.storage else ()
        return recorded[number] if number < len(recorded) else _UNRECORDED


_UNRECORDED = Slot()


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
    is_o1: bool = False
    """The optimisation level is O1, which makes stable-rdfs the default."""


class OnnxModel(Struct, frozen=True, omit_defaults=True):
    """An ONNX model without its weights, from which graphs are made for any input shapes."""

    content: bytes
    external: tuple[tuple[str, bytes], ...] = ()
    """The small tensors that were read from other files, by name."""
    missing_files: tuple[str, ...] = ()
    """The files that could not be read, and may hold a shape."""


class Dump(Struct, frozen=True, omit_defaults=True):
    """The graphs of one file, the root first. An ONNX model has `onnx` in their place."""

    format: Format
    graphs: tuple[GraphDump, ...]
    recorded: Recorded | None = None
    arena_bytes: int | None = None
    """The total that only an `.om` records."""
    onnx: OnnxModel | None = None

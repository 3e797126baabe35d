"""Tell GE's file formats apart. protobuf and onnx are imported only once a file is read."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from skviz.errors import InputError
from skviz.ge.model.dump import Dump
from skviz.inputs.files import File
from skviz.text import tr

FILE_PATTERN = r"\.(txt|pbtxt|textproto|prototxt|onnx|om|air)(\.gz)?$"

_NAMED_BY_GE = re.compile(r"ge_(proto|onnx)_.*\.(txt|pbtxt)$")
_READABLE = "ge_readable_"
_BINARY = re.compile(rb"\x08[\x01-\x3f][\x12\x1a\x22\x28\x32\x3a]")
"""How a serialised ONNX model starts: its IR version, and the tag of another of its fields."""
_FIRST_FIELD = re.compile(rb"(?:\s|#[^\n]*\n)*[a-z_]+\s*[:{<]")
_GRAPH_FIELD = re.compile(rb"(?<![\w\"])graph\s*(?::\s*(?:\[\s*)?)?[{<]")
_BARE_OP = re.compile(rb"^op \{\s+name: ", re.MULTILINE)
_TENSORFLOW_NODE = re.compile(rb"\s*node \{\s+name: .*\s+op: ")
_OM_MAGIC = b"IMOD"
_IR_VERSION = re.compile(r"\n[ \t]*ir_version\b")
_GE_OP_TYPE = re.compile(r"""op_type\s*:\s*["']ge:""")


def looks_like_dump(file: File, *, named: bool) -> bool:
    """Judge by the name, or else by the first bytes, since dumps get renamed.

    A file that the user `named` may have any suffix; in a folder, only likely ones are opened.
    """
    if file.name.endswith((".onnx", ".om", ".air")) or _NAMED_BY_GE.match(file.name):
        return True
    if named and file.name.startswith(_READABLE):
        return True  # so that reading it can say which file to open instead
    if not named and not re.search(FILE_PATTERN, file.name):
        return False
    head = file.glimpse()
    if head.startswith(_OM_MAGIC) or _BINARY.match(head) or (named and _is_torchair_pbtxt(head)):
        return True
    return bool(_FIRST_FIELD.match(head) and (_GRAPH_FIELD.search(head) or _BARE_OP.search(head)))


def _is_torchair_pbtxt(head: bytes) -> bool:
    return bool(_TENSORFLOW_NODE.match(head)) and b'key: "[o]' in head


def read_dump(file: File, neighbours: Mapping[PurePosixPath, File]) -> Dump:
    """Read any of GE's formats, or an ONNX model, whose external data is among `neighbours`."""
    if file.name.startswith(_READABLE):
        raise InputError(
            tr("{0}: skviz does not read ge_readable dumps; open the ge_proto one", file)
        )
    head = file.head()
    if _is_torchair_pbtxt(head):
        raise InputError(
            tr("{0}: skviz does not read TorchAir's .pbtxt; open its dynamo_*.txt dump", file)
        )
    is_om = head.startswith(_OM_MAGIC) or file.name.endswith(".om")
    if is_om or file.name.endswith(".air"):
        from skviz.ge.readers import ge_binary

        return ge_binary.read_om(file) if is_om else ge_binary.read_air(file)
    if file.name.endswith(".onnx") or _BINARY.match(head):
        from skviz.ge.readers import plain_onnx

        return plain_onnx.read_binary(file, neighbours)

    text = file.text().replace("\r\n", "\n")
    if not _IR_VERSION.search("\n" + text):
        from skviz.ge.readers import ge_proto

        is_bare = bool(_BARE_OP.search(head)) and not _GRAPH_FIELD.search(head)
        return ge_proto.read(file, text, is_bare=is_bare)
    if _GE_OP_TYPE.search(text):
        from skviz.ge.readers import ge_onnx

        return ge_onnx.read(file, text)

    from skviz.ge.readers import plain_onnx

    return plain_onnx.read_text(file, text, neighbours)

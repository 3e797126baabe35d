"""Tell GE's file formats apart. protobuf and onnx are imported only once a file is read."""

import re

from skviz.errors import InputError
from skviz.ge.model.dump import Dump
from skviz.inputs.files import File
from skviz.text import tr

FILE_PATTERN = r"\.(txt|pbtxt|textproto|prototxt|onnx)(\.gz)?$"

_NAMED_BY_GE = re.compile(r"ge_(proto|onnx)_.*\.(txt|pbtxt)$")
_READABLE = "ge_readable_"
_BINARY = re.compile(rb"\x08[\x01-\x3f][\x12\x1a\x22\x28\x32\x3a]")
"""How a serialised ONNX model starts: its IR version, and the tag of another of its fields."""
_FIRST_FIELD = re.compile(rb"(?:\s|#[^\n]*\n)*[a-z_]+\s*[:{<]")
_GRAPH_FIELD = re.compile(rb"(?<![\w\"])graph\s*(?::\s*(?:\[\s*)?)?[{<]")
_IR_VERSION = re.compile(r"\n[ \t]*ir_version\b")
_GE_OP_TYPE = re.compile(r"""op_type\s*:\s*["']ge:""")


def looks_like_dump(file: File, *, named: bool) -> bool:
    """Judge by the name, or else by the first bytes, since dumps get renamed.

    A file that the user `named` may have any suffix; in a folder, only likely ones are opened.
    """
    if file.name.endswith(".onnx") or _NAMED_BY_GE.match(file.name):
        return True
    if named and file.name.startswith(_READABLE):
        return True  # so that reading it can say which file to open instead
    if not named and not re.search(FILE_PATTERN, file.name):
        return False
    head = file.glimpse()
    return bool(_BINARY.match(head) or (_FIRST_FIELD.match(head) and _GRAPH_FIELD.search(head)))


def read_dump(file: File) -> Dump:
    """Read a `ge_proto` file, a `ge_onnx` file, or an ONNX model in binary or text."""
    if file.name.startswith(_READABLE):
        raise InputError(
            tr("{0}: skviz does not read ge_readable dumps; open the ge_proto one", file)
        )
    if file.name.endswith(".onnx") or _BINARY.match(file.head()):
        from skviz.ge.readers import plain_onnx

        return plain_onnx.read_binary(file)

    text = file.text().replace("\r\n", "\n")
    if not _IR_VERSION.search("\n" + text):
        from skviz.ge.readers import ge_proto

        return ge_proto.read(file, text)
    if _GE_OP_TYPE.search(text):
        from skviz.ge.readers import ge_onnx

        return ge_onnx.read(file, text)

    from skviz.ge.readers import plain_onnx

    return plain_onnx.read_text(file, text)

"""A made-up `ge_proto` dump of 15,000 nodes and about 29 MB, laid out as GE prints it."""

import random
from pathlib import Path
from textwrap import indent

NODES = 15_000

ATTRIBUTE = """\
attr {{
  key: "{key}"
  value {{
    list {{
      s: "{value}"
      val_type: VT_LIST_STRING
    }}
  }}
}}
"""
TENSOR = """\
{field} {{
  dtype: DT_FLOAT16
  shape {{
    dim: 1
    dim: {channels}
    dim: 28
    dim: 28
  }}
  layout: "NCHW"
{attributes}\
  has_out_attr: true
  device_type: "NPU"
}}
"""


def write(path: Path, nodes: int = NODES) -> None:
    """Residual blocks of one to three branches, whose weights are cast before use."""
    chance = random.Random(0)
    ops = [_op("input", "Data", [], 64)]
    trunk = "input"
    while len(ops) < nodes - 1:
        block, ends = f"block{len(ops)}", [trunk]
        for branch in range(chance.randint(1, 3)):
            name, channels = f"{block}/branch{branch}", chance.choice((64, 128, 256, 512))
            ops += [
                _op(f"{name}/weight", "Const", [], channels),
                _op(f"{name}/bias", "Const", [], 1),
                _op(f"{name}/cast", "Cast", [f"{name}/weight"], channels),
                _op(f"{name}/conv", "Conv2D", [trunk, f"{name}/cast", f"{name}/bias"], channels),
                _op(f"{name}/relu", "Relu", [f"{name}/conv"], channels),
            ]
            ends.append(f"{name}/relu")
        trunk = f"{block}/sum"
        ops.append(_op(trunk, "AddN", ends, 64))
    ops.append(_op("output", "NetOutput", [trunk], 64))
    # With the constants first, those of the last layer at the top, the sorts differ widely.
    constants = [op for op in reversed(ops) if 'type: "Const"' in op]
    ops = constants + [op for op in ops if 'type: "Const"' not in op]
    path.write_text(f'graph {{\n  name: "generated"\n{indent("".join(ops), "  ")}}}\n')


def _op(name: str, kind: str, inputs: list[str], channels: int) -> str:
    lines = [f'name: "{name}"\n', f'type: "{kind}"\n', *(f'input: "{each}:0"\n' for each in inputs)]
    lines += [_attributes(3, name), "has_out_attr: true\n"]
    attributes = indent(_attributes(2, "NCHW"), "  ")
    for field in (*["input_desc"] * len(inputs), "output_desc"):
        lines.append(TENSOR.format(field=field, channels=channels, attributes=attributes))
    return f"op {{\n{indent(''.join(lines), '  ')}}}\n"


def _attributes(count: int, value: str) -> str:
    """Most of a real dump is attributes that no sort reads."""
    keys = (f"_attribute_that_some_earlier_pass_left_{index}" for index in range(count))
    return "".join(ATTRIBUTE.format(key=key, value=value) for key in keys)

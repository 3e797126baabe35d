"""Write the GE samples in data/ge: made-up networks, laid out as GE prints its dumps."""

from pathlib import Path
from textwrap import indent

FOLDER = Path(__file__).parent.parent / "data" / "ge"
RANKS = "_src_out_peer_index_for_ge_txt_load"


def block(name, *lines):
    return "\n".join([f"{name} {{", *(indent(line, "  ") for line in lines), "}"])


def attribute(key, value):
    return block("attr", f'key: "{key}"', block("value", value))


class Network:
    def __init__(self, name):
        self.name = name
        self.ops = []
        self.edges = 0

    def add(self, name, kind, inputs=(), shape=None, dtype="FLOAT16", after=(), offset=None):
        """Add an operator, which has one output if it has a shape. `after` are control edges."""
        entries = [f"{each}:0" for each in inputs] + [f"{each}:-1" for each in after]
        lines = [f'name: "{name}"', f'type: "{kind}"', *(f'input: "{each}"' for each in entries)]
        if entries:
            ranks = [f"i: {self.edges + place}" for place in range(len(entries))]
            lines.append(attribute(RANKS, block("list", *ranks)))
            self.edges += len(entries)
        lines += [] if offset is None else [f"output_i: {offset}"]
        lines += [block("input_desc") for _ in inputs]
        if shape:
            dims = block("shape", *(f"dim: {dim}" for dim in shape))
            lines.append(block("output_desc", f"dtype: DT_{dtype}", dims, 'layout: "ND"'))
        # Constants head the file, those of the last layer first.
        self.ops.insert(0 if kind == "Const" else len(self.ops), lines)
        return name

    def text(self, sorting_mode):
        option = attribute("ge.topoSortingMode", f's: "{sorting_mode}"')
        options = attribute("GraphOptions", block("func", option))
        ops = (block("op", *lines, f"id: {place}") for place, lines in enumerate(self.ops))
        return block("graph", f'name: "{self.name}"', *ops, options) + "\n"


def convolution(net, name, source, channels, side, kernel):
    """Its weight is stored in FLOAT and cast first, which GE folds away."""
    shape = (channels[1], channels[0], kernel, kernel)
    weight = net.add(f"{name}/weight", "Const", shape=shape, dtype="FLOAT")
    cast = net.add(f"{name}/cast", "Cast", [weight], shape)
    return net.add(f"{name}/conv", "Conv2D", [source, cast], (1, channels[1], side, side))


def branches(net, name, source, width, side):
    """Three branches that each widen the tensor and narrow it again, and a wide one beside them.

    dfs runs that one first, as the last consumer, and so keeps it live throughout the others.
    """
    ends = []
    for branch, (factor, kernel) in {"a": (4, 3), "b": (3, 5), "c": (2, 7)}.items():
        prefix, wide = f"{name}/{branch}", (1, width * factor, side, side)
        spread = net.add(f"{prefix}/tile", "Tile", [source], wide)
        narrow = net.add(f"{prefix}/reduce", "ReduceMax", [spread], (1, width, side, side))
        ends.append(convolution(net, prefix, narrow, (width, width), side, kernel))
    total = net.add(f"{name}/sum", "AddN", ends, (1, width, side, side))
    skip = net.add(f"{name}/skip", "Tile", [source], (1, width * 4, side, side))
    joined = net.add(f"{name}/join", "BatchMatMulV2", [total, skip], (1, width, side, side))
    return net.add(f"{name}/pool", "MaxPool", [joined], (1, width, side // 2, side // 2))


def branchy():
    net = Network("branchy")
    tensor = net.add("image", "Data", shape=(1, 3, 224, 224))
    tensor = convolution(net, "stem", tensor, (3, 192), 56, 7)
    for index, side in enumerate((56, 28, 14), 1):
        tensor = branches(net, f"block{index}", tensor, 192, side)
    tensor = convolution(net, "head", tensor, (192, 1000), 1, 1)
    net.add("output", "NetOutput", [net.add("softmax", "SoftmaxV2", [tensor], (1, 1000))])
    return net.text(sorting_mode=1)


def cycle():
    """A control edge makes the read of a cache wait for the write that depends on it."""
    net = Network("decode_step")
    token, cache = (1, 4096), (1, 2048, 4096)
    net.add("hidden", "Data", shape=token)
    net.add("kv_cache", "Variable", shape=cache)
    net.add("q_weight", "Const", shape=(4096, 4096))
    net.add("norm", "RmsNorm", ["hidden"], token)
    net.add("query", "MatMulV2", ["norm", "q_weight"], token)
    net.add("read_cache", "Identity", ["kv_cache"], cache, after=["write_cache"])
    net.add("attention", "IncreFlashAttention", ["query", "read_cache"], token)
    net.add("residual", "Add", ["attention", "norm"], token)
    net.add("write_cache", "ScatterUpdate", ["kv_cache", "residual"], cache)
    net.add("logits", "Cast", ["residual"], token, dtype="FLOAT")
    net.add("output", "NetOutput", ["logits"], after=["write_cache"])
    return net.text(sorting_mode=1)


def built():
    """A compiled graph with made-up offsets, which leave a gap that no later tensor fits."""
    net = Network("built")
    half, whole = (1, 32, 128, 128), (1, 64, 128, 128)
    small, large = 1_049_088, 2_097_664  # their blocks
    top = 2 * small + 2 * large
    net.add("image", "Data", shape=(1, 3, 256, 256), offset=top)
    net.add("stem", "Conv2D", ["image"], half, offset=0)
    net.add("norm", "BNInfer", ["stem"], half, offset=small)
    net.add("expand", "Conv2D", ["norm"], whole, offset=2 * small)
    net.add("depthwise", "DepthwiseConv2D", ["expand"], whole, offset=2 * small + large)
    net.add("project", "Conv2D", ["depthwise"], half, offset=0)
    net.add("residual", "Add", ["project", "norm"], half, offset=2 * small)
    net.add("pool", "ReduceMean", ["residual"], (1, 32), offset=0)
    net.add("classes", "MatMulV2", ["pool"], (1, 1000), offset=top + 393_728)
    net.add("output", "NetOutput", ["classes"])
    return net.text(sorting_mode=1)


if __name__ == "__main__":
    (FOLDER / "ge_proto_branchy.txt").write_text(branchy())
    (FOLDER / "ge_proto_cycle.txt").write_text(cycle())
    (FOLDER / "ge_proto_built.txt").write_text(built())

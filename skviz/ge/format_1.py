"""A dump as release 0.1.0 read it from the same file. It filed notes under a digest of that."""

from msgspec.structs import replace

from skviz.ge.model.dump import Dump


def as_format_1(dump: Dump) -> Dump:
    """Every later field is left out of the JSON when it has its default."""
    if dump.onnx:
        from skviz.ge.onnx_models.models import graphs_as_declared

        return Dump(dump.format, graphs_as_declared(dump.onnx))
    if dump.format not in ("ge_proto", "ge_onnx"):
        return dump
    graphs = tuple(
        replace(graph, ops=tuple(replace(op, storage=None) for op in graph.ops))
        for graph in dump.graphs
    )
    return Dump(dump.format, graphs, dump.recorded and replace(dump.recorded, is_o1=False))

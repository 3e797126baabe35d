import gzip
import re
import subprocess
import sys
import zipfile
from contextlib import suppress

import msgspec
import pytest
from google.protobuf import text_format
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, helper

from skviz import SkvizError, ge
from skviz.discovery import find_entries, find_entry
from skviz.errors import InputError
from skviz.ge.engine import ENGINE
from skviz.ge.model.dump import Dump, Recorded, Tensor
from skviz.ge.onnx_models.models import graphs_as_declared
from skviz.ge.reports.explain import graph_caveats

GE_PROTO = """\
name: "model"
graph {
  name: "main"
  op {
    name: "\\350\\276\\223\\345\\205\\245 }"
    type: "Data"
    input: ""
    attr {
      key: "note"
      value {
        s: "/home/someone/model"
      }
    }
    has_out_attr: true
    input_desc {
      dtype: DT_FLOAT
    }
    output_desc {
      dtype: DT_FLOAT16
      shape {
        dim: 2
        dim: 3
      }
      layout: "FRACTAL_Z:32"
    }
  }
  op {
    name: "relu"
    type: "Relu"
    input: "输入 }:0"
    attr {
      key: "_src_out_peer_index_for_ge_txt_load"
      value {
        list {
          i: 7
        }
      }
    }
    input_desc {
    }
    output_desc {
      layout: "NC"
      attr {
        key: "format_for_int"
        value {
          i: 258
        }
      }
      attr {
        key: "__tensor_desc_data_type__"
        value {
          i: 16
        }
      }
    }
  }
}
"""


def options(group, **values):
    entries = (f'attr {{ key: "ge.{key}" value {{ s: "{v}" }} }}' for key, v in values.items())
    return f'attr {{ key: "{group}" value {{ func {{ {" ".join(entries)} }} }} }}'


def ge_onnx_text():
    described = {"output_desc_nums": 2, "output_desc_1": '{"dtype": "DT_INT8", "shape": [5]}'}
    described |= {"output_desc_shape:0": [4], "output_desc_dtype:0": "DT_BFLOAT16"}
    described |= {"output_desc_layout:0": "ND", "workspace": [1]}
    body = helper.make_graph([helper.make_node("ge:Data", [], [], "inner")], "body", [], [])
    nodes = [
        helper.make_node("ge:Split", [""], [], "split", **described),
        helper.make_node("ge:NetOutput", ["split:1", "split:-1"], [], "out"),
        helper.make_node("subgraph", [], [], "body", graph=body),
    ]
    return text_format.MessageToString(helper.make_model(helper.make_graph(nodes, "g", [], [])))


def onnx_model():
    def value(name, shape=None, kind=TensorProto.FLOAT):
        return helper.make_tensor_value_info(name, kind, shape)

    def branch(name):
        return helper.make_graph([helper.make_node("Neg", ["y"], [name])], name, [], [value(name)])

    nodes = [
        helper.make_node("Add", ["x", "w"], ["y"], "x"),
        helper.make_node("If", ["c"], ["z"], then_branch=branch("t"), else_branch=branch("e")),
    ]
    inputs = [value("x", [2, 3]), value("c", [], TensorProto.BOOL), value("w", [1])]
    weights = [helper.make_tensor("w", TensorProto.FLOAT, [1], [0.0])]
    return helper.make_model(helper.make_graph(nodes, "g", inputs, [value("z")], weights))


VALID = {
    "ge_proto_1.txt": GE_PROTO.encode(),
    "ge_onnx_1.pbtxt": ge_onnx_text().encode(),
    "model.textproto": text_format.MessageToString(onnx_model()).encode(),
    "model.onnx": onnx_model().SerializeToString(),
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="ge_proto_1.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return find_entry(tmp_path / name, ENGINE).read()

    return write_and_read


def test_ge_proto_gives_nodes_edges_ranks_and_tensors(read):
    data, relu = read(GE_PROTO).graphs[0].ops
    assert (data.name, data.input_slots) == ("输入 }", 1)
    assert data.outputs == (Tensor("FLOAT16", (2, 3), "FRACTAL_Z"),)
    assert (relu.ranks, relu.outputs) == ((7,), (Tensor("COMPLEX64", (), "ND"),))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + GE_PROTO.replace("\n", "\r\n"),
        GE_PROTO.replace("  ", "\t"),
        re.sub(r"(?m)^ +", "", GE_PROTO),
        "# a comment {\n" + GE_PROTO.replace("\n", " "),
        GE_PROTO.replace("dim: 2\n        dim: 3", "dim: [2, 3]"),
        GE_PROTO.replace("has_out_attr: true", 'novelty: "a"\n      "b"\n    newer { x: Y }'),
        GE_PROTO.replace("    }\n    has_out_attr: true\n", "    } has_out_attr: true\n"),
        gzip.compress(GE_PROTO.encode()),
    ],
    ids=["windows", "tabs", "flush", "one-line", "list", "unknown-fields", "joined", "gzip"],
)
def test_a_dump_reads_the_same_however_it_was_saved_or_renamed(read, saved):
    assert read(saved, "图 (copy).TXT") == read(GE_PROTO)


def test_a_data_type_of_a_newer_ge_is_an_unknown_size_and_is_named(read, tmp_path):
    read(GE_PROTO.replace("DT_FLOAT16", "DT_FLOAT3"))
    graph = ge.load(tmp_path).root
    assert graph.sizes[0] == [-1]
    assert ("new_data_types", "FLOAT3") in [each.phrase for each in graph_caveats(graph)]


def test_only_the_sorting_options_are_kept_and_the_narrowest_wins(read):
    groups = [
        options("GraphOptions", topoSortingMode="", graphRunMode=1, cache="/home/someone"),
        options("SessionOptions", topoSortingMode=2),
        options("GlobalOptions", topoSortingMode=0),
    ]
    dump = read(f"graph {{ {' '.join(groups)} }}")
    assert dump.recorded == Recorded(sorting_mode=2, training=True)
    assert b"someone" not in msgspec.json.encode(dump)


def test_an_error_names_its_line_in_the_file_as_it_is(read):
    line = GE_PROTO.split("\n").index("          i: 7") + 1
    with pytest.raises(InputError, match=f"ge_proto_1.txt: damaged near line {line} "):
        read(GE_PROTO.replace("i: 7", "i: seven"))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (GE_PROTO[:400], "ge_proto_1.txt", "cut short"),
        ('name: "model"', "ge_proto_1.txt", "holds no graph"),
        ("graph { " + "a { " * 5000, "ge_proto_1.txt", "nested too deeply"),
        (GE_PROTO.encode("utf-16"), "ge_proto_1.txt", "UTF-16"),
        ('graph("main"):', "ge_readable_1.txt", "open the ge_proto one"),
        (VALID["model.onnx"][:-40], "model.onnx", "cut short"),
        ('ir_version: 8 graph { node { input: "a" } }', "m.pbtxt", "'a' is used but never defined"),
    ],
    ids=["truncated", "no-graph", "nested", "utf-16", "readable", "onnx-truncated", "undefined"],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_ge_onnx_gives_both_kinds_of_description_and_its_subgraphs(read):
    dump = read(VALID["ge_onnx_1.pbtxt"], "renamed.txt")
    split, out = dump.graphs[0].ops
    assert (dump.format, [graph.name for graph in dump.graphs]) == ("ge_onnx", ["g", "body"])
    assert split.outputs == (Tensor("BFLOAT16", (4,), "ND"), Tensor("INT8", (5,), ""))
    assert (out.type, out.input_slots, out.outputs) == ("NetOutput", 1, None)


@pytest.mark.parametrize("name", ["model.onnx", "model.textproto"])
def test_onnx_gets_data_const_and_output_nodes_and_bodies_capture_values(read, name):
    root, body, _ = graphs_as_declared(read(VALID[name], name).onnx)
    assert [op.name for op in root.ops] == ["x", "c", "w", "x#2", "If_1", "Node_Output"]
    assert root.ops[4].inputs == ("c:0", "x#2:0")
    assert (body.name, body.ops[0].name, body.ops[0].type) == ("g/If_1/else_branch", "y", "Data")
    assert body.ops[0].outputs == (Tensor("FLOAT", (2, 3)),)


@pytest.mark.parametrize("name", VALID)
def test_a_dump_survives_being_stored_in_a_session(read, name):
    dump = read(VALID[name], name)
    assert msgspec.json.decode(msgspec.json.encode(dump), type=Dump) == dump


def test_an_archive_of_stages_offers_each_dump_and_nothing_else(tmp_path):
    with zipfile.ZipFile(tmp_path / "stages.zip", "w") as archive:
        for name, content in {**VALID, "notes.txt": "graph: see", "ge_readable_1.txt": "g"}.items():
            archive.writestr(name, content)
    assert {entry.label for entry in find_entries(tmp_path / "stages.zip", ENGINE)} == set(VALID)


def test_finding_dumps_imports_no_heavy_library(tmp_path):
    (tmp_path / "ge_proto_1.txt").write_bytes(VALID["ge_proto_1.txt"])
    script = (
        "import sys; from skviz import discovery; from skviz.ge import engine as ge;"
        "discovery.find_entries(sys.argv[1], ge.ENGINE);"
        "print({'onnx', 'google.protobuf', 'pandas', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]).strip() == b"set()"


@pytest.mark.parametrize("name", VALID)
@given(data=st.data())
def test_a_mutated_file_is_sorted_or_refused(tmp_path_factory, name, data):
    content = VALID[name]
    start = data.draw(st.integers(0, len(content)))
    stop = start + data.draw(st.sampled_from([0, 1, 5, 40, len(content)]))
    patch = data.draw(st.sampled_from([b"}", b"{", b'"', b"-1", b"9" * 25]) | st.binary(max_size=2))
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content[:start] + patch + content[stop:])
    with suppress(SkvizError):
        assert len(ge.rank(ge.load(path)).outcomes) == 8


@pytest.mark.parametrize(
    "odd", [': "main"', ": 1.5", f": {2**64 - 1}", ": [1, 2]", " { i: 1 }", " {\n      i: 1\n    }"]
)
def test_a_recorded_stream_of_an_unknown_form_is_left_out(read, odd):
    dump = read(GE_PROTO.replace("has_out_attr: true", f"id: 4\n    stream_id{odd}"))

    data = dump.graphs[0].ops[0]
    assert (data.id, data.stream, data.outputs[0].shape) == (4, None, (2, 3))


@pytest.mark.parametrize("name", ["ge_proto_1.txt", "ge_onnx_1.pbtxt"])
def test_a_name_in_another_encoding_is_shown_with_escapes(read, name):
    in_gbk = re.sub(rb'name: "(main|g)"', rb'name: "\\315\\274\\377"', VALID[name])
    assert read(in_gbk, name).graphs[0].name.endswith("\\xff")


def test_a_field_of_ge_onnx_that_is_not_read_may_hold_anything(read):
    plain = ge_onnx_text()
    odd = 'producer_version: 3\nmodel_version: "v2"\n' + plain.replace("type: INT\n", "type: NEW\n")
    assert read(odd, "ge_onnx_1.pbtxt") == read(plain, "ge_onnx_1.pbtxt")

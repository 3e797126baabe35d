"""Every size that does not depend on data is known, and no weight or path is kept."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper, parser

from skviz import ge
from skviz.discovery import find_entry
from skviz.errors import InputError

HEAD = '<ir_version: 9, opset_import: ["": 18, "local": 1, "custom": 1]>'


@pytest.fixture
def saved(tmp_path):
    def save(model):
        model = parser.parse_model(HEAD + model) if isinstance(model, str) else model
        (tmp_path / "model").mkdir(exist_ok=True)
        (tmp_path / "model" / "m.onnx").write_bytes(model.SerializeToString())
        return tmp_path / "model" / "m.onnx"

    return save


def result_shape(path, input_shape=None):
    graph = ge.load(path, input_shape=input_shape).root
    ((producer, slot, _),) = graph.incoming[-1]
    return graph.ops[producer].outputs[slot].shape


def test_a_shape_is_followed_through_computed_values(saved):
    path = saved("""g (float[n, 6] x) => (float[?, ?] y)
        <int64[2] factor = {2, 1}, int64[2] by = {1, 2}> {
        s = Shape(x)  more = Mul(s, factor)  target = Div(more, by)  y = Reshape(x, target) }""")

    assert (result_shape(path), result_shape(path, "x:5,6")) == ((-1, -1), (10, 3))


def test_shapes_that_contradict_each_other_are_suspected(saved, skviz):
    path = saved("g (float[n] a, float[m] b) => (float[?] y) { c = Add(a, b) y = Relu(c) }")

    assert "check that the given shapes" in skviz("topo", path, "--input-shape", "a:4;b:5").out
    assert "check that the given shapes" not in skviz("topo", path, "--input-shape", "a:4;b:4").out


def test_an_old_operator_is_run_in_its_own_version(saved):
    model = parser.parse_model("""<ir_version: 6, opset_import: ["": 11]>
        g (float[4, 6] x) => (float[?] y) {
        n = Size(x)  target = Unsqueeze<axes = [0]>(n)  y = Reshape(x, target) }""")

    assert result_shape(saved(model)) == (24,)


@pytest.mark.parametrize(("source", "shape"), [("ones", (2, 24)), ("x", (2, -1))])
def test_only_a_length_that_depends_on_data_stays_unknown(saved, source, shape):
    path = saved(f"""g (float[4, 6] x) => (int64[?, ?] y) {{
        s = Shape(x)  ones = ConstantOfShape<value = float[1] {{1}}>(s)
        y = NonZero({source}) }}""")

    assert result_shape(path) == shape


def test_shapes_that_the_model_declares_give_way_to_the_given_ones(saved):
    path = saved("g (float[1, 6] x) => (float[1, 6] y) <float[1, 6] a> { a = Relu(x) y = Relu(a) }")

    assert result_shape(path, "x:8,6") == (8, 6)


def test_a_custom_operator_takes_the_given_value_of_a_named_dimension(saved):
    path = saved("g (float[n, 6] x) => (float[n, 3] y) { y = custom.Half(x) }")

    assert result_shape(path, "x:8,6") == (8, 3)


def test_an_if_whose_condition_is_static_has_the_shape_of_that_branch(saved):
    path = saved("""g (float[n] x) => (float[?] y) <int64 four = {4}> {
        n = Size(x)  is_short = Less(n, four)
        y = If(is_short) <then_branch = t () => (float[?] a) { a = Concat<axis = 0>(x, x) },
                          else_branch = e () => (float[?] b) { b = Relu(x) }> }""")

    assert (result_shape(path, "x:3"), result_shape(path, "x:5")) == ((6,), (5,))


@pytest.mark.parametrize(("step", "shape"), [("Relu(v)", (4,)), ("Concat<axis = 0>(v, v)", (-1,))])
def test_a_loop_has_the_shape_of_what_it_carries_if_that_stays(saved, step, shape):
    path = saved(f"""g (float[4] x, int64 trips, bool go) => (float[?] y) {{
        y = Loop(trips, go, x) <body = b (int64 i, bool c, float[?] v) => (bool d, float[?] w) {{
            d = Identity(c)  w = {step} }}> }}""")

    assert result_shape(path) == shape


def test_functions_that_would_expand_beyond_the_limit_are_refused(saved):
    head = '<domain: "local", opset_import: ["": 18, "local": 1]>'
    functions = [
        f"{head} F{n} (a) => (c) {{ b = local.F{n + 1}(a) c = local.F{n + 1}(b) }}"
        for n in range(40)
    ]
    model = parser.parse_model(HEAD + "g (float[1] x) => (float[1] y) { y = local.F0(x) }")
    model.functions.extend(map(parser.parse_function, functions))

    with pytest.raises(InputError, match="more than 2,000,000 nodes"):
        ge.load(saved(model))


def reshaped_by(location):
    model = parser.parse_model(HEAD + "g (float[4, 6] x) => (float[?, ?] y) { y = Reshape(x, s) }")
    tensor = model.graph.initializer.add(name="s", dims=[2], data_type=onnx.TensorProto.INT64)
    tensor.data_location = tensor.EXTERNAL
    tensor.external_data.add(key="location", value=location)
    tensor.external_data.add(key="offset", value="8")
    return model


def test_external_data_is_read_only_from_the_models_own_folder(saved, tmp_path):
    content = np.array([0, 2, 12], np.int64).tobytes()
    folder = saved(reshaped_by("")).parent
    for file in (folder / "inside.bin", tmp_path / "outside.bin"):
        file.write_bytes(content)
    (folder / "link.bin").symlink_to(tmp_path / "outside.bin")

    assert result_shape(saved(reshaped_by("inside.bin"))) == (2, 12)
    for location in ("../outside.bin", str(tmp_path / "outside.bin"), "link.bin"):
        saved(reshaped_by(location))
        assert result_shape(tmp_path) == (-1, -1)


def test_what_is_kept_holds_no_weight_and_no_path(saved):
    model = reshaped_by("/home/alice/weights.bin")
    model.graph.initializer.append(
        numpy_helper.from_array(np.frombuffer(b"alice..." * 8, "f"), "w")
    )
    model.graph.node[0].doc_string = model.doc_string = "/home/alice/net.py"
    model.graph.node[0].metadata_props.add(key="stack_trace", value="/home/alice/net.py")
    model.graph.node.append(onnx.helper.make_node("Op", [], ["z"], domain="custom", at="/alice"))

    assert "alice" not in repr(find_entry(saved(model)).read().onnx)

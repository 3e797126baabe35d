"""From what was read to a model: for ONNX, that depends on the input shapes."""

from skviz.errors import UsageError
from skviz.ge.model.dump import Dump
from skviz.ge.model.nesting import Model, build_model
from skviz.text import tr


def open_model(dump: Dump, input_shape: str | None = None) -> Model:
    if dump.onnx:
        from skviz.ge.onnx_models.models import model_of

        return model_of(dump.onnx, input_shape or "")
    if input_shape and dump.format == "onnx":
        raise UsageError(
            tr("this session does not hold what --input-shape needs; open the ONNX model itself")
        )
    if input_shape:
        raise UsageError(
            tr("--input-shape is for ONNX models; for GE's own files, give atc the shapes")
        )
    return build_model(dump)

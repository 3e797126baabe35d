"""From an ONNX model and its input shapes to graphs whose sizes are known."""

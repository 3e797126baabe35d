"""The kernels behind the PyPTO samples. `scripts/make_pypto_samples.py` compiles them."""

import sys

import pypto
import torch

jit = pypto.frontend.jit(runtime_options={"run_mode": pypto.RunMode.SIM})
K_TILE = 256 if sys.argv[1] == "matmul-k256" else 128


@jit
def softmax(x: pypto.Tensor([16, 256], pypto.DT_FP32), out: pypto.Tensor([16, 256], pypto.DT_FP32)):
    pypto.set_vec_tile_shapes(16, 128)
    pypto.set_pass_options(sg_set_scope=1)
    shifted = x - pypto.amax(x, dim=-1, keepdim=True)
    weights = pypto.exp(shifted)
    total = pypto.sum(weights, dim=-1, keepdim=True)
    out[:] = weights / total


@jit
def matmul(
    a: pypto.Tensor([64, 512], pypto.DT_FP16),
    b: pypto.Tensor([512, 128], pypto.DT_FP16),
    bias: pypto.Tensor([64, 128], pypto.DT_FP32),
    out: pypto.Tensor([64, 128], pypto.DT_FP32),
):
    pypto.set_cube_tile_shapes([64, 64], [K_TILE, K_TILE], [128, 128])
    product = pypto.matmul(a, b, pypto.DT_FP32)
    pypto.set_vec_tile_shapes(64, 128)
    out[:] = pypto.maximum(product + bias, 0.0)


if sys.argv[1] == "softmax":
    softmax(torch.zeros(16, 256), torch.zeros(16, 256))
else:
    left, right = torch.zeros(64, 512).half(), torch.zeros(512, 128).half()
    matmul(left, right, torch.zeros(64, 128), torch.zeros(64, 128))

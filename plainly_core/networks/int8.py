"""Frozen linear layers in 8-bit integers, by ONNX Runtime: about twice as fast as float32 on a CPU, x86 or ARM.

A few channels of a transformer's activations are far larger than the rest, and would use up the 8 bits. So inputs and
weights are both rotated by a Hadamard matrix, which spreads those channels and leaves the product as it is (Ashkboos et
al. 2024). Each row of the input has its own scale, so a row's result does not depend on the other rows.
"""

import math
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

_BLOCK = 16  # channels that are rotated together
_WEIGHT_STEPS = 63  # with more, the 16-bit sums of a CPU without VNNI overflow

_GRAPH = """
<ir_version: 9, opset_import: ["" : 17, "com.microsoft" : 1]>
product (float[M, K] x) => (float[M, N] y)
<float one = {1}, float steps = {127}, float tiny = {1e-30}, uint8 zero = {128}, int64[2] blocks = {-1, BLOCK}>
{
    shape = Shape(x)
    grouped = Reshape(x, blocks)
    mixed = MatMul(grouped, rotation)
    rotated = Reshape(mixed, shape)
    sizes = Abs(rotated)
    largest = ReduceMax<axes = [1]>(sizes)
    bounded = Max(largest, tiny)
    row_scale = Div(bounded, steps)
    inverse = Reciprocal(row_scale)
    scaled = Mul(rotated, inverse)
    integers = QuantizeLinear(scaled, one, zero)
    unscaled = com.microsoft.MatMulIntegerToFloat(integers, weight, one, column_scale, zero)
    y = Mul(unscaled, row_scale)
}
"""


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))


def _session(weight: Tensor) -> Any:
    """Multiplies by `weight`, which is (outputs, inputs), on the calling thread."""
    import onnx.parser
    import onnxruntime

    block = math.gcd(_BLOCK, weight.shape[1])
    rotated = (weight.reshape(-1, block) @ _hadamard(block)).view(weight.shape)
    scale = rotated.abs().amax(dim=1).clamp(min=1e-30) / _WEIGHT_STEPS
    integers = rotated.div_(scale.unsqueeze(1)).round_().to(torch.int8).T.contiguous()
    model = onnx.parser.parse_model(_GRAPH.replace("BLOCK", str(block)))
    for name, tensor in {"rotation": _hadamard(block), "weight": integers, "column_scale": scale}.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(tensor.numpy(), name))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # each layer would keep an arena of its own
    options.enable_mem_pattern = False
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def _multiply(session: Any, x: Tensor) -> Tensor:
    rows = np.ascontiguousarray(x.detach().numpy().reshape(-1, x.shape[-1]))
    (product,) = session.run(None, {"x": rows})
    return torch.from_numpy(product.reshape(*x.shape[:-1], product.shape[1]))


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, session: Any, transposed: Any) -> Tensor:
        context.transposed = transposed
        return _multiply(session, x)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _multiply(context.transposed, gradients[0]), None, None


class Int8Linear(nn.Module):
    """With `backward`, gradients pass through it to the layers below, also in 8 bits."""

    def __init__(self, weight: Tensor, bias: Tensor, *, backward: bool = False) -> None:
        super().__init__()
        self.out_features, self.in_features = weight.shape
        self._bias = bias.detach().clone()
        self._session = _session(weight.detach())
        self._transposed = _session(weight.detach().T) if backward else None

    def forward(self, x: Tensor) -> Tensor:
        if x.requires_grad:
            return _Product.apply(x, self._session, self._transposed).add_(self._bias)
        return _multiply(self._session, x).add_(self._bias)


def quantize(model: nn.Module, *, backward: bool = False) -> None:
    """Replace every linear layer inside the model."""
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear):
                bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias
                setattr(parent, name, Int8Linear(layer.weight, bias, backward=backward))

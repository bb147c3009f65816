import torch

from plainly_core.networks.int8 import Int8Linear


def test_results_and_gradients_are_near_float32_despite_outliers_and_rows_are_independent():
    torch.manual_seed(0)
    exact = torch.nn.Linear(64, 48)
    layer = Int8Linear(exact.weight, exact.bias, backward=True)
    x = torch.randn(6, 64)
    x[0] *= 1000
    x[:, 5] *= 30
    x.requires_grad_()
    direction = torch.randn(6, 48)
    outputs = [exact(x), layer(x)]
    gradients = [torch.autograd.grad(output, x, direction)[0] for output in outputs]
    for expected, found in (outputs, gradients):
        assert ((found - expected).norm(dim=1) / expected.norm(dim=1)).max() < 0.03
    torch.testing.assert_close(layer(x[1:2]), outputs[1][1:2])

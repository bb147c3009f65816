"""Low-rank updates to the linear layers of a frozen model (Hu et al. 2022)."""

from typing import Any

import torch
from torch import Tensor, nn

from plainly_core.networks.int8 import Int8Linear


def linear_layers(model: Any) -> dict[str, Any]:
    """Every linear layer but a language model's output layer. Parameter names may not hold dots."""
    return {
        name.replace(".", "/"): layer
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear | Int8Linear) and name != "lm_head"
    }


def new_updates(model: Any, rank: int) -> dict[str, Tensor]:
    """Updates that leave the model's outputs as they are."""
    tensors = {}
    for name, layer in linear_layers(model).items():
        tensors[f"{name}/down"] = torch.randn(rank, layer.in_features) / layer.in_features**0.5
        tensors[f"{name}/up"] = torch.zeros(layer.out_features, rank)
    return tensors


def attach(model: Any, tensors: nn.ParameterDict) -> None:
    """For training: add each update beside its layer, which keeps the model frozen."""
    for name, layer in linear_layers(model).items():

        def add_update(_: nn.Module, inputs: tuple[Tensor], output: Tensor, name: str = name) -> Tensor:
            narrow = nn.functional.linear(inputs[0], tensors[f"{name}/down"])
            return output + nn.functional.linear(narrow, tensors[f"{name}/up"])

        layer.register_forward_hook(add_update)


@torch.no_grad()
def merge(model: Any, tensors: nn.ParameterDict) -> None:
    """For use: fold the updates into the model's weights, where they cost nothing."""
    for name, layer in linear_layers(model).items():
        layer.weight.addmm_(tensors[f"{name}/up"], tensors[f"{name}/down"])

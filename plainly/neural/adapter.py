"""What is learned on top of a frozen backbone: low-rank updates (Hu et al. 2022) and control embeddings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from plainly.engine import ADAPTER_FILE
from plainly.neural import controls
from plainly_core.errors import InputError, PlainlyError
from plainly_core.hub import load_pretrained
from plainly_core.storage import Format
from plainly_core.textio import StrPath

_FORMAT = Format("plainly-adapter", 1)


def load_backbone(name: str) -> tuple[Any, Any]:
    tokenizer, model = load_pretrained(name, "AutoModelForSeq2SeqLM")
    if model.config.model_type != "bart":
        raise PlainlyError(f"{name} is a {model.config.model_type} model; the backbone must be a BART model")
    return tokenizer, model.requires_grad_(False)


def _layers(model: Any) -> dict[str, nn.Linear]:
    """Every linear layer but the output layer. Parameter names may not hold dots."""
    found = model.named_modules()
    return {
        name.replace(".", "/"): layer for name, layer in found if isinstance(layer, nn.Linear) and name != "lm_head"
    }


class Adapter(nn.Module):
    """The controls enter the decoder, not the encoder, so that all of a source's candidates share one encoding."""

    def __init__(self, backbone: str, tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.backbone = backbone
        self.tensors = nn.ParameterDict({name: nn.Parameter(tensor) for name, tensor in tensors.items()})

    @classmethod
    def create(cls, backbone: str, model: Any, rank: int) -> "Adapter":
        """A new adapter, which leaves the backbone's outputs as they are."""
        tensors = {"controls": torch.zeros(controls.FEATURES, model.config.d_model)}
        for name, layer in _layers(model).items():
            tensors[f"{name}/down"] = torch.randn(rank, layer.in_features) / layer.in_features**0.5
            tensors[f"{name}/up"] = torch.zeros(layer.out_features, rank)
        return cls(backbone, tensors)

    def embed_controls(self, features: Tensor) -> Tensor:
        """(rows, controls.FEATURES) to (rows, width): what is added to each of the decoder's input embeddings."""
        return features @ self.tensors["controls"]

    @property
    def rank(self) -> int:
        return next(len(tensor) for name, tensor in self.tensors.items() if name.endswith("/down"))

    def _fitting_layers(self, model: Any) -> dict[str, nn.Linear]:
        layers = _layers(model)
        fits = {"controls", *(f"{name}/{part}" for name in layers for part in ("down", "up"))} == set(self.tensors)
        if not fits or self.tensors["controls"].shape[1] != model.config.d_model:
            raise PlainlyError(f"the adapter was trained on {self.backbone}, and does not fit this backbone")
        return layers

    def attach(self, model: Any) -> None:
        """For training: add each update beside its layer, which keeps the backbone frozen."""
        for name, layer in self._fitting_layers(model).items():

            def add_update(_: nn.Module, inputs: tuple[Tensor], output: Tensor, name: str = name) -> Tensor:
                narrow = nn.functional.linear(inputs[0], self.tensors[f"{name}/down"])
                return output + nn.functional.linear(narrow, self.tensors[f"{name}/up"])

            layer.register_forward_hook(add_update)

    @torch.no_grad()
    def merge_into(self, model: Any) -> None:
        """For decoding: fold the updates into the backbone's weights, where they cost nothing."""
        for name, layer in self._fitting_layers(model).items():
            layer.weight.addmm_(self.tensors[f"{name}/up"], self.tensors[f"{name}/down"])

    def save(self, folder: Path, **notes: Any) -> None:
        arrays = {name: tensor.detach().half().cpu().numpy() for name, tensor in self.tensors.items()}
        _FORMAT.save(folder / ADAPTER_FILE, arrays, {"backbone": self.backbone, **notes})

    @classmethod
    def load(cls, folder: StrPath) -> "Adapter":
        if not Path(folder).is_dir():
            raise InputError(folder, f"expected a folder from `plainly train`, with {ADAPTER_FILE} or a tree model")
        with _FORMAT.open(Path(folder, ADAPTER_FILE)) as (arrays, fields):
            return cls(fields["backbone"], {name: torch.tensor(array).float() for name, array in arrays.items()})

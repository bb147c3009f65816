"""What is learned on top of a frozen backbone: low-rank updates and control embeddings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from plainly.neural import ADAPTER_FILE, controls
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.networks import low_rank
from plainly_core.running.hub import load_pretrained
from plainly_core.storage import Format

_FORMAT = Format("plainly-adapter", 1)


def load_backbone(name: str) -> tuple[Any, Any]:
    tokenizer, model = load_pretrained(name, "AutoModelForSeq2SeqLM")
    if model.config.model_type != "bart":
        raise PlainlyError(f"{name} is a {model.config.model_type} model; the backbone must be a BART model")
    return tokenizer, model.requires_grad_(False)


class Adapter(nn.Module):
    """The controls enter the decoder, not the encoder, so that all of a source's candidates share one encoding."""

    def __init__(self, backbone: str, tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.backbone = backbone
        self.tensors = nn.ParameterDict({name: nn.Parameter(tensor) for name, tensor in tensors.items()})

    @classmethod
    def create(cls, backbone: str, model: Any, rank: int) -> "Adapter":
        """A new adapter, which leaves the backbone's outputs as they are."""
        embeddings = torch.zeros(controls.FEATURES, model.config.d_model)
        return cls(backbone, {"controls": embeddings, **low_rank.new_updates(model, rank)})

    def embed_controls(self, features: Tensor) -> Tensor:
        """(rows, controls.FEATURES) to (rows, width): what is added to each of the decoder's input embeddings."""
        return features @ self.tensors["controls"]

    @property
    def rank(self) -> int:
        return next(len(tensor) for name, tensor in self.tensors.items() if name.endswith("/down"))

    def check_fit(self, layers: Mapping[str, Any]) -> None:
        """`layers` are a backbone's linear layers, by name."""
        if {"controls", *(f"{name}/{part}" for name in layers for part in ("down", "up"))} != set(self.tensors) or any(
            self.tensors[f"{name}/down"].shape[1] != layer.in_features for name, layer in layers.items()
        ):
            raise PlainlyError(f"the adapter was trained on {self.backbone}, and does not fit this backbone")

    def attach(self, model: Any) -> None:
        self.check_fit(low_rank.linear_layers(model))
        low_rank.attach(model, self.tensors)

    def save(self, folder: Path, **notes: Any) -> None:
        arrays = {name: tensor.detach().half().cpu().numpy() for name, tensor in self.tensors.items()}
        _FORMAT.save(folder / ADAPTER_FILE, arrays, {"backbone": self.backbone, **notes})

    @classmethod
    def load(cls, folder: StrPath) -> "Adapter":
        if not Path(folder).is_dir():
            raise InputError(folder, f"expected a folder from `plainly train`, with {ADAPTER_FILE} or a tree model")
        with _FORMAT.open(Path(folder, ADAPTER_FILE)) as (arrays, fields):
            return cls(fields["backbone"], {name: torch.tensor(array).float() for name, array in arrays.items()})

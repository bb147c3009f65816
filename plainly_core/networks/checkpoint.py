"""A pretrained model's files, read without `transformers`, whose import takes longer than loading a model does."""

import json
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from plainly_core.running.hub import model_folder


def linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(1, 1)
    layer.out_features, layer.in_features = weight.shape
    layer.weight = nn.Parameter(weight, requires_grad=False)
    layer.bias = nn.Parameter(bias, requires_grad=False)
    return layer


def joined(*layers: nn.Linear) -> nn.Linear:
    """Several layers with one input, as one wider layer."""
    return linear(torch.cat([layer.weight for layer in layers]), torch.cat([layer.bias for layer in layers]))


class Checkpoint:
    """Tensors are mapped from the file, so only the parts that are read take memory."""

    def __init__(self, name: str, *, prefix: str) -> None:
        """`prefix` is what a model with a head puts before the names of its body's tensors."""
        self._folder = model_folder(name)
        self._prefix = prefix
        self.config: dict[str, Any] = json.loads((self._folder / "config.json").read_text(encoding="utf-8"))
        self.tensors = self._map()

    def _map(self) -> dict[str, Tensor]:
        files = (load_file(path) for path in self._folder.glob("model*.safetensors"))
        return {name.removeprefix(self._prefix): tensor.float() for file in files for name, tensor in file.items()}

    def table(self, name: str) -> Tensor:
        """An embedding table, mapped apart from the layers so that their pages are freed once they are quantised."""
        return self._map()[name]

    def tokenizer(self) -> Tokenizer:
        path = self._folder / "tokenizer.json"
        if path.exists():
            tokenizer = Tokenizer.from_file(str(path))
        else:
            from transformers import AutoTokenizer

            tokenizer = AutoTokenizer.from_pretrained(self._folder).backend_tokenizer
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a literal "</s>" in a user's text is text
        return tokenizer

    def linear(self, name: str) -> nn.Linear:
        return linear(self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"].clone())

    def norm(self, name: str) -> nn.LayerNorm:
        weight = self.tensors[f"{name}.weight"]
        bias = self.tensors[f"{name}.bias"]
        layer = nn.LayerNorm(len(weight), self.config.get("layer_norm_eps", 1e-5))
        layer.load_state_dict({"weight": weight, "bias": bias})
        return layer.requires_grad_(False)

"""BART with an adapter, for decoding many rewrites of one source.

The rewrites form one tree of tokens, so what they have in common is read once, and any number of tokens anywhere in the
tree are read in one pass. Only common tokens and the source's own are scored.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from plainly.neural.adapter import Adapter
from plainly_core.errors import PlainlyError
from plainly_core.networks.checkpoint import Checkpoint, joined, linear
from plainly_core.networks.int8 import quantize

COMMON_TOKENS = 16_000  # BART numbers its tokens from the most frequent down
ROOT = -1
_POSITION_OFFSET = 2


def _heads(x: Tensor, parts: int, heads: int) -> Tensor:
    """(tokens, parts * width) to (parts, heads, tokens, size)."""
    return x.view(len(x), parts, heads, -1).permute(1, 2, 0, 3)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor | None = None) -> Tensor:
    attended = scaled_dot_product_attention(queries[None], keys[None], values[None], visible)
    return attended[0].transpose(0, 1).flatten(1)


class _EncoderLayer(nn.Module):
    def __init__(self, checkpoint: Checkpoint, name: str, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.own_in = joined(*(checkpoint.linear(f"{name}.self_attn.{part}_proj") for part in "qkv"))
        self.own_out = checkpoint.linear(f"{name}.self_attn.out_proj")
        self.own_norm = checkpoint.norm(f"{name}.self_attn_layer_norm")
        self.widen = checkpoint.linear(f"{name}.fc1")
        self.narrow = checkpoint.linear(f"{name}.fc2")
        self.final_norm = checkpoint.norm(f"{name}.final_layer_norm")

    def feed(self, x: Tensor) -> Tensor:
        return self.final_norm(x + self.narrow(gelu(self.widen(x))))

    def forward(self, x: Tensor) -> Tensor:
        attended = _attend(*_heads(self.own_in(x), 3, self.heads))
        return self.feed(self.own_norm(x + self.own_out(attended)))


class _DecoderLayer(_EncoderLayer):
    def __init__(self, checkpoint: Checkpoint, name: str, heads: int) -> None:
        super().__init__(checkpoint, name, heads)
        self.cross_in = checkpoint.linear(f"{name}.encoder_attn.q_proj")
        self.memory = joined(*(checkpoint.linear(f"{name}.encoder_attn.{part}_proj") for part in "kv"))
        self.cross_out = checkpoint.linear(f"{name}.encoder_attn.out_proj")
        self.cross_norm = checkpoint.norm(f"{name}.encoder_attn_layer_norm")

    def read(self, x: Tensor, memory: Tensor, past: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        """`memory` and `past` are keys and values, (2, heads, tokens, size). Also gives `past` with these tokens."""
        projected = _heads(self.own_in(x), 3, self.heads)
        past = torch.cat([past, projected[1:]], dim=2)
        x = self.own_norm(x + self.own_out(_attend(projected[0], past[0], past[1], visible)))
        queries = _heads(self.cross_in(x), 1, self.heads)[0]
        x = self.cross_norm(x + self.cross_out(_attend(queries, memory[0], memory[1])))
        return self.feed(x), past


def _merge(adapter: Adapter, checkpoint: Checkpoint) -> None:
    """Fold the adapter into the weights, where it costs nothing."""
    names = (name.removesuffix(".weight") for name in checkpoint.tensors if name.endswith(".weight"))
    layers = {
        f"model/{name.replace('.', '/')}": checkpoint.linear(name)
        for name in names
        if name.endswith(("_proj", "fc1", "fc2"))
    }
    adapter.check_fit(layers)
    for name, layer in layers.items():
        layer.weight.addmm_(adapter.tensors[f"{name}/up"], adapter.tensors[f"{name}/down"])


class Bart(nn.Module):
    positions: Tensor  # (2, places, width): the encoder's and the decoder's
    embeddings: Tensor
    output_bias: Tensor

    @torch.no_grad()
    def __init__(self, adapter: Adapter, backbone: str, *, device: str = "cpu", int8: bool = True) -> None:
        super().__init__()
        checkpoint = Checkpoint(backbone, prefix="model.")
        config = checkpoint.config
        if config.get("model_type") != "bart" or config.get("activation_function", "gelu") != "gelu":
            raise PlainlyError(f"{backbone} is a {config.get('model_type')} model; the backbone must be a BART model")
        _merge(adapter, checkpoint)
        self.tokenizer = checkpoint.tokenizer()
        self.start = config["bos_token_id"]
        self.end = config["eos_token_id"]
        self.opening = (config["decoder_start_token_id"], self.start)  # what BART reads before it writes a word
        self.embedding_scale = config["d_model"] ** 0.5 if config.get("scale_embedding") else 1.0
        self.controls = adapter.tensors["controls"]
        self.encoder = nn.ModuleList(
            _EncoderLayer(checkpoint, f"encoder.layers.{number}", config["encoder_attention_heads"])
            for number in range(config["encoder_layers"])
        )
        self.decoder = nn.ModuleList(
            _DecoderLayer(checkpoint, f"decoder.layers.{number}", config["decoder_attention_heads"])
            for number in range(config["decoder_layers"])
        )
        sides = ("encoder", "decoder")
        self.norms = nn.ModuleList(checkpoint.norm(f"{side}.layernorm_embedding") for side in sides)
        positions = [checkpoint.tensors[f"{side}.embed_positions.weight"][_POSITION_OFFSET:] for side in sides]
        self.register_buffer("positions", torch.stack(positions))
        # Tied weights are stored under any one of their names.
        tied = next(name for name in checkpoint.tensors if name.endswith(("shared.weight", "embed_tokens.weight")))
        self.register_buffer("embeddings", checkpoint.table(tied))
        bias = checkpoint.tensors.get("final_logits_bias", torch.zeros(len(self.embeddings)))
        self.register_buffer("output_bias", bias.flatten().clone())
        self.common = linear(checkpoint.tensors[tied][:COMMON_TOKENS], self.output_bias[:COMMON_TOKENS])
        if int8 and device == "cpu":
            quantize(self)
        self.to(device)

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    def decode(self, tokens: Sequence[int]) -> str:
        return self.tokenizer.decode(list(tokens))


class TokenTree:
    """What the decoder has read for one source. Each node is a token, which sees the source and its own ancestors."""

    def __init__(
        self, model: Bart, source: Sequence[int], *, anywhere: Sequence[int] = (), opening: Sequence[int] = ()
    ) -> None:
        """More tokens to score: some `anywhere`, and some only in a sentence's `opening`."""
        self._model = model
        self._device = model.positions.device
        self.source = list(source)
        self.end = model.end
        common = model.common.out_features
        free = {*source, *anywhere}
        rare = sorted(token for token in free.union(opening) if token >= common)
        # Training never sets a word against its other spellings, so their scores mean little in mid-sentence.
        self._only_opening = torch.tensor([token not in free for token in rare], dtype=torch.bool)
        self._before_opening = {model.start, *model.encode("."), *set(opening).difference(source)}
        self._rare = model.embeddings[rare], model.output_bias[rare]
        self.vocabulary = np.array([*range(common), *rare])  # the token that each column of the scores stands for
        tokens = [model.start, *source, model.end]
        x = model.norms[0](model.embeddings[tokens] * model.embedding_scale + model.positions[0, : len(tokens)])
        for layer in model.encoder:
            x = layer(x)
        self._layers: list[_DecoderLayer] = list(model.decoder)  # type: ignore[arg-type]
        self._memories = [_heads(layer.memory(x), 2, layer.heads).contiguous() for layer in self._layers]
        self._past = [memory[:, :, :0] for memory in self._memories]
        self._paths: list[list[int]] = []  # each node's ancestors, and itself
        self._controls: dict[int, Tensor] = {}  # by root
        self._waiting: list[int] = []

    def add(self, parent: int, tokens: Sequence[int]) -> list[int]:
        """Hang a run of tokens under a node, to be read in the next pass. Gives their nodes."""
        first = len(self._paths)
        path = [] if parent == ROOT else self._paths[parent]
        for node in range(first, first + len(tokens)):
            path = [*path, node]
            self._paths.append(path)
        self._waiting += tokens
        return list(range(first, len(self._paths)))

    def begin(self, features: np.ndarray) -> int:
        """Start a rewrite under the controls that have these features. Gives the node before its first word."""
        root, node = self.add(ROOT, self._model.opening)
        self._controls[root] = torch.from_numpy(features).to(self._device) @ self._model.controls
        return node

    def read(self, nodes: Sequence[int]) -> Tensor:
        """Read all that was added, and give for these of its nodes the next token's log-probabilities."""
        model = self._model
        first = len(self._paths) - len(self._waiting)
        paths = self._paths[first:]
        sees = np.zeros((len(paths), len(self._paths)), dtype=bool)
        for row, path in enumerate(paths):
            sees[row, path] = True
        visible = torch.from_numpy(sees).to(self._device)
        x = model.embeddings[self._waiting] * model.embedding_scale
        x += model.positions[1, [len(path) - 1 for path in paths]]
        x = model.norms[1](x + torch.stack([self._controls[path[0]] for path in paths]))
        inside = torch.tensor([self._waiting[node - first] not in self._before_opening for node in nodes])
        self._waiting = []
        for number, layer in enumerate(self._layers):
            x, self._past[number] = layer.read(x, self._memories[number], self._past[number], visible)
        x = x[[node - first for node in nodes]]
        rare = nn.functional.linear(x, *self._rare).cpu().masked_fill(inside[:, None] & self._only_opening, -torch.inf)
        return torch.cat([model.common(x).cpu(), rare], dim=1).log_softmax(dim=1)

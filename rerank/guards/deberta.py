"""The layers of DeBERTa-v3 (He et al. 2021), with the distance between any two tokens left to the caller."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from plainly_core.networks.checkpoint import Checkpoint, joined

REACH = 64  # tokens that are further apart count as this far


class Layer(nn.Module):
    distances: Tensor  # (2, heads, size, distances): each distance as a query and as a key

    def __init__(self, checkpoint: Checkpoint, number: int) -> None:
        super().__init__()
        name = f"encoder.layer.{number}"
        self.heads = checkpoint.config["num_attention_heads"]
        query, key, value = (checkpoint.linear(f"{name}.attention.self.{x}_proj") for x in ("query", "key", "value"))
        self.attention_in = joined(query, key, value)
        self.attention_out = checkpoint.linear(f"{name}.attention.output.dense")
        self.attention_norm = checkpoint.norm(f"{name}.attention.output.LayerNorm")
        self.widen = checkpoint.linear(f"{name}.intermediate.dense")
        self.narrow = checkpoint.linear(f"{name}.output.dense")
        self.final_norm = checkpoint.norm(f"{name}.output.LayerNorm")
        table = checkpoint.tensors["encoder.rel_embeddings.weight"]
        middle = len(table) // 2
        near = checkpoint.norm("encoder.LayerNorm")(table[middle - REACH : middle + REACH + 1])
        projected = torch.stack([query(near), key(near)]).view(2, len(near), self.heads, -1)
        self.register_buffer("distances", projected.permute(0, 2, 3, 1).contiguous())

    def forward(self, x: Tensor, distance: Tensor, visible: Tensor) -> Tensor:
        """`x` is (batch, tokens, width). The others are (batch, tokens, tokens), from each query to each key."""
        batch, length, _ = x.shape
        queries, keys, values = self.attention_in(x).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        index = (distance.clamp(-REACH, REACH) + REACH).unsqueeze(1).expand(-1, self.heads, -1, -1)
        scores = queries @ keys.mT
        scores = scores + torch.einsum("bhts,hsd->bhtd", queries, self.distances[1]).gather(3, index)
        scores = scores + torch.einsum("bhts,hsd->bhtd", keys, self.distances[0]).mT.gather(2, index)
        scores = (scores / math.sqrt(3 * queries.shape[3])).masked_fill(~visible.unsqueeze(1), -math.inf)
        attended = (scores.softmax(dim=3) @ values).transpose(1, 2).flatten(2)
        x = self.attention_norm(x + self.attention_out(attended))
        return self.final_norm(x + self.narrow(gelu(self.widen(x))))

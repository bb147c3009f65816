"""BART's decoder, one token at a time, for many rewrites of one source.

`transformers` copies the source's keys and values for every hypothesis and scores the whole vocabulary at every step.
This keeps one copy, and scores only common tokens and the source's own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention as attend

from plainly_core.running.quantize import quantize

# BART numbers its tokens from the most frequent down.
COMMON_TOKENS = 16_000


def _joined(*layers: nn.Linear) -> nn.Linear:
    """Several layers with one input, as one wider layer."""
    return _linear(torch.cat([layer.weight for layer in layers]), torch.cat([layer.bias for layer in layers]))


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight, layer.bias = nn.Parameter(weight, requires_grad=False), nn.Parameter(bias, requires_grad=False)
    return layer


class _Layer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        own, cross = layer.self_attn, layer.encoder_attn
        self.heads = own.num_heads
        self.own_in, self.own_out = _joined(own.q_proj, own.k_proj, own.v_proj), own.out_proj
        self.cross_in, self.cross_out, self.memory = cross.q_proj, cross.out_proj, _joined(cross.k_proj, cross.v_proj)
        self.feed = nn.Sequential(layer.fc1, layer.activation_fn, layer.fc2)
        self.norms = nn.ModuleList([layer.self_attn_layer_norm, layer.encoder_attn_layer_norm, layer.final_layer_norm])

    def remember(self, encoded: Tensor) -> Tensor:
        """(source, width) to the source's keys and values, (2, 1, heads, source, size)."""
        return self.memory(encoded).view(len(encoded), 2, 1, self.heads, -1).permute(1, 2, 3, 0, 4).contiguous()

    def forward(self, x: Tensor, memory: Tensor, past: Tensor) -> Tensor:
        """`x` is (rows, width). `past` is (rows, 2, heads, steps, size); this step's place in it is filled here."""
        rows = len(x)
        projected = self.own_in(x).view(rows, 3, self.heads, -1)
        past[:, :, :, -1] = projected[:, 1:]
        attended = attend(projected[:, 0].unsqueeze(2), past[:, 0], past[:, 1])
        return self._finish(x, attended.reshape(rows, -1), memory)

    def read(self, x: Tensor, memory: Tensor, past: Tensor) -> Tensor:
        """Many steps of one known text at once. `x` is (steps, width), and `past` is (2, heads, steps before, size)."""
        projected = self.own_in(x).view(len(x), 3, self.heads, -1).permute(1, 2, 0, 3)
        keys, values = torch.cat([past, projected[1:]], dim=2)
        visible = x.new_ones((len(x), keys.shape[1]), dtype=torch.bool).tril(past.shape[2])
        return self._finish(x, attend(projected[0], keys, values, visible).transpose(0, 1).reshape(x.shape), memory)

    def _finish(self, x: Tensor, attended: Tensor, memory: Tensor) -> Tensor:
        rows, x = len(x), self.norms[0](x + self.own_out(attended))
        # The rows take the place of query positions, which is how they share one copy of the source.
        queries = self.cross_in(x).view(1, rows, self.heads, -1).transpose(1, 2)
        attended = attend(queries, memory[0], memory[1]).transpose(1, 2)
        x = self.norms[1](x + self.cross_out(attended.reshape(rows, -1)))
        return self.norms[2](x + self.feed(x))


@dataclass
class State:
    """One source's decoding so far."""

    vocabulary: Tensor  # the token that each column of the scores stands for
    rare: Callable[[Tensor], Tensor]
    memories: list[Tensor]
    controls: Tensor  # (rows, width)
    past: Tensor  # (rows, layers, 2, heads, max_steps, size)
    steps: int = 0

    def select(self, rows: Tensor) -> None:
        """Continue from these rows, which may repeat, and may be fewer than before."""
        moved = (rows != torch.arange(len(rows), device=rows.device)).nonzero().squeeze(1)
        filled = self.past[:, :, :, :, : self.steps]
        filled[moved] = filled[rows[moved]]
        self.past, self.controls = self.past[: len(rows)], self.controls[rows]


class Decoder(nn.Module):
    def __init__(self, model: Any, *, device: str = "cpu", int8: bool = True) -> None:
        super().__init__()
        decoder = model.get_decoder()
        self.opening = model.config.decoder_start_token_id
        self.start, self.end = model.config.bos_token_id, model.config.eos_token_id
        self.encoder = model.get_encoder()
        self.embed, self.embed_norm = decoder.embed_tokens, decoder.layernorm_embedding
        self.layers: Any = nn.ModuleList(_Layer(layer) for layer in decoder.layers)
        self.to(device)
        self.positions = decoder.embed_positions.weight[decoder.embed_positions.offset :].to(device)
        self.output_weight, self.output_bias = model.lm_head.weight.to(device), model.final_logits_bias[0].to(device)
        self.common = _linear(self.output_weight[:COMMON_TOKENS], self.output_bias[:COMMON_TOKENS])
        self.common_count = len(self.common.weight)
        self._memories = lru_cache(maxsize=1)(self._remember)  # a source is decoded, and then its finalists are scored
        if int8 and device == "cpu":
            # The source is read once, so 8 bits would save little there, and every rewrite would share the error.
            linear = (name for name, module in self.named_modules() if isinstance(module, nn.Linear))
            quantize(self, [name for name in linear if not name.startswith("encoder") and not name.endswith("memory")])

    def _remember(self, source: tuple[int, ...]) -> list[Tensor]:
        encoded = self.encoder(torch.tensor([source], device=self.positions.device)).last_hidden_state[0]
        return [layer.remember(encoded) for layer in self.layers]

    def begin(self, source: Sequence[int], allowed: Sequence[int], controls: Tensor, max_steps: int) -> State:
        """Encode a source. `allowed` are tokens to score beyond the common ones; `controls` is (rows, width)."""
        device = self.positions.device
        rare = torch.tensor(sorted({t for t in allowed if t >= self.common_count}), dtype=torch.long, device=device)
        weight, bias = self.output_weight[rare], self.output_bias[rare]
        memories = self._memories(tuple(source))
        heads, size = memories[0].shape[2], memories[0].shape[4]
        state = State(
            vocabulary=torch.cat([torch.arange(self.common_count, device=device), rare]),
            rare=lambda x: nn.functional.linear(x, weight, bias),
            memories=memories,
            controls=controls.to(device),
            past=memories[0].new_empty(len(controls), len(self.layers), 2, heads, max_steps + 1, size),
        )
        self.step(state, torch.full((len(controls),), self.opening, device=device))
        return state

    def score(self, source: Sequence[int], text: Sequence[int], controls: Tensor) -> Tensor:
        """The log-probability of each of a text's tokens, and of its end."""
        # The two opening steps go alone: their huge activations would coarsen the 8-bit scale of all the others.
        state = self.begin(source, [*source, *text], controls, 1)
        tokens = state.vocabulary.new_tensor([self.start, *text, self.end])
        first = self.step(state, tokens[:1])
        x = self.embed_norm(self.embed(tokens[1:-1]) + state.controls + self.positions[2 : len(tokens)])
        for layer, memory, past in zip(self.layers, state.memories, state.past[0], strict=True):
            x = layer.read(x, memory, past)
        columns = torch.searchsorted(state.vocabulary, tokens[1:])
        return torch.cat([first, self._log_probs(state, x)]).gather(1, columns[:, None])[:, 0]

    def _log_probs(self, state: State, x: Tensor) -> Tensor:
        return torch.cat([self.common(x), state.rare(x)], dim=1).log_softmax(dim=1)

    def step(self, state: State, previous: Tensor) -> Tensor:
        """Read one token in each row, and give the next one's log-probabilities over `state.vocabulary`."""
        x = self.embed_norm(self.embed(previous) + state.controls + self.positions[state.steps])
        state.steps += 1
        for number, layer in enumerate(self.layers):
            x = layer(x, state.memories[number], state.past[:, number, :, :, : state.steps])
        return self._log_probs(state, x)

"""The risk that a rewrite is ungrammatical or changes the meaning.

An entailment model accepts most of our slips, since a wrong preposition contradicts nothing. The critic is that model
with an adapter trained on labelled rewrites.
"""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from plainly.neural import low_rank
from plainly_core.storage import BUNDLED_MODELS, Format
from rerank.guards.entailment import DEFAULT_MODEL, load_cross_encoder

_FORMAT = Format("plainly-critic", 1)
_MIDDLE_LAYER = 9  # above it, the states of single words give way to the verdict on entailment
_CALIBRATION = 0.6, 0.2  # a slope and an intercept for the log-odds, fitted on held-out labels


def _changed(source: Sequence[int], text: Sequence[int]) -> list[bool]:
    """For each token of "[CLS] source [SEP] text [SEP]", whether the other sentence lacks it at that place."""
    old, new = [True] * len(source), [True] * len(text)
    for left, right, size in SequenceMatcher(None, source, text, autojunk=False).get_matching_blocks():
        old[left : left + size] = new[right : right + size] = [False] * size
    return [False, *old, False, *new, False]


class Critic(nn.Module):
    def __init__(self, tensors: Mapping[str, Tensor] | None = None, *, rank: int = 16) -> None:
        """Without `tensors`, it is new and ready for training."""
        super().__init__()
        self._tokenizer, model = load_cross_encoder(DEFAULT_MODEL)
        self.reader, width = model.deberta.requires_grad_(False), model.config.hidden_size
        sizes = {"changed": width, "head": 2 * width, "bias": 1}
        start = tensors or {name: torch.zeros(n) for name, n in sizes.items()} | low_rank.new_updates(self.reader, rank)
        self.tensors = nn.ParameterDict({name: nn.Parameter(tensor, not tensors) for name, tensor in start.items()})
        (low_rank.merge if tensors else low_rank.attach)(self.reader, self.tensors)

    def forward(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        """For each source and rewrite, the log-odds that the rewrite is wrong."""
        tokenizer, head = self._tokenizer, self.tensors["head"]
        encoded = [
            tokenizer(list(pair), add_special_tokens=False, split_special_tokens=True).input_ids for pair in pairs
        ]
        opening, end = tokenizer.cls_token_id, tokenizer.sep_token_id
        rows = [[opening, *source, end, *text, end] for source, text in encoded]
        tokens, mask, changed = (
            pad_sequence([torch.tensor(row, device=head.device) for row in part], batch_first=True)
            for part in (rows, [[1] * len(row) for row in rows], [_changed(*pair) for pair in encoded])
        )
        inputs = self.reader.get_input_embeddings()(tokens) + changed.unsqueeze(2) * self.tensors["changed"]
        states = self.reader(inputs_embeds=inputs, attention_mask=mask, output_hidden_states=True).hidden_states
        edits = (states[_MIDDLE_LAYER] * changed.unsqueeze(2)).sum(dim=1) / (
            1 + changed.sum(dim=1, keepdim=True)
        ).sqrt()
        return 0.1 * torch.cat([states[-1][:, 0], edits], dim=1) @ head + self.tensors["bias"]

    @torch.inference_mode()
    def risks(self, source: str, texts: Sequence[str]) -> list[float]:
        """For each text, the probability that it is wrong. The source itself is not."""
        others, (slope, intercept) = [text for text in texts if text != source], _CALIBRATION
        found = (slope * self([(source, text) for text in others]) + intercept).sigmoid().tolist() if others else []
        return [0.0 if text == source else found.pop(0) for text in texts]

    def save(self, path: Path) -> None:
        _FORMAT.save(path, {name: tensor.detach().half().cpu().numpy() for name, tensor in self.tensors.items()}, {})

    @classmethod
    def load(cls, path: Path = BUNDLED_MODELS / "critic.safetensors") -> "Critic":
        with _FORMAT.open(path) as (arrays, _):
            return cls({name: torch.tensor(array).float() for name, array in arrays.items()})

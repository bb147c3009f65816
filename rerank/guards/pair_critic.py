"""Version 1 of the `plainly-critic` format: an adapter that reads a source and a whole rewrite side by side."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import torch
from torch import Tensor, nn

from plainly_core.english.changes import Changes, splice
from plainly_core.networks import low_rank
from rerank.guards.critic import Verdict
from rerank.guards.entailment import DEFAULT_MODEL, load_cross_encoder

_MIDDLE_LAYER = 9
_SLOPE = 0.6
_INTERCEPT = 0.2


def _changed(source: Sequence[int], text: Sequence[int]) -> list[bool]:
    """For each token of "[CLS] source [SEP] text [SEP]", whether the other sentence lacks it at that place."""
    old, new = [True] * len(source), [True] * len(text)
    for left, right, size in SequenceMatcher(None, source, text, autojunk=False).get_matching_blocks():
        old[left : left + size] = new[right : right + size] = [False] * size
    return [False, *old, False, *new, False]


class PairCritic(nn.Module):
    """It knows only whether a rewrite is wrong."""

    def __init__(self, tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        self._tokenizer, model = load_cross_encoder(DEFAULT_MODEL)
        self.reader = model.deberta
        self.tensors = nn.ParameterDict(dict(tensors))
        low_rank.merge(self.reader, self.tensors)

    @torch.inference_mode()
    def _verdict(self, source: str, text: str) -> Verdict:
        tokenizer = self._tokenizer
        head = self.tensors["head"]
        old, new = tokenizer([source, text], add_special_tokens=False, split_special_tokens=True).input_ids
        row = [tokenizer.cls_token_id, *old, tokenizer.sep_token_id, *new, tokenizer.sep_token_id]
        changed = head.new_tensor(_changed(old, new)).unsqueeze(1)
        inputs = self.reader.get_input_embeddings().weight[row] + changed * self.tensors["changed"]
        states = self.reader(inputs_embeds=inputs[None], output_hidden_states=True).hidden_states
        edits = (states[_MIDDLE_LAYER][0] * changed).sum(dim=0) / (1 + changed.sum()).sqrt()
        logit = 0.1 * torch.cat([states[-1][0, 0], edits]) @ head + self.tensors["bias"]
        return Verdict((_SLOPE * logit + _INTERCEPT).sigmoid().item(), omits=0.0, simpler=1.0)

    def each(self, source: str, edits: Sequence[Changes]) -> list[Verdict]:
        return [self._verdict(source, splice(source, edit)) for edit in edits]

    together = each

"""Candidate rewrites of one sentence, made to differ by controls, banned words and the sibling penalty."""

from collections.abc import Sequence
from typing import Any

import torch

from plainly.neural.adapter import Adapter, load_backbone
from plainly.neural.bans import Bans
from plainly.neural.batches import MAX_TOKENS
from plainly.neural.controls import features, measure
from plainly.neural.decoder import Decoder
from plainly.neural.levels import Request
from plainly.neural.search import search
from plainly_core.english.tokens import words
from plainly_core.files.textio import StrPath
from plainly_core.records import Candidate


def _encode(text: str, tokenizer: Any, *, ends: bool = False) -> list[int]:
    # A literal "</s>" in a user's text is text.
    return tokenizer(text, add_special_tokens=ends, split_special_tokens=True, verbose=False).input_ids


class Generator:
    def __init__(self, model: StrPath, *, backbone: str | None = None, device: str = "cpu", int8: bool = True) -> None:
        adapter = Adapter.load(model).requires_grad_(False)
        self._tokenizer, network = load_backbone(backbone or adapter.backbone)
        adapter.merge_into(network)
        self._embed_controls = adapter.embed_controls
        self._decoder = Decoder(network, device=device, int8=int8)
        self._bans = Bans(self._tokenizer)
        self._never = [token for token in self._tokenizer.all_special_ids if token != self._decoder.end]

    def fits(self, sentence: str) -> bool:
        """Whether the sentence is no longer than those that the adapter was trained on."""
        return len(_encode(sentence, self._tokenizer, ends=True)) <= MAX_TOKENS

    @torch.inference_mode()
    def generate(
        self, sentence: str, requests: Sequence[Request], *, beam: int = 1, penalty: float = 1.0
    ) -> list[list[Candidate]]:
        """Up to `beam` rewrites for each request. They depend on nothing but the arguments."""
        source = _encode(sentence, self._tokenizer, ends=True)
        # A word needs other tokens when it moves to or from the start of a sentence.
        forms = {form for word in words(sentence) for form in (word, word.lower(), word[0].upper() + word[1:])}
        allowed = source + _encode(" " + " ".join(sorted(forms)) + "\n" + "\n".join(sorted(forms)), self._tokenizer)
        controls = self._embed_controls(torch.from_numpy(features([request.controls for request in requests])))
        state = self._decoder.begin(source, allowed, controls.repeat_interleave(beam, dim=0), len(source) * 3 // 2 + 8)
        banned = [self._never + self._bans(sentence, request.avoid) for request in requests]
        return [
            [Candidate(self._decode(hypothesis.tokens), hypothesis.score) for hypothesis in group]
            for group in search(self._decoder, state, banned, beam=beam, penalty=penalty)
        ]

    @torch.inference_mode()
    def weakest(self, sentence: str, text: str) -> float:
        """The log-probability of a rewrite's least likely token, under the controls that the rewrite itself has."""
        controls = self._embed_controls(torch.from_numpy(features([measure(sentence, text)])))
        source, tokens = _encode(sentence, self._tokenizer, ends=True), _encode(text, self._tokenizer)
        return self._decoder.score(source, tokens, controls).min().item()

    def _decode(self, tokens: Sequence[int]) -> str:
        return " ".join(self._tokenizer.decode(list(tokens), clean_up_tokenization_spaces=False).split())

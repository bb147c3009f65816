"""Sentences as vectors, for adequacy and for clustering."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from plainly_core.running.hub import load_pretrained

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One row of length 1 for each text."""


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


class SentenceEncoder:
    """A pretrained transformer's token vectors, averaged."""

    def __init__(self, name: str = DEFAULT_MODEL, *, device: str = "cpu") -> None:
        self._tokenizer, self._model = load_pretrained(name, "AutoModel")
        self._model.to(device)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        import torch

        sums = []
        for start in range(0, len(texts), 32):
            batch = self._tokenizer(list(texts[start : start + 32]), padding=True, truncation=True, return_tensors="pt")
            batch = batch.to(self._model.device)
            with torch.inference_mode():
                sums.append((self._model(**batch).last_hidden_state * batch.attention_mask.unsqueeze(2)).sum(dim=1))
        return unit(torch.cat(sums).cpu().numpy())

"""A bigram table small enough to bundle. It needs no compiler, unlike KenLM."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from plainly_core.errors import StrPath
from plainly_core.storage import Format

_FORMAT = Format("plainly-bigrams", 1)


def _keys(pairs: Iterable[tuple[str, str]]) -> np.ndarray:
    """Checksums stand in for the words; about one unseen pair in 10,000 is mistaken for a seen one."""
    return np.array([zlib.crc32(f"{first} {second}".encode()) for first, second in pairs], dtype=np.uint32)


@dataclass(frozen=True)
class BigramModel:
    keys: np.ndarray  # sorted
    values: np.ndarray

    @classmethod
    def train(cls, sentences: Iterable[Sequence[str]], *, min_count: int = 3) -> "BigramModel":
        pairs: Counter[tuple[str, str]] = Counter()
        firsts: Counter[str] = Counter()
        for sentence in sentences:
            pairs.update(pairwise(sentence))
            firsts.update(sentence[:-1])
        kept = {pair: count / firsts[pair[0]] for pair, count in pairs.items() if count >= min_count} or {("", ""): 1}
        keys, rows = np.unique(_keys(kept), return_index=True)
        return cls(keys, np.log(list(kept.values()))[rows].astype(np.float16))

    def log_probabilities(self, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        """The natural log of P(second | first) for lower-case words, or -inf for a pair that was too rare."""
        keys = _keys(pairs)
        rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, self.values[rows].astype(float), -np.inf)

    def save(self, path: StrPath) -> None:
        _FORMAT.save(path, {"keys": self.keys, "values": self.values}, {})

    @classmethod
    def load(cls, path: StrPath) -> "BigramModel":
        with _FORMAT.open(path) as (arrays, _):
            return cls(arrays["keys"], arrays["values"])

"""SARI (Xu et al. 2016) in its three incompatible definitions.

A sentence yields additive statistics. Their sum gives the corpus score, so an oracle or a tuner can try
another choice of outputs without reading any text again.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

VARIANTS = ("easse", "xu", "legacy")
_ORDERS = (1, 2, 3, 4)

_Grams = Counter[tuple[str, ...]]


@cache
def _tokenizer() -> Any:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    return Tokenizer13a()


def tokenize_13a(text: str) -> list[str]:
    return _tokenizer()(text).split()


def _ngrams(tokens: Sequence[str], order: int) -> _Grams:
    return Counter(zip(*(tokens[start:] for start in range(order)), strict=False))


def _ratio(top: Any, bottom: Any) -> np.ndarray:
    """0/0 is 0."""
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=np.asarray(bottom) > 0)


class _Order:
    """A source and its references at one n-gram order. Counts are in references: the source's are multiplied up."""

    def __init__(self, source: Sequence[str], references: Sequence[Sequence[str]], order: int) -> None:
        self.order = order
        self.times = len(references)
        self.source = _ngrams(source, order)
        pooled: _Grams = Counter()
        for reference in references:
            pooled.update(_ngrams(reference, order))
        self.addable = pooled.keys() - self.source.keys()
        self.present = self.times * np.array(list(self.source.values()), dtype=float)
        self.in_references = np.array([pooled[gram] for gram in self.source], dtype=float)

    def _compare(self, outputs: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """For each output: its additions (correct, made, wanted), and how much of each source n-gram it kept."""
        added = []
        kept = []
        for output in outputs:
            grams = _ngrams(output, self.order)
            new = grams.keys() - self.source.keys()
            added.append((len(new & self.addable), len(new), len(self.addable)))
            kept.append([grams.get(gram, 0) for gram in self.source])
        return np.array(added, dtype=float), np.minimum(self.times * np.array(kept, dtype=float), self.present)

    def counts(self, outputs: Sequence[Sequence[str]]) -> np.ndarray:
        """(outputs, add/keep/delete, correct/made/wanted)."""
        added, kept = self._compare(outputs)
        keepable = np.minimum(self.present, self.in_references)
        rows = [added]
        for made, wanted in ((kept, keepable), (self.present - kept, self.present - keepable)):
            parts = (np.minimum(made, wanted), made, np.broadcast_to(wanted, made.shape))
            rows.append(np.stack([part.sum(axis=1) for part in parts], axis=1))
        return np.stack(rows, axis=1)

    def xu_scores(self, outputs: Sequence[Sequence[str]]) -> np.ndarray:
        """(outputs, add/keep/delete). Ratios are averaged over n-gram types, and deletion has only precision."""
        added, kept = self._compare(outputs)
        keepable = np.broadcast_to(np.minimum(self.present, self.in_references), kept.shape)
        deleted = self.present - kept

        def mean_ratio(correct: np.ndarray, total: np.ndarray) -> np.ndarray:
            return _ratio(_ratio(correct, total).sum(axis=1), (total > 0).sum(axis=1))

        well_kept = np.minimum(kept, keepable)
        precision, recall = mean_ratio(well_kept, kept), mean_ratio(well_kept, keepable)
        add = _ratio(2 * added[:, 0], added[:, 1] + added[:, 2])
        keep = _ratio(2 * precision * recall, precision + recall)
        return np.stack([add, keep, mean_ratio(np.maximum(deleted - self.in_references, 0), deleted)], axis=1)


@dataclass(frozen=True)
class SariScore:
    """Each from 0 to 100."""

    sari: float
    add: float
    keep: float
    delete: float


@dataclass(frozen=True)
class Sari:
    variant: str = "easse"

    def _tokens(self, text: str, *, is_source: bool = False) -> list[str]:
        if self.variant == "legacy":
            return text.split() if is_source else tokenize_13a(text)
        return tokenize_13a(text.lower())

    def statistics(self, source: str, outputs: Sequence[str], references: Sequence[str]) -> np.ndarray:
        """One row for each of a source's possible outputs."""
        source_tokens = self._tokens(source, is_source=True)
        reference_tokens = [self._tokens(reference) for reference in references]
        output_tokens = [self._tokens(output) for output in outputs]
        orders = [_Order(source_tokens, reference_tokens, order) for order in _ORDERS]
        if self.variant == "xu":
            parts = np.mean([order.xu_scores(output_tokens) for order in orders], axis=0)
            return np.hstack([parts, np.ones((len(outputs), 1))])  # the last column counts sentences
        return np.stack([order.counts(output_tokens) for order in orders], axis=1).reshape(len(outputs), -1)

    def parts(self, totals: np.ndarray) -> np.ndarray:
        """Add, keep and delete for summed statistics: (..., statistics) to (..., 3)."""
        if self.variant == "xu":
            return 100 * _ratio(totals[..., :3], totals[..., 3:])
        correct, made, wanted = np.moveaxis(totals.reshape(*totals.shape[:-1], len(_ORDERS), 3, 3), -1, 0)
        return 100 * _ratio(2 * correct, made + wanted).mean(axis=-2)

    def value(self, totals: np.ndarray) -> np.ndarray:
        return self.parts(totals).mean(axis=-1)

    def corpus(self, sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]) -> SariScore:
        """`references` holds a list for each source."""
        rows = zip(sources, outputs, references, strict=True)
        parts = self.parts(np.sum([self.statistics(source, [out], refs)[0] for source, out, refs in rows], axis=0))
        return SariScore(float(parts.mean()), *parts.tolist())

    def oracle(self, statistics: Sequence[np.ndarray]) -> float:
        """The score of a reranker that knows the references, given each source's `statistics`.

        It takes each source's best candidate by sentence score, then changes one choice at a time while the corpus
        score rises. That is exact for `xu`, which is a mean, and a close lower bound for the others.
        """
        choices = [int(self.value(rows).argmax()) for rows in statistics]
        totals = np.sum([rows[choice] for rows, choice in zip(statistics, choices, strict=True)], axis=0)
        improved = True
        while improved:
            improved = False
            for position, rows in enumerate(statistics):
                alternatives = totals - rows[choices[position]] + rows
                values = self.value(alternatives)
                if values.max() > values[choices[position]] + 1e-9:
                    choices[position], improved = int(values.argmax()), True
                    totals = alternatives[choices[position]]
        return float(self.value(totals))

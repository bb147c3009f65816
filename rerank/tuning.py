"""Choosing the weights of Equation 2 that give the best SARI on validation data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from plainly_core.metrics.sari import Sari
from plainly_core.records import Record
from rerank.reranker import Reranker, scaled_scores

_STEPS = np.linspace(0.0, 1.0, 21)
_RANDOM_STARTS = 8


@dataclass(frozen=True)
class Tuned:
    weights: dict[str, float]
    sari: float
    equal_weights_sari: float
    oracle: float


class Objective:
    """Corpus SARI as a function of the weights. Every score and every n-gram count is computed once."""

    def __init__(self, features: Sequence[np.ndarray], statistics: Sequence[np.ndarray], sari: Sari) -> None:
        width = max(map(len, features))
        # Short lists are padded with copies of their last row, which lose every tie to it.
        self._features, self._statistics = (
            np.stack([np.pad(rows, ((0, width - len(rows)), (0, 0)), mode="edge") for rows in lists])
            for lists in (features, statistics)
        )
        self._sari = sari

    def __call__(self, weights: np.ndarray) -> float:
        choices = (self._features @ weights).round(9).argmax(axis=1)
        return float(self._sari.value(self._statistics[np.arange(len(choices)), choices].sum(axis=0)))


def _climb(objective: Objective, weights: np.ndarray) -> np.ndarray:
    """Try each share for one weight at a time, the others keeping their proportions, until nothing improves."""
    best = objective(weights)
    while True:
        before = best
        for axis in np.eye(len(weights)):
            rest = weights * (1 - axis)
            for share in _STEPS if rest.any() else ():
                trial = (share * axis + (1 - share) * rest / rest.sum()).round(4)
                if (value := objective(trial)) > best + 1e-9:
                    weights = trial
                    best = value
        if best == before:
            return weights


def best_weights(objective: Objective, count: int, *, seed: int = 1) -> np.ndarray:
    """Non-negative weights that sum to 1. SARI is a step function of them, so the search has several starts."""
    starts = [
        np.full(count, 1 / count),
        *np.random.RandomState(seed).dirichlet(np.ones(count), _RANDOM_STARTS).round(4),
    ]
    return max((_climb(objective, start) for start in starts), key=objective)


def tune(
    reranker: Reranker, records: Iterable[Record], references: Sequence[Sequence[str]], sari: Sari, *, seed: int = 1
) -> Tuned:
    """Tune the weights of the scorers that `reranker` uses."""
    features = []
    statistics = []
    for record, wanted in zip(records, references, strict=True):
        texts, scores = scaled_scores(reranker, record)
        features.append(np.stack(list(scores.values()), axis=1))
        statistics.append(sari.statistics(record.source, texts, wanted))
    names = list(scores)
    objective = Objective(features, statistics, sari)
    weights = best_weights(objective, len(names), seed=seed)
    equal = objective(np.full(len(names), 1 / len(names)))
    return Tuned(dict(zip(names, weights.tolist(), strict=True)), objective(weights), equal, sari.oracle(statistics))

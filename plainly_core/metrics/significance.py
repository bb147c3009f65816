"""How far a score can be trusted: confidence intervals, and tests between systems on the same sentences."""

from collections.abc import Callable, Sequence

import numpy as np


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> float:
    """The two-sided p. One pair proves nothing."""
    from scipy.stats import ttest_rel

    differences = {round(new - old, 9) for old, new in zip(first, second, strict=True)}
    if len(differences) <= 1:  # the t-test divides by their spread
        return 1.0 if differences == {0} or len(first) <= 1 else 0.0
    return float(ttest_rel(first, second).pvalue)


def margin(values: Sequence[float]) -> float | None:
    """Half the width of the mean's 95% interval, by Student's t."""
    from scipy.stats import sem, t

    return float(t.ppf(0.975, len(values) - 1) * sem(values)) if len(values) > 1 else None


def resample(statistics: np.ndarray, score: Callable[[np.ndarray], np.ndarray], count: int, seed: int) -> np.ndarray:
    """The scores of `count` corpora drawn with replacement (Koehn 2004), from each sentence's additive statistics.

    The draws depend only on the seed and the number of sentences, so those of two systems are paired.
    """
    random = np.random.RandomState(seed)
    size = len(statistics)
    draws = (np.bincount(random.randint(size, size=size), minlength=size) for _ in range(count))
    return score(np.array([times @ statistics for times in draws]))


def bootstrap_p(differences: np.ndarray, observed: float) -> float:
    """The two-sided p: how often the resampled differences, centred on zero, are as large as the observed one."""
    as_large = np.abs(differences - differences.mean()) >= abs(observed) - 1e-9
    return float((as_large.sum() + 1) / (len(differences) + 1))

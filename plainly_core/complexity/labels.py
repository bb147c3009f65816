"""Complexity labels: read from ratings, or derived from text at several levels."""

import logging
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

import numpy as np

from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import words
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.tables import iter_rows, numeric_rows
from plainly_core.files.textio import iter_lines, parse_number
from plainly_core.method.loss_weights import HARDEST

logger = logging.getLogger(__name__)

T = TypeVar("T")
Rated = list[tuple[str, float]]


def word_level(counts: Sequence[float]) -> int:
    """Algorithm 1, given a word's count at each level, the easiest first.

    It stops at the first level that loses the word, as the paper's text says and its pseudocode does not.
    """
    level = len(counts) - 1
    while level > 0 and counts[level - 1] >= 0.7 * counts[level] and counts[level - 1] >= 0.4 * counts[-1]:
        level -= 1
    return level


def _level_step(paths: Sequence[StrPath]) -> float:
    if len(paths) < 2:
        raise PlainlyError("give at least two levels: one file for each, the easiest first")
    return HARDEST / (len(paths) - 1)


def label_words(paths: Sequence[StrPath], *, min_count: int = 3) -> Rated:
    """Label the words of a corpus that has one file for each level, the easiest first."""
    step = _level_step(paths)
    counts = [Counter(word for line in iter_lines(path) for word in words(line.lower())) for path in paths]
    return [
        (word, step * word_level([level[word] for level in counts]))
        for word, total in sorted(sum(counts, Counter()).items())
        if total >= min_count and word.isalpha()
    ]


def label_sentences(paths: Sequence[StrPath]) -> Rated:
    """Give each sentence the level of its file. One that stands at several levels takes the easiest."""
    step = _level_step(paths)
    labels: dict[str, float] = {}
    for level, path in enumerate(paths):
        for line in iter_lines(path):
            for sentence in split_sentences(line):
                labels.setdefault(sentence, step * level)
    return list(labels.items())


def read_ratings(path: StrPath) -> Rated:
    """Read rows of an item and its rating. Several ratings on a row are averaged, and a header row is skipped."""
    rated = []
    for number, cells in numeric_rows(iter_rows(path), path):
        ratings = [cell for cell in cells[1:] if cell]
        if not ratings or not cells[0]:
            raise InputError(path, "expected text, a tab or another separator, and a rating", number)
        rated.append((cells[0], fmean(parse_number(cell, path, number) for cell in ratings)))
    if not rated:
        raise InputError(path, "holds no ratings")
    (item, last) = rated[-1]
    others = sum(rating for _, rating in rated[:-1])
    # "Total" is also a word to rate, so the name alone proves nothing.
    if len(rated) > 2 and re.search(r"\b(?:totals?|sum)\b", item.lower()) and math.isclose(last, others, rel_tol=0.01):
        logger.warning("%s", InputError(path, "this row is the sum of the others, so it is left out", number))
        rated.pop()
    return rated


def rescale(sets: Sequence[Rated], scale: Sequence[float] | None) -> list[Rated]:
    """Map ratings from `scale` (easiest, hardest) to 0..4. The default scale is the first set's range."""
    values = [value for _, value in sets[0]]
    if len(set(values)) < 2 or (scale and scale[0] == scale[1]):
        raise PlainlyError("there is nothing to learn without at least two different ratings")
    easiest, hardest = scale or (min(values), max(values))
    if min(values) < min(easiest, hardest) or max(values) > max(easiest, hardest):
        raise PlainlyError(f"the ratings run from {min(values):g} to {max(values):g}, which is outside --scale")
    return [[(item, HARDEST * (v - easiest) / (hardest - easiest)) for item, v in rated] for rated in sets]


def split(items: Sequence[T], seed: int) -> tuple[list[T], list[T], list[T]]:
    """The paper's split: 90% for training, 5% for validation and 5% for testing."""
    if len(items) < 40:
        raise PlainlyError(f"{len(items)} labelled items are too few to train and test on; at least 40 are needed")
    shuffled = [items[index] for index in np.random.RandomState(seed).permutation(len(items))]
    held = len(items) // 20
    return shuffled[2 * held :], shuffled[:held], shuffled[held : 2 * held]


def columns(rated: Rated) -> tuple[list[str], np.ndarray]:
    return [item for item, _ in rated], np.array([value for _, value in rated])


def baseline(train: Sequence[float], test: Sequence[float]) -> np.ndarray:
    """The baselines of Tables 1 and 2: one feature, scaled to 0..4 by its range on the training set."""
    return np.interp(test, (min(train), max(train)), (0.0, HARDEST))


@dataclass(frozen=True)
class Agreement:
    """A row of Table 1 or Table 2."""

    model: str
    pearson: float
    mse: float


def agreement(predictions: Mapping[str, np.ndarray], labels: np.ndarray) -> list[Agreement]:
    """A constant prediction has no correlation, which is reported as 0."""
    return [
        Agreement(
            model,
            float(np.corrcoef(values, labels)[0, 1]) if np.ptp(values) and np.ptp(labels) else 0.0,
            float(np.mean((values - labels) ** 2)),
        )
        for model, values in predictions.items()
    ]

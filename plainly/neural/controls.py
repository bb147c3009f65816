"""Controls: four properties of a rewrite, measured on training pairs and asked for when decoding."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from statistics import fmean

import numpy as np

from plainly_core.complexity.word import rate_common_words
from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import words

MAX_TOKENS = 128  # in a source or its rewrite

# The range of each control, and the steps that it is cut into. Stored adapters depend on these.
_RANGES = np.array([(0.4, 1.6), (0.0, 0.64), (0.5, 1.3), (0.0, 2.0)])
_STEPS = 8
FEATURES = len(_RANGES) * _STEPS


@dataclass(frozen=True)
class Controls:
    length: float  # the rewrite's characters over the source's
    rewriting: float  # the share of the rewrite's words that are new or moved
    difficulty: float  # the mean complexity of its content words over the source's
    splits: float  # sentences gained

    @property
    def is_close(self) -> bool:
        """Whether the rewrite is an edit of its source, and not a summary or a free paraphrase."""
        return self.length >= 0.7 and self.rewriting <= 0.4


def _difficulty(text: str) -> float:
    # The constant steadies the ratio for sentences of very easy words.
    return 0.3 + fmean(rate_common_words(text).values() or [0.0])


def measure(source: str, target: str) -> Controls:
    from rapidfuzz.distance import LCSseq

    before, after = words(source.lower()), words(target.lower())
    return Controls(
        length=len(target) / max(len(source), 1),
        rewriting=1 - LCSseq.similarity(before, after) / max(len(after), 1),
        difficulty=_difficulty(target) / _difficulty(source),
        splits=len(split_sentences(target)) - len(split_sentences(source)),
    )


def _thermometers(controls: Controls) -> np.ndarray:
    """Each control fills its steps like a thermometer, so near values share what is learned."""
    filled = _STEPS * (np.array(astuple(controls)) - _RANGES[:, 0]) / (_RANGES[:, 1] - _RANGES[:, 0])
    return np.clip(filled[:, None] - np.arange(_STEPS), 0.0, 1.0).flatten() - 0.5


def features(requests: Sequence[Controls | None]) -> np.ndarray:
    """(requests, FEATURES). None asks for nothing."""
    rows = [np.zeros(FEATURES) if request is None else _thermometers(request) for request in requests]
    return np.array(rows, dtype=np.float32)

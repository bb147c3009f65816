"""How much easier a rewrite is than its source, if it means the same. It needs no neural model."""

import math
from statistics import fmean
from typing import NamedTuple

from plainly_core.english.lexicon import is_content_word, zipf
from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import tokens, words


class Features(NamedTuple):
    constant: float
    shorter_sentences: float
    commoner_words: float
    rewriting: float


# By recipes/adapter/fit_meaning.py, on people's ratings of simplicity in SimpEval 2022. They also favour
# lost content, which is left out here on purpose.
_WEIGHTS = Features(constant=-1.95, shorter_sentences=0.5, commoner_words=0.39, rewriting=3.95)
_COMMON = 5.0  # on the Zipf scale


def _sentence_length(text: str) -> float:
    """In words, as a reader meets them: a long sentence counts for each of its words."""
    lengths = [len(words(sentence)) for sentence in split_sentences(text)]
    return max(sum(length**2 for length in lengths) / max(sum(lengths), 1), 8.0)


def _rarity(text: str) -> float:
    content = [word for word in words(text.lower()) if is_content_word(word)]
    return fmean(max(_COMMON - zipf(word), 0.0) for word in content) if content else 0.0


def features(source: str, text: str) -> Features:
    from rapidfuzz.distance import Levenshtein

    return Features(
        constant=1.0,
        shorter_sentences=math.log(_sentence_length(source) / _sentence_length(text)),
        commoner_words=_rarity(source) - _rarity(text),
        rewriting=min(Levenshtein.normalized_distance(tokens(source.lower()), tokens(text.lower())), 0.5),
    )


def gain(source: str, text: str) -> float:
    """From 0 to 1."""
    return 1 / (1 + math.exp(-sum(weight * x for weight, x in zip(_WEIGHTS, features(source, text), strict=True))))

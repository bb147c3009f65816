"""Word complexity by linear regression (section 3.1.1)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean

import numpy as np

from plainly_core.complexity.labels import Agreement, Rated, agreement, baseline, columns, split
from plainly_core.english.lexicon import is_content_word, syllables, zipf
from plainly_core.english.tokens import words as split_into_words
from plainly_core.errors import StrPath
from plainly_core.files.vectors import Vectors, read_vectors
from plainly_core.method.loss_weights import HARDEST
from plainly_core.storage import BUNDLED_MODELS, Format

_FORMAT = Format("plainly-word-complexity", 1)
_STORED_WORDS = 100_000
_HARD = 1.2


def _features(words: Sequence[str]) -> np.ndarray:
    return np.array([[len(word), syllables(word), zipf(word), 1.0] for word in words]).reshape(-1, 4)


@dataclass(frozen=True)
class WordComplexity:
    """A word's vector only ever enters as one dot product, so that number is stored and the vectors are not."""

    coefficients: np.ndarray  # length, syllables, frequency, constant
    vector_terms: Mapping[str, float]

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        lowered = [word.lower() for word in words]
        terms = np.array([self.vector_terms.get(word, 0.0) for word in lowered])
        return np.clip((_features(lowered) * self.coefficients).sum(axis=1) + terms, 0.0, HARDEST)

    def save(self, path: StrPath) -> None:
        terms = np.array(list(self.vector_terms.values()), dtype=np.float32)
        arrays = {"coefficients": self.coefficients, "vector_terms": terms}
        _FORMAT.save(path, arrays, {"words": "\n".join(self.vector_terms)})

    @classmethod
    def load(cls, path: StrPath | None = None) -> "WordComplexity":
        """Load a stored model, or the bundled one."""
        if path is None:
            return _bundled()
        with _FORMAT.open(path) as (arrays, fields):
            terms = zip(fields["words"].split("\n"), arrays["vector_terms"].tolist(), strict=False)
            return cls(arrays["coefficients"], dict(terms))


@cache
def _bundled() -> WordComplexity:
    return WordComplexity.load(BUNDLED_MODELS / "word-complexity.safetensors")


@lru_cache(maxsize=200_000)
def word_complexity(word: str) -> float:
    """By the bundled model."""
    return float(_bundled()([word])[0])


def rate_common_words(sentence: str) -> dict[str, float]:
    """The bundled model's ratings of a sentence's content words. Capitalised ones may be names, and are left out."""
    common = [word for word in split_into_words(sentence) if word.islower() and is_content_word(word)]
    return {word: word_complexity(word) for word in common}


def hard_words(sentence: str) -> list[str]:
    """The words worth steering away from, the hardest first."""
    ratings = rate_common_words(sentence)
    return sorted((word for word in ratings if ratings[word] >= _HARD), key=lambda word: -ratings[word])


def _fit(train: Rated, valid: Rated, vectors: Vectors) -> WordComplexity:
    """Least squares with a ridge penalty, whose strength is chosen on the validation words."""
    from sklearn.linear_model import Ridge

    size = len(next(iter(vectors.values()), ()))
    # Centred, so that a word with no vector counts as an average word.
    matrix = np.array(list(vectors.values()), dtype=np.float64).reshape(len(vectors), size)
    rows = {word: row for row, word in enumerate(vectors)}
    if vectors:
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9
        matrix -= matrix[[rows[word] for word, _ in train if word in rows] or [0]].mean(axis=0)

    def design(rated: Rated) -> tuple[np.ndarray, np.ndarray]:
        words, labels = columns(rated)
        embedded = np.array([matrix[rows[word]] if word in rows else np.zeros(size) for word in words])
        return np.hstack([_features(words)[:, :3], embedded]), labels

    training = design(train)
    validation = design(valid)
    best = max((Ridge(alpha).fit(*training) for alpha in (0.01, 0.1, 1, 10, 100)), key=lambda m: m.score(*validation))
    terms = (matrix @ best.coef_[3:]).astype(np.float32).tolist()
    return WordComplexity(np.append(best.coef_[:3], best.intercept_), dict(zip(vectors, terms, strict=True)))


def split_words(rated: Rated, seed: int) -> tuple[Rated, Rated, Rated]:
    """The 90/5/5 split. "Apple" and "apple" are one word, or one could be trained on and the other tested."""
    ratings = defaultdict(list)
    for word, rating in rated:
        ratings[word.lower()].append(rating)
    return split([(word, fmean(values)) for word, values in sorted(ratings.items())], seed)


def train_word_complexity(
    rated: Rated, *, vectors: StrPath | None = None, seed: int = 1
) -> tuple[WordComplexity, list[Agreement]]:
    """Train on 90% of the words, and return the model with Table 1 for the 5% held out for testing."""
    from wordfreq import top_n_list

    train, valid, test = split_words(rated, seed)
    wanted = {word.lower() for word, _ in rated} | set(top_n_list("en", _STORED_WORDS))
    model = _fit(train, valid, read_vectors(vectors, wanted) if vectors else {})
    seen, _ = columns(train)
    held, labels = columns(test)
    predictions = {
        "Frequency baseline": baseline([-zipf(word) for word in seen], [-zipf(word) for word in held]),
        "Length baseline": baseline([len(word) for word in seen], [len(word) for word in held]),
        "LinReg": model(held),
    }
    return model, agreement(predictions, labels)

"""Paragraph Vectors (Le and Mikolov 2014, distributed bag of words): trained by gensim, and inferred without it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from plainly_core.english.tokens import tokens
from plainly_core.errors import PlainlyError, StrPath, require
from plainly_core.storage import Format
from rerank.encoders import unit

_FORMAT = Format("plainly-paragraph-vectors", 1)
_NEGATIVES = 5  # for each word
_NOISE_WORDS = 192
_SAMPLE = 1e-4  # words that are more frequent than this are often skipped
# Steps of inference. They add up to the learning rates of gensim's 30 passes from 0.05 down to 0.001.
_STEPS = (0.02, 0.045, 0.1, 0.2, 0.4)


class _Documents:
    """gensim reads its corpus once for each epoch."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._sentences = sentences

    def __iter__(self) -> Iterator[Any]:
        tagged = require("gensim.models.doc2vec", extra="doc2vec").TaggedDocument
        return (tagged(tokens(sentence.lower()), [tag]) for tag, sentence in enumerate(self._sentences))


def train_doc2vec(sentences: Iterable[str], *, size: int = 100, epochs: int = 5, seed: int = 1) -> Any:
    """gensim's model. `sentences` must give the same sentences each time that it is read."""
    doc2vec = require("gensim.models.doc2vec", extra="doc2vec")
    documents = _Documents(sentences)
    # One worker, because gensim's threads race and make every run differ.
    model = doc2vec.Doc2Vec(
        vector_size=size, dm=0, negative=_NEGATIVES, workers=1, min_count=2, sample=_SAMPLE, seed=seed
    )
    model.build_vocab(documents)
    if not len(model.wv):
        raise PlainlyError("the text is too short to train Paragraph Vectors: no word occurs twice")
    model.train(documents, total_examples=model.corpus_count, epochs=epochs, start_alpha=0.05)
    return model


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-values.clip(-30, 30)))


class ParagraphVectors:
    """Inference needs only the vocabulary and the output weights.

    Storing those, and not gensim's pickle, keeps the file small, safe to open and independent of gensim's version.
    """

    def __init__(self, counts: dict[str, int], output_weights: np.ndarray) -> None:
        self._counts = counts
        self._weights = output_weights
        self._rows = {word: row for row, word in enumerate(counts)}
        rarity = _SAMPLE * sum(counts.values()) / np.array(list(counts.values()))
        self._kept = np.minimum(np.sqrt(rarity) + rarity, 1.0)  # the chance that gensim does not skip each word
        # gensim draws noise words at random. Evenly spaced quantiles of the same distribution stand for them all.
        chances = np.cumsum(np.array(list(counts.values())) ** 0.75)
        drawn = np.searchsorted(chances, chances[-1] * (np.arange(_NOISE_WORDS) + 0.5) / _NOISE_WORDS)
        self._noise = output_weights[drawn].astype(np.float64)
        curvature, self._axes = np.linalg.eigh(self._noise.T @ self._noise / _NOISE_WORDS)
        self._curvature = (_NEGATIVES + 1) / 4 * curvature  # a bound, for one word; 1/4 is the sigmoid's top slope

    @classmethod
    def from_gensim(cls, model: Any) -> "ParagraphVectors":
        return cls({word: int(model.wv.get_vecattr(word, "count")) for word in model.wv.index_to_key}, model.syn1neg)

    def save(self, path: StrPath) -> None:
        _FORMAT.save(path, {"output_weights": self._weights}, {"counts": self._counts})

    @classmethod
    def load(cls, path: StrPath) -> "ParagraphVectors":
        with _FORMAT.open(path) as (arrays, fields):
            return cls(fields["counts"], arrays["output_weights"])

    def _bags(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """How often each text counts each of their words, (texts, words); and those words' weights."""
        found = [[self._rows[word] for word in tokens(text.lower()) if word in self._rows] for text in texts]
        rows, columns = np.unique(np.array([row for text in found for row in text], dtype=int), return_inverse=True)
        bags = np.zeros((len(texts), len(rows)))
        np.add.at(bags, (np.repeat(np.arange(len(texts)), list(map(len, found))), columns), 1)
        return bags * self._kept[rows], self._weights[rows].astype(np.float64)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Follow the mean path of gensim's `infer_vector` from zero, for all texts at once and with no randomness.

        Each step is damped along the directions that curve most, so that a few long ones do.
        """
        bags, own = self._bags(texts)
        lengths = bags.sum(axis=1, keepdims=True)
        vectors = np.zeros((len(texts), own.shape[1]))
        for step in _STEPS:
            pull = (bags * _sigmoid(-vectors @ own.T)) @ own
            push = _sigmoid(vectors @ self._noise.T) @ self._noise * (lengths * _NEGATIVES / _NOISE_WORDS)
            vectors += ((pull - push) @ self._axes / (1 / step + lengths * self._curvature)) @ self._axes.T
        return unit(vectors).astype(np.float32)

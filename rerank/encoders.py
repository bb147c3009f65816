"""Sentences as vectors, for adequacy and for clustering."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from plainly_core.errors import PlainlyError, require
from plainly_core.hub import load_pretrained
from plainly_core.storage import Format
from plainly_core.textio import StrPath
from plainly_core.tokens import tokens

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_FORMAT = Format("plainly-paragraph-vectors", 1)
_INFERENCE_RATES = np.linspace(0.05, 0.001, 30).tolist()


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One row of length 1 for each text."""


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


class SentenceEncoder:
    """A pretrained transformer's token vectors, averaged."""

    def __init__(self, name: str = DEFAULT_MODEL) -> None:
        self._tokenizer, self._model = load_pretrained(name, "AutoModel")

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        import torch

        sums = []
        for start in range(0, len(texts), 32):
            batch = self._tokenizer(list(texts[start : start + 32]), padding=True, truncation=True, return_tensors="pt")
            with torch.inference_mode():
                sums.append((self._model(**batch).last_hidden_state * batch.attention_mask.unsqueeze(2)).sum(dim=1))
        return _unit(torch.cat(sums).numpy())


class _Documents:
    """gensim reads its corpus once for each epoch."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._sentences = sentences

    def __iter__(self) -> Iterator[Any]:
        tagged = require("gensim.models.doc2vec", extra="doc2vec").TaggedDocument
        return (tagged(tokens(sentence.lower()), [tag]) for tag, sentence in enumerate(self._sentences))


def _doc2vec(size: int, **options: Any) -> Any:
    # One worker, because gensim's threads race and make every run differ.
    doc2vec = require("gensim.models.doc2vec", extra="doc2vec")
    return doc2vec.Doc2Vec(vector_size=size, dm=0, negative=5, workers=1, **options)


class ParagraphVectors:
    """Le and Mikolov 2014 (distributed bag of words), through gensim's Doc2Vec.

    Inference needs only the vocabulary and the output weights. Storing those, and not gensim's pickle, keeps the file
    small, safe to open and independent of gensim's version.
    """

    def __init__(self, counts: dict[str, int], output_weights: np.ndarray) -> None:
        self._counts = counts
        # No words are dropped at random: two candidates may differ in nothing but a common word.
        self._model = _doc2vec(output_weights.shape[1], sample=0, min_count=1, sorted_vocab=0)
        self._model.build_vocab_from_freq(counts)
        rows = {word: row for row, word in enumerate(counts)}
        self._weights = output_weights
        self._model.syn1neg = output_weights[[rows[word] for word in self._model.wv.index_to_key]]

    @classmethod
    def train(cls, sentences: Iterable[str], *, size: int = 100, epochs: int = 5, seed: int = 1) -> "ParagraphVectors":
        """`sentences` must give the same sentences each time that it is read."""
        model, documents = _doc2vec(size, min_count=2, sample=1e-4, seed=seed), _Documents(sentences)
        model.build_vocab(documents)
        if not len(model.wv):
            raise PlainlyError("the text is too short to train Paragraph Vectors: no word occurs twice")
        model.train(documents, total_examples=model.corpus_count, epochs=epochs, start_alpha=0.05)
        return cls({word: int(model.wv.get_vecattr(word, "count")) for word in model.wv.index_to_key}, model.syn1neg)

    def save(self, path: StrPath) -> None:
        _FORMAT.save(path, {"output_weights": self._weights}, {"counts": self._counts})

    @classmethod
    def load(cls, path: StrPath) -> "ParagraphVectors":
        with _FORMAT.open(path) as (arrays, fields):
            return cls(fields["counts"], arrays["output_weights"])

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """gensim's `infer_vector`, but from zero and with a fixed seed. Its own start depends on Python's `hash`."""
        from gensim.models.doc2vec_inner import train_document_dbow

        vectors = np.zeros((len(texts), self._model.vector_size), dtype=np.float32)
        work, unlocked = np.zeros(self._model.layer1_size, dtype=np.float32), np.ones(1, dtype=np.float32)
        for row, text in enumerate(texts):
            self._model.random.seed(0)
            words = tokens(text.lower())
            fixed = {"learn_words": False, "learn_hidden": False, "doctags_lockf": unlocked}
            for rate in _INFERENCE_RATES:
                train_document_dbow(self._model, words, [0], rate, work, doctag_vectors=vectors[row : row + 1], **fixed)
        return _unit(vectors)

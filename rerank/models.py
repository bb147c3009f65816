"""The folder of trained scorers, and the defaults for whatever it lacks."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from plainly_core.english.sentences import split_sentences
from plainly_core.errors import InputError, StrPath
from plainly_core.files.textio import iter_lines, parse_object, read_lines
from plainly_core.files.writing import write_lines
from plainly_core.language_models.neural import NeuralModel
from plainly_core.language_models.ngram import NgramModel, train_ngram_model
from plainly_core.storage import Format
from rerank.encoders import Encoder, SentenceEncoder
from rerank.guards.entailment import LARGE_MODEL, Entailment
from rerank.paragraph_vectors import ParagraphVectors, train_doc2vec

if TYPE_CHECKING:
    from plainly_core.complexity.cnn import SentenceComplexity
    from rerank.guards.critic import Critic

logger = logging.getLogger(__name__)

_FORMAT = Format("plainly-scorers", 1)
_MANIFEST = "scorers.json"
_FLUENCY = ("fluency.klm", "fluency.arpa")
_ADEQUACY = "adequacy.safetensors"
SIMPLICITY = "simplicity.safetensors"


class Models:
    """Each model is loaded when it is first needed."""

    def __init__(self, folder: StrPath | None = None, *, device: str = "cpu") -> None:
        self._device = device
        self._folder = None if folder is None else Path(folder)
        if self._folder is None:
            return
        names = (*_FLUENCY, _ADEQUACY, SIMPLICITY)
        if not any((self._folder / name).is_file() for name in names):
            raise InputError(self._folder, f"expected a folder from `plainly-rerank train`, with {' or '.join(names)}")
        if (manifest := self._folder / _MANIFEST).exists():
            _FORMAT.check(parse_object("\n".join(read_lines(manifest)), manifest), manifest)

    def _find(self, *names: str) -> Path | None:
        if self._folder is None:
            return None
        found = next((self._folder / name for name in names if (self._folder / name).is_file()), None)
        if found is None:
            logger.warning("%s has no %s, so the default model takes its place", self._folder, names[0])
        return found

    @cached_property
    def language_model(self) -> NgramModel | NeuralModel:
        path = self._find(*_FLUENCY)
        return NgramModel(path) if path else NeuralModel(device=self._device)

    @cached_property
    def encoder(self) -> Encoder:
        path = self._find(_ADEQUACY)
        return ParagraphVectors.load(path) if path else SentenceEncoder(device=self._device)

    @cached_property
    def entailment(self) -> Entailment:
        return Entailment(device=self._device)

    @cached_property
    def large_entailment(self) -> Entailment:
        """The critic's backbone, so that there is no more to download."""
        return Entailment(LARGE_MODEL, device=self._device, int8=self._device == "cpu")

    @cached_property
    def critic(self) -> "Critic":
        from rerank.guards.critic import load_critic

        return load_critic(device=self._device)

    @cached_property
    def complexity(self) -> "SentenceComplexity":
        from plainly_core.complexity.cnn import SentenceComplexity

        return SentenceComplexity.load(self._find(SIMPLICITY)).to(self._device)


@dataclass(frozen=True)
class _Sentences:
    """The sentences of text files, read afresh each time so that a large corpus need not fit in memory."""

    paths: Sequence[StrPath]

    def __iter__(self) -> Iterator[str]:
        return (sentence for path in self.paths for line in iter_lines(path) for sentence in split_sentences(line))


def train_text_models(paths: Sequence[StrPath], folder: Path, *, seed: int = 1) -> None:
    """Train the models of fluency and adequacy on plain text, with a sentence or a paragraph on each line."""
    for path in paths:
        if not any(True for _ in _Sentences([path])):
            raise InputError(path, "holds no text")
    logger.info("training the 5-gram language model")
    train_ngram_model(_Sentences(paths), folder / _FLUENCY[0])
    logger.info("training Paragraph Vectors")
    ParagraphVectors.from_gensim(train_doc2vec(_Sentences(paths), seed=seed)).save(folder / _ADEQUACY)


def write_manifest(folder: Path) -> None:
    write_lines(folder / _MANIFEST, [json.dumps(_FORMAT.header())])

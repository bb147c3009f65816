"""What a rewrite, by a person or any model, changed and what it left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

from plainly.checking.alignment import align
from plainly.documents import Document
from plainly.documents.places import places_of
from plainly_core.english.tokens import plain_typography
from plainly_core.errors import PlainlyError
from plainly_core.files import limits
from rerank.guards.meaning import Comparison, compare
from rerank.models import Models


@dataclass(frozen=True)
class Pair:
    """Sentences of the original and those that stand for them. Either side may be empty, and then has no line."""

    original: str
    rewrite: str
    original_line: int | None
    rewrite_line: int | None
    risk: float  # the estimated probability that the rewrite changes or invents something
    changed: tuple[str, ...]
    omitted: tuple[str, ...]


class _Sentence(NamedTuple):
    text: str
    line: int


def _sentences(document: Document) -> list[_Sentence]:
    found = [
        _Sentence(place.source, document.position(passage.offset(place.start))[0])
        for passage in document.passages()
        for place in places_of(passage)
    ]
    if len(found) > limits.ALIGNED:
        raise PlainlyError(f"{len(found):,} sentences are over the limit of {limits.ALIGNED:,} that can be aligned")
    return found


class Verifier:
    """Threads may share one."""

    def __init__(self, *, device: str = "cpu") -> None:
        self._models = Models(device=device)
        self._busy = Lock()

    def _compare(self, original: str, rewrite: str) -> Comparison:
        with self._busy:
            return compare(original, rewrite, self._models)

    def _pair(self, old: Sequence[_Sentence], new: Sequence[_Sentence]) -> Pair:
        original, rewrite = (" ".join(sentence.text for sentence in side) for side in (old, new))
        found = self._compare(original, rewrite)
        first, second = (side[0].line if side else None for side in (old, new))
        return Pair(original, rewrite, first, second, round(found.risk, 4), found.changed, found.omitted)

    def lines(self, originals: Sequence[str], rewrites: Sequence[str]) -> Iterator[Pair]:
        for line, (original, rewrite) in enumerate(zip(originals, rewrites, strict=True), 1):
            yield self._pair([_Sentence(original, line)], [_Sentence(rewrite, line)])

    def documents(self, original: Document, rewrite: Document) -> Iterator[Pair]:
        old, new = _sentences(original), _sentences(rewrite)
        texts = [plain_typography(sentence.text) for sentence in (*old, *new)]
        known = set(texts[: len(old)])
        if not texts:
            return
        with self._busy:
            vectors = self._models.encoder.encode(texts)
        for sources, rewrites in align(
            vectors[: len(old)], vectors[len(old) :], [t in known for t in texts[len(old) :]]
        ):
            yield self._pair([old[index] for index in sources], [new[index] for index in rewrites])

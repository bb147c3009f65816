"""Generate many rewrites of a sentence, and let `rerank` choose among them."""

from collections.abc import Sequence
from dataclasses import replace

from plainly.engine import Choice
from plainly.neural.blemishes import blemishes
from plainly.neural.generator import Generator
from plainly.neural.levels import LEVELS
from plainly_core.records import Candidate
from plainly_core.storage import BUNDLED_MODELS
from plainly_core.textio import StrPath
from rerank import Reranker


def with_source(source: str, rewrites: Sequence[Candidate]) -> list[Candidate]:
    """Add the source itself, as likely as the likeliest rewrite: doing nothing is always an option."""
    return [*rewrites, Candidate(source, max((c.score for c in rewrites if c.score is not None), default=0.0))]


class NeuralEngine:
    def __init__(
        self, level: str, *, keep: Sequence[str], model: StrPath | None, backbone: str | None, device: str
    ) -> None:
        self._level = LEVELS[level]
        self._generator = Generator(model or BUNDLED_MODELS, backbone=backbone, device=device)
        self._reranker = Reranker(self._level.weights, clusters=0, guards=level, keep=keep, device=device)

    def fits(self, sentence: str) -> bool:
        return self._generator.fits(sentence)

    def rank(self, sentence: str, finalists: int) -> Choice:
        level = self._level
        groups = self._generator.generate(sentence, level.requests, beam=level.beam, penalty=level.penalty)
        rewrites = [replace(c, rejected=tuple(blemishes(sentence, c.text))) for group in groups for c in group]
        sound = with_source(sentence, [candidate for candidate in rewrites if not candidate.rejected])
        ranking = self._reranker.rerank(sentence, sound, finalists=finalists)
        garbled = {candidate.text: candidate for candidate in rewrites if candidate.rejected}
        return Choice(replace(ranking, candidates=(*ranking.candidates, *garbled.values())))

"""Generate many rewrites of a sentence, and let `rerank` choose among them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from plainly import tree_engine
from plainly.engine import Choice
from plainly.neural.blemishes import blemishes
from plainly.neural.generator import Generator
from plainly.neural.levels import LEVELS, WEIGHTS
from plainly.neural.recombining import recombine
from plainly_core.records import Candidate
from plainly_core.storage import BUNDLED_MODELS
from plainly_core.textio import StrPath
from rerank import Ranking, Reranker

_WEAKEST = -4.6  # the least log-probability of any one token


def screen(source: str, rewrites: Sequence[Candidate], floor: float) -> tuple[list[Candidate], list[Candidate]]:
    """The candidates worth reranking, recombinations and the source included; and the others, with the reasons."""
    slips = cache(partial(blemishes, source))  # requests often give the same text
    clean = [rewrite for rewrite in rewrites if not slips(rewrite.text)]
    best = {c.text: c for c in sorted([*rewrites, *recombine(source, clean, floor)], key=lambda c: c.score or 0.0)}
    sound: list[Candidate] = []
    faulty: list[Candidate] = []
    for candidate in (c for c in reversed(best.values()) if c.text != source):
        reasons = [*slips(candidate.text), *["the model is unsure of it"] * ((candidate.score or 0.0) < floor)]
        (faulty if reasons else sound).append(replace(candidate, rejected=tuple(reasons)))
    # Doing nothing is always an option, and as likely as the likeliest rewrite.
    return [*sound, Candidate(source, max((c.score or 0.0 for c in sound), default=0.0))], faulty


def choose(source: str, pool: Sequence[Candidate], reranker: Reranker, generator: Generator, finalists: int) -> Ranking:
    """Rerank, and have the model proofread the finalists: a mean score hides one bad word."""

    def proofread(source: str, text: str) -> list[str]:
        return ["reads badly"] if generator.weakest(source, text) < _WEAKEST else []

    return reranker.rerank(source, pool, finalists=finalists, veto=proofread)


class NeuralEngine:
    def __init__(
        self, level: str, *, keep: Sequence[str], model: StrPath | None, backbone: str | None, device: str
    ) -> None:
        self._level = LEVELS[level]
        self._generator = Generator(model or BUNDLED_MODELS, backbone=backbone, device=device)
        with_trees = self._level.trees and tree_engine.is_installed()
        self._trees = tree_engine.TreeRewriter(level, keep=keep) if with_trees else None
        self._reranker = Reranker(
            WEIGHTS, clusters=0, guards=level, coverage=self._level.coverage, keep=keep, device=device
        )

    def fits(self, sentence: str) -> bool:
        return self._generator.fits(sentence)

    def rank(self, sentence: str, finalists: int) -> Choice:
        rewrites = [c for group in self._generator.generate(sentence, self._level.requests) for c in group]
        sound, faulty = screen(sentence, rewrites, self._level.floor_for(sentence))
        sound += [Candidate(found.text, self._level.floor) for found in self._trees(sentence)] if self._trees else []
        ranking = choose(sentence, sound, self._reranker, self._generator, finalists)
        return Choice(replace(ranking, candidates=(*ranking.candidates, *faulty)))

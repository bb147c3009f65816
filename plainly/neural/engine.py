"""Generate many rewrites of a sentence, and let `rerank` choose among them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from plainly import tree_engine
from plainly.editing.glossary import Glossary, read_glossary
from plainly.engine import Choice
from plainly.neural.blemishes import blemishes
from plainly.neural.critic import Critic
from plainly.neural.generator import Generator
from plainly.neural.levels import LEVELS, WEIGHTS
from plainly.neural.recombining import recombine
from plainly_core.files.textio import StrPath
from plainly_core.records import Candidate
from plainly_core.storage import BUNDLED_MODELS
from rerank import Ranking, Reranker
from treelabel.operations import Rewrite

_FLOOR = -0.8  # the least mean log-probability of a rewrite's tokens
_WEAKEST = -4.6  # the least log-probability of any one token


def screen(source: str, rewrites: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """The candidates worth reranking, recombinations and the source included; and the others, with the reasons."""
    slips = cache(partial(blemishes, source))  # requests often give the same text
    clean = [rewrite for rewrite in rewrites if not slips(rewrite.text)]
    best = {c.text: c for c in sorted([*rewrites, *recombine(source, clean, _FLOOR)], key=lambda c: c.score or 0.0)}
    sound: list[Candidate] = []
    faulty: list[Candidate] = []
    for candidate in (c for c in reversed(best.values()) if c.text != source):
        reasons = [*slips(candidate.text), *["the model is unsure of it"] * ((candidate.score or 0.0) < _FLOOR)]
        (faulty if reasons else sound).append(replace(candidate, rejected=tuple(reasons)))
    # Doing nothing is always an option, and as likely as the likeliest rewrite.
    return [*sound, Candidate(source, max((c.score or 0.0 for c in sound), default=0.0))], faulty


def from_trees(rewrites: Sequence[Rewrite], count: int) -> list[Candidate]:
    """The tree engine's likeliest. Its scores are on another scale, so they count as the least that passes."""
    return [Candidate(rewrite.text, _FLOOR) for rewrite in sorted(rewrites, key=lambda r: -r.score)[:count]]


class Judge:
    """Chooses among screened candidates. It is also the reranker's scorer of risk."""

    higher_is_better = False

    def __init__(self, level: str, generator: Generator, *, keep: Sequence[str] = (), device: str = "cpu") -> None:
        self._level, self._generator, self._critic = LEVELS[level], generator, Critic.load().to(device)
        self._risks: dict[str, float] = {}
        self._reranker = Reranker(
            WEIGHTS,
            clusters=0,
            scorers={"risk": self},
            guards=level,
            coverage=self._level.coverage,
            keep=keep,
            device=device,
        )

    def __call__(self, source: str, candidates: Sequence[str]) -> list[float]:
        risks = self._critic.risks(source, candidates)
        self._risks = dict(zip(candidates, risks, strict=True))
        return risks

    def _veto(self, source: str, text: str) -> list[str]:
        if self._risks[text] > self._level.for_sentence(source).risk:
            return ["may be ungrammatical or change the meaning"]
        # A mean score hides one bad word.
        return ["reads badly"] if self._generator.weakest(source, text) < _WEAKEST else []

    def choose(self, source: str, pool: Sequence[Candidate], finalists: int = 1) -> Ranking:
        return self._reranker.rerank(source, pool, finalists=finalists, veto=self._veto)


class NeuralEngine:
    def __init__(
        self, level: str, *, keep: Sequence[str], model: StrPath | None, backbone: str | None, device: str
    ) -> None:
        self._level = LEVELS[level]
        self._generator = Generator(model or BUNDLED_MODELS, backbone=backbone, device=device)
        with_trees = self._level.trees and tree_engine.is_installed()
        self._trees = tree_engine.TreeRewriter(level, keep=keep) if with_trees else None
        self._wording = Glossary(read_glossary(BUNDLED_MODELS / "plain-wording.tsv"), any_case=False)
        self._judge = Judge(level, self._generator, keep=keep, device=device)

    def fits(self, sentence: str) -> bool:
        return self._generator.fits(sentence)

    def rank(self, sentence: str, finalists: int) -> Choice:
        level = self._level.for_sentence(sentence)
        rewrites = [c for group in self._generator.generate(sentence, level.requests) for c in group]
        sound, faulty = screen(sentence, [*rewrites, Candidate(self._wording(sentence), _FLOOR)])
        sound += from_trees(self._trees(sentence), level.trees) if self._trees and level.trees else []
        ranking = self._judge.choose(sentence, sound, finalists)
        return Choice(replace(ranking, candidates=(*ranking.candidates, *faulty)))

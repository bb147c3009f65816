"""Cluster a source's candidates, score them, and choose one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from threading import RLock

import numpy as np

from plainly_core.english.tokens import plain_typography, words
from plainly_core.errors import PlainlyError, StrPath
from plainly_core.files import limits
from plainly_core.records import Candidate, Record, check_text, is_number
from plainly_core.running.devices import choose_device
from rerank.clustering import cluster
from rerank.guards.finalists import Veto, check_finalists
from rerank.guards.rules import LEVELS, lost_terms, violations
from rerank.guards.soundest import choose_soundest
from rerank.models import Models
from rerank.scorers import Scorer, built_in_scorers
from rerank.weights import resolve_weights

CLUSTERS = 20
_UNGUARDED = ("none", "off")
GUARDS = ("meaning", *LEVELS, *_UNGUARDED)


@dataclass(frozen=True)
class Ranking:
    """`candidates` are best first, then those that clustering pruned or a guard rejected.

    `text` is the best one's, or the source if none is left.
    """

    source: str
    text: str
    candidates: tuple[Candidate, ...]


def normalise(scores: np.ndarray) -> np.ndarray:
    """Scale each column to 0..1 within one source's candidates. A constant column becomes 0."""
    spread = np.ptp(scores, axis=0)
    # Rounding error between equal scores must not be stretched into a preference.
    varies = spread > 1e-6 * np.abs(scores).max(axis=0)
    return np.divide(scores - scores.min(axis=0), spread, out=np.zeros_like(scores), where=varies)


def _check_size(text: str, what: str) -> None:
    check_text(text, what)
    if len(text) > limits.SENTENCE:
        raise PlainlyError(f"{what} has {len(text):,} characters, which is over the limit of {limits.SENTENCE:,}")


def _distinct(candidates: Iterable[Candidate | str]) -> list[Candidate]:
    """Drop empty candidates, and of those with the same text keep the best-scored, in the first one's place."""
    kept: dict[str, Candidate] = {}
    if isinstance(candidates, str | Mapping) or not isinstance(candidates, Iterable):
        raise PlainlyError(f"candidates must be a list of strings or Candidates, not {candidates!r:.40}")
    for count, item in enumerate(candidates, 1):
        given = item if isinstance(item, Candidate) else Candidate(item)
        _check_size(given.text, "a candidate")
        if count > limits.CANDIDATES:
            raise PlainlyError(f"this source is over the limit of {limits.CANDIDATES:,} candidates")
        text = " ".join(given.text.split())
        old = kept.get(text)
        if text and (old is None or (given.score is not None and (old.score is None or given.score > old.score))):
            kept[text] = Candidate(text, given.score, given.scores)
    return list(kept.values())


class Reranker:
    """Scores candidates, and selects one. Models load when they are first needed. Threads may share one.

    By default it chooses the simplest candidate that keeps the meaning, and the source if none does.

    `weights` asks for a weighted sum of scores (Equation 2), with no guards unless they are named. It is "fa", "fas",
    "name=value,...", a file from `plainly-rerank tune`, or a mapping. A name is that of a built-in scorer, one in
    `scorers`, "model" for the generator's score, or a key of the candidates' own `scores`. `models` is a folder from
    `plainly-rerank train`; it implies the scores of "fas". `clusters` is 20 for a weighted sum, and 0 for none.
    `guards` is "meaning", "light", "medium" or "strong" to reject candidates that change the meaning, or "none". With
    the last three, `coverage` is the least probability that a candidate entails its source, less any asides it drops.
    No candidate may lose a term in `keep`. `device` is "cpu", "cuda" and so on, or "auto" for a GPU if there is one.
    """

    def __init__(
        self,
        weights: StrPath | Mapping[str, float] | None = None,
        *,
        models: StrPath | None = None,
        clusters: int | None = None,
        scorers: Mapping[str, Scorer] | None = None,
        guards: str | None = None,
        coverage: float | None = None,
        keep: Iterable[str] = (),
        seed: int = 1,
        device: str = "cpu",
    ) -> None:
        guards = guards or ("meaning" if weights is None else "none")
        if guards not in GUARDS:
            raise PlainlyError(f"the levels are {', '.join(GUARDS)}, not {guards!r}")
        if coverage is not None and not (guards in LEVELS and is_number(coverage) and 0 <= coverage <= 1):
            raise PlainlyError(f"coverage needs guards of a level, and a probability from 0 to 1; it is {coverage}")
        self._by_gain = weights is None and models is None
        if clusters is None:
            clusters = 0 if self._by_gain else CLUSTERS
        if not isinstance(clusters, int) or clusters < 0:
            raise PlainlyError(f"clusters must be 0 or more, not {clusters}")
        named = {"gain": 1.0} if self._by_gain else resolve_weights("fas" if weights is None else weights)
        self._weights = {name: weight for name, weight in named.items() if weight}
        self._models = Models(models, device=choose_device(device))
        self._scorers = {**built_in_scorers(self._models), **(scorers or {})}
        self._clusters = clusters
        self._guards = guards
        self._coverage = coverage
        self._keep = list(keep) if isinstance(keep, Iterable) and not isinstance(keep, str) else [keep]
        for term in self._keep:
            check_text(term, "a term to keep")
        self._seed = seed
        self._busy = RLock()  # the tokenizers, and the entailment model's shortcut, hold state

    def rerank(
        self,
        source: str,
        candidates: Iterable[Candidate | str],
        *,
        length: int | None = None,
        score_pruned: bool = False,
        finalists: int = 1,
        veto: Veto | None = None,
    ) -> Ranking:
        """Rank one source's candidates.

        With `length`, those nearest to that many words come first (section 5.2). `score_pruned` also gives scores to
        the candidates that are out of the running; it never changes the choice. With guards, the entailment model
        and the critic work down the ranking until `finalists` have passed; those have a "risk" among their scores.
        `veto(source, text)` is a costly check of your own for them, and returns its reasons to reject one.
        """
        if veto and self._guards in _UNGUARDED:
            raise PlainlyError("veto needs guards")
        with self._busy:
            running, others = self._contenders(source, candidates)
            if score_pruned:
                others = self._score(source, others)
            ranked = self._ranked(running, length)
            if self._guards == "meaning":
                in_order = length is not None
                ranked = choose_soundest(source, ranked, self._models, wanted=finalists, in_order=in_order, veto=veto)
            elif self._guards in LEVELS:
                ranked = check_finalists(
                    source, ranked, self._models, self._guards, wanted=finalists, coverage=self._coverage, veto=veto
                )
        return Ranking(source, ranked[0].text if ranked and not ranked[0].rejected else source, (*ranked, *others))

    def _ranked(self, scored: Sequence[Candidate], length: int | None) -> list[Candidate]:
        if not scored:
            return []
        if self._by_gain:
            totals = [candidate.scores["gain"] for candidate in scored]
        else:
            totals = (self._features(scored) @ np.array(list(self._weights.values()))).tolist()  # Equation 2
        gaps = [0 if length is None else abs(len(words(candidate.text)) - length) for candidate in scored]
        # The sort is stable, so a tie goes to the generator's earlier candidate.
        order = sorted(range(len(scored)), key=lambda index: (gaps[index], -round(totals[index], 9)))
        return [replace(scored[index], total=totals[index]) for index in order]

    def _contenders(
        self, source: str, candidates: Iterable[Candidate | str]
    ) -> tuple[list[Candidate], list[Candidate]]:
        """The candidates still in the running, scored and in the generator's order; and the others."""
        _check_size(source, "the source")
        judged = _distinct(candidates) if source.strip() else []
        if self._guards in LEVELS or self._keep:
            judged = [replace(c, rejected=self._faults(source, c.text)) for c in judged]
        # Guards come first, or a rejected candidate could stand for a cluster of good ones.
        pool = self._cluster([c for c in judged if not c.rejected])
        others = [c for c in pool if c.pruned] + [c for c in judged if c.rejected]
        return self._score(source, [c for c in pool if not c.pruned]), others

    def _faults(self, source: str, text: str) -> tuple[str, ...]:
        return (
            *lost_terms(source, text, self._keep),
            *(violations(source, text, self._guards) if self._guards in LEVELS else ()),
        )

    def _cluster(self, pool: list[Candidate]) -> list[Candidate]:
        if not self._clusters:
            return pool
        if len(pool) <= self._clusters:
            return [replace(candidate, cluster=number) for number, candidate in enumerate(pool)]
        vectors = self._models.encoder.encode([plain_typography(candidate.text) for candidate in pool])
        labels, nearest = cluster(vectors, self._clusters, seed=self._seed)
        return [Candidate(c.text, c.score, c.scores, labels[row], row not in nearest) for row, c in enumerate(pool)]

    def _score(self, source: str, pool: Sequence[Candidate]) -> list[Candidate]:
        if not pool:
            return []
        columns = {name: self._column(name, source, pool) for name in self._weights}
        return [
            replace(candidate, scores={**candidate.scores, **{name: column[row] for name, column in columns.items()}})
            for row, candidate in enumerate(pool)
        ]

    def _column(self, name: str, source: str, pool: Sequence[Candidate]) -> list[float]:
        if name in self._scorers:
            values = np.asarray(self._scorers[name](source, [candidate.text for candidate in pool]), dtype=float)
            if values.shape != (len(pool),) or not np.isfinite(values).all():
                raise PlainlyError(f"the scorer {name!r} must return one finite number for each candidate")
            return values.tolist()
        given = [c.score if name == "model" else c.scores.get(name) for c in pool]
        if None in given:
            raise PlainlyError(
                f"a weight is given for {name!r}, but not every candidate of {source[:40]!r} has such a score. "
                f"The scorers are {', '.join(self._scorers)}, and model where the list has scores"
            )
        return [value for value in given if value is not None]

    def _features(self, scored: Sequence[Candidate]) -> np.ndarray:
        """(candidates, weights): each score from 0 to 1, with 1 the best."""
        signs = [
            1.0 if name not in self._scorers or self._scorers[name].higher_is_better else -1.0 for name in self._weights
        ]
        return normalise(np.array([[c.scores[name] for name in self._weights] for c in scored]) * signs)


def scaled_scores(reranker: Reranker, record: Record) -> tuple[list[str], dict[str, np.ndarray]]:
    """For tuning: the texts that the reranker would choose among, and each score of theirs from 0 to 1."""
    pool = reranker._contenders(record.source, record.candidates)[0]
    features = reranker._features(pool) if pool else np.zeros((1, len(reranker._weights)))
    return [c.text for c in pool] or [record.source], dict(zip(reranker._weights, features.T, strict=True))

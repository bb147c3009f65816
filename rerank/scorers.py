"""What candidates are judged by (section 3.3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from plainly_core.english.tokens import plain_typography, tokens
from plainly_core.metrics.sari import Sari
from rerank.gain import gain
from rerank.models import Models


class Scorer(Protocol):
    """Gives one finite number for each of a source's candidates. The scale does not matter."""

    @property
    def higher_is_better(self) -> bool: ...

    def __call__(self, source: str, candidates: Sequence[str], /) -> Sequence[float]: ...


@dataclass(frozen=True)
class _BuiltIn:
    score: Callable[[str, Sequence[str]], Sequence[float]]
    higher_is_better: bool

    def __call__(self, source: str, candidates: Sequence[str]) -> Sequence[float]:
        return self.score(plain_typography(source), list(map(plain_typography, candidates)))


def _change(source: str, candidates: Sequence[str]) -> list[float]:
    """Edit distance from the source in tokens, from 0 to 1."""
    from rapidfuzz.distance import Levenshtein

    return [Levenshtein.normalized_distance(tokens(source.lower()), tokens(text.lower())) for text in candidates]


def _consensus(source: str, candidates: Sequence[str]) -> list[float]:
    """SARI with the candidates themselves as references: an edit that many make is seldom a slip."""
    sari = Sari()
    return sari.value(sari.statistics(source, candidates, candidates)).tolist()


def built_in_scorers(models: Models) -> dict[str, Scorer]:
    def fluency(_: str, candidates: Sequence[str]) -> list[float]:
        """Log-perplexity for each token. A total log-probability would reward mere shortness."""
        return models.language_model.log_perplexity(candidates)

    def adequacy(source: str, candidates: Sequence[str]) -> list[float]:
        vectors = models.encoder.encode([source, *candidates])
        return (vectors[1:] * vectors[0]).sum(axis=1).tolist()

    def simplicity(_: str, candidates: Sequence[str]) -> list[float]:
        """Complexity from 0 to 4."""
        return models.complexity.predict(candidates).tolist()

    return {
        "fluency": _BuiltIn(fluency, higher_is_better=False),
        "adequacy": _BuiltIn(adequacy, higher_is_better=True),
        "simplicity": _BuiltIn(simplicity, higher_is_better=False),
        "gain": _BuiltIn(lambda source, candidates: [gain(source, text) for text in candidates], higher_is_better=True),
        "change": _BuiltIn(_change, higher_is_better=True),
        "consensus": _BuiltIn(_consensus, higher_is_better=True),
    }

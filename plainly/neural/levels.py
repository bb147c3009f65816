"""What each level asks the model for, and how it weighs what comes back."""

from dataclasses import dataclass

from plainly.neural.controls import Controls
from plainly_core.english.facts.logic import is_instruction


@dataclass(frozen=True)
class Request:
    """One way of rewriting."""

    controls: Controls
    avoid: int = 0  # how many of the source's hardest words may not be used


@dataclass(frozen=True)
class Level:
    requests: tuple[Request, ...]
    risk: float  # the most that the critic may find
    coverage: float | None = None  # see `Reranker`
    trees: int = 0  # how many of the tree engine's candidates join in, where a parser is installed
    instructions: str | None = None  # the level that rewrites instructions, where a slip does most harm

    def for_sentence(self, sentence: str) -> "Level":
        return LEVELS[self.instructions] if self.instructions and is_instruction(sentence) else self


def _requests(*rows: tuple[float, float, float, int, int]) -> tuple[Request, ...]:
    """Length, rewriting, difficulty, splits, and hard words to avoid."""
    return tuple(Request(Controls(*row[:4]), row[4]) for row in rows)


# The weights and `medium` are tuned on lines 1-400 and 651-930 of ASSET validation, and on the critic's held-out
# labels. The other levels are set by hand.
WEIGHTS = {"model": 0.1, "change": 0.3, "simplicity": 0.15, "consensus": 0.45, "risk": 0.5}
_GENTLE = _requests(
    (0.97, 0.18, 0.8, 1, 0),
    (0.97, 0.06, 0.9, 0, 0),
    (0.95, 0.13, 0.8, 0, 0),
    (0.93, 0.22, 0.75, 0, 0),
    (1.0, 0.08, 0.95, 1, 0),
    (0.95, 0.18, 0.8, 0, 1),
)
_BOLD = _requests(
    (0.9, 0.34, 0.7, 0, 0),
    (0.8, 0.2, 0.8, 0, 0),
    (0.93, 0.3, 0.7, 1, 0),
    (0.85, 0.2, 0.8, 1, 0),
    (0.85, 0.38, 0.7, 1, 0),
    (0.97, 0.24, 0.75, 1, 1),
)
_BOLDEST = _requests((0.7, 0.25, 0.7, 0, 0), (0.75, 0.28, 0.7, 1, 0), (0.95, 0.45, 0.65, 1, 0))
LEVELS = {
    "light": Level(_GENTLE, risk=0.15),
    "medium": Level(_GENTLE + _BOLD + _BOLDEST, risk=0.17, coverage=0.04, trees=4, instructions="light"),
    "strong": Level(_GENTLE[:1] + _BOLD + _BOLDEST + _requests((0.6, 0.15, 0.8, 0, 0)), risk=0.5),
}

"""What each level asks the model for, and how it weighs what comes back."""

from dataclasses import dataclass

from plainly.neural.controls import Controls
from plainly_core.facts.logic import is_instruction


@dataclass(frozen=True)
class Request:
    """One way of rewriting."""

    controls: Controls
    avoid: int = 0  # how many of the source's hardest words may not be used


@dataclass(frozen=True)
class Level:
    requests: tuple[Request, ...]
    floor: float  # the least log-probability for each token; most of the model's slips score below it
    coverage: float | None = None  # see `Reranker`
    trees: bool = False  # whether the tree engine's candidates join in, where a parser is installed

    def floor_for(self, sentence: str) -> float:
        """The model has seen few instructions, and a slip in one does most harm."""
        return self.floor * (0.75 if is_instruction(sentence) else 1.0)


def _requests(*rows: tuple[float, float, float, int, int]) -> tuple[Request, ...]:
    """Length, rewriting, difficulty, splits, and hard words to avoid."""
    return tuple(Request(Controls(*row[:4]), row[4]) for row in rows)


# The weights and `medium` are tuned on the first 400 sentences of ASSET validation. The others are set by hand.
WEIGHTS = {"model": 0.1, "change": 0.3, "simplicity": 0.15, "consensus": 0.45}
_GENTLE = _requests(
    (0.97, 0.3, 0.6, 1, 0),
    (0.97, 0.3, 0.6, 0, 0),
    (1.0, 0.16, 0.6, 1, 0),
    (0.9, 0.22, 0.6, 0, 0),
    (0.97, 0.3, 0.6, 0, 1),
    (0.97, 0.22, 0.6, 0, 3),
    (0.88, 0.16, 0.6, 1, 0),
    (0.9, 0.23, 0.6, 1, 0),
    (1.03, 0.23, 0.6, 1, 0),
    (1.03, 0.16, 0.6, 1, 1),
)
_BOLD = _requests(
    (0.8, 0.3, 0.6, 0, 0),
    (0.8, 0.3, 0.6, 1, 0),
    (0.7, 0.3, 0.6, 0, 0),
    (0.97, 0.45, 0.6, 0, 0),
    (0.97, 0.45, 0.6, 1, 0),
    (0.97, 0.3, 0.6, 1, 2),
    (1.05, 0.23, 0.6, 2, 0),
    (0.75, 0.16, 0.6, 0, 0),
)
LEVELS = {
    "light": Level(_GENTLE, floor=-0.5),
    "medium": Level(_GENTLE + _BOLD, floor=-0.65, coverage=0.04, trees=True),
    "strong": Level(_BOLD + _requests((0.88, 0.38, 0.7, 1, 0), (0.88, 0.38, 0.7, 0, 0)), floor=-0.8),
}

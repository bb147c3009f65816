"""What each level asks the model for, and how it weighs what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass

from plainly.neural.controls import Controls


@dataclass(frozen=True)
class Request:
    """One way of rewriting."""

    controls: Controls
    avoid: int = 0  # how many of the source's hardest words may not be used


@dataclass(frozen=True)
class Level:
    requests: tuple[Request, ...]
    weights: Mapping[str, float]
    beam: int = 1
    penalty: float = 1.0


def _requests(*rows: tuple[float, float, float, int, int]) -> tuple[Request, ...]:
    return tuple(Request(Controls(*row[:4]), row[4]) for row in rows)


# Not yet tuned, so the levels differ only in their guards.
_SHARED = Level(
    _requests(
        (0.9, 0.16, 0.7, 0, 0),
        (0.8, 0.24, 0.7, 0, 0),
        (1.0, 0.24, 0.7, 1, 0),
        (0.9, 0.32, 0.7, 1, 0),
        (0.9, 0.32, 0.7, 0, 1),
        (1.0, 0.12, 0.85, 1, 0),
    ),
    {"change": 0.4, "simplicity": 0.3, "consensus": 0.3},
)
LEVELS = {"light": _SHARED, "medium": _SHARED, "strong": _SHARED}

"""What each level asks for, and how much risk it takes."""

from dataclasses import dataclass

from plainly.neural.controls import Controls


@dataclass(frozen=True)
class Level:
    name: str
    least: float  # the neural model proposes no edit that it finds less likely
    price: float  # the gain that an edit must bring for each unit of its risk
    limit: float  # on the risk of all a sentence's edits together
    limit_for_one: float = 1.0
    may_drop: bool = False  # whether leaving out a detail is allowed, and no risk
    requests: tuple[Controls, ...] = ()  # whole rewrites to take more edits from


_BOLD = (
    Controls(length=0.93, rewriting=0.3, difficulty=0.7, splits=1),
    Controls(length=0.85, rewriting=0.34, difficulty=0.7, splits=0),
    Controls(length=0.7, rewriting=0.25, difficulty=0.7, splits=0),
)
_ROWS = (
    Level("light", least=0.03, price=100, limit=0.04),
    Level("medium", least=0.02, price=60, limit=0.08),
    Level("strong", least=0.02, price=2, limit=0.7, limit_for_one=0.25, may_drop=True, requests=_BOLD),
)
LEVELS = {level.name: level for level in _ROWS}

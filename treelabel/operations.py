"""A rewrite, with the operations that explain it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Operation:
    """A deletion, when `after` is empty, or a paraphrase. The offsets are characters in the sentence."""

    start: int
    end: int
    after: str
    confidence: float


@dataclass(frozen=True)
class Rewrite:
    text: str
    score: float  # the mean log-probability of its decisions
    operations: tuple[Operation, ...]

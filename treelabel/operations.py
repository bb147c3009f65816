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

    def confidence(self, start: int, end: int) -> float:
        """That of the least certain operation in a span. A change with none follows from a rule, and is certain."""
        return min((item.confidence for item in self.operations if item.start < end and start < item.end), default=1.0)

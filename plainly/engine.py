"""What `Simplifier` needs from an engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from rerank import Ranking
from treelabel.operations import Operation

ENGINES = ("neural", "tree")


@dataclass(frozen=True)
class Choice:
    ranking: Ranking  # the source is always among its candidates
    operations: Sequence[Operation] | None = None  # behind the chosen text, if the engine can explain itself


class Engine(Protocol):
    def fits(self, sentence: str) -> bool:
        """Whether the engine can take the whole sentence."""

    def rank(self, sentence: str, finalists: int) -> Choice: ...

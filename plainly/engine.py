"""What `Simplifier` needs from an engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from plainly_core.files.textio import StrPath
from rerank import Ranking
from treelabel.model import CRF_FILE
from treelabel.operations import Operation

ENGINES = ("neural", "tree")
ADAPTER_FILE = "adapter.safetensors"


def default_engine(model: StrPath | None) -> str:
    """The one that the model is for. With no model, neural."""
    return "tree" if model and Path(model, CRF_FILE).exists() and not Path(model, ADAPTER_FILE).exists() else "neural"


@dataclass(frozen=True)
class Choice:
    ranking: Ranking  # the source is always among its candidates
    operations: Sequence[Operation] | None = None  # behind the chosen text, if the engine can explain itself


class Engine(Protocol):
    def fits(self, sentence: str) -> bool:
        """Whether the engine can take the whole sentence."""

    def rank(self, sentence: str, finalists: int) -> Choice: ...

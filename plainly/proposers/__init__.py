"""What suggests edits. A proposer only suggests: `plainly.editing.selection` judges them all."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from plainly.editing.levels import Level
from plainly.editing.proposal import Proposal
from plainly.neural import ADAPTER_FILE
from plainly_core.errors import StrPath
from treelabel import CRF_FILE

ENGINES = ("neural", "tree", "llm")
BUNDLED = Path(__file__).parent.with_name("models")


def default_engine(model: StrPath | None) -> str:
    """The one that the model is for. With no model, neural."""
    return "tree" if model and Path(model, CRF_FILE).exists() and not Path(model, ADAPTER_FILE).exists() else "neural"


class Proposer(Protocol):
    """Several threads may call one at once."""

    def fits(self, sentence: str) -> bool:
        """Whether it can take the whole sentence."""

    def __call__(self, sentence: str, level: Level) -> Sequence[Proposal]: ...

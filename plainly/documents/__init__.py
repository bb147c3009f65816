"""Document formats. Each finds the prose and what is protected in it, and writes edits back, changing nothing else."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from plainly.documents.passage import Passage
from plainly_core.english.changes import Changes

FORMATS = ("text", "markdown", "html", "docx", "csv")


class Document(Protocol):
    format: str
    encoding: str  # of what `write` gives as text

    def passages(self) -> Iterable[Passage]:
        """In the order of reading."""

    def write(self, changes: Iterable[Changes]) -> Iterator[str | bytes]:
        """The document in parts, given the changes to each passage's text."""

    def position(self, offset: int) -> tuple[int, int]:
        """The line (in Word, the paragraph) and the column of an offset from `Passage.offset`, each from 1."""

"""Word documents. python-docx is not used: it leaves out tracked insertions, and rewrites parts that it only read."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal

from plainly.documents.docx.package import Package
from plainly.documents.docx.reading import read
from plainly.documents.docx.writing import Reviser
from plainly.documents.passage import Passage, Piece
from plainly_core.english.changes import Changes, splice
from plainly_core.errors import StrPath

# "markdown" has blank lines between the paragraphs; in "lines" each is one bare line, even an empty one.
Output = Literal["tracked", "accepted", "markdown", "lines"]


class WordDocument:
    """Offsets count in the document as it is written out as text."""

    format = "docx"
    encoding = "utf-8"

    def __init__(self, data: bytes, path: StrPath, output: Output = "tracked") -> None:
        self._data = data
        self._package = Package(data, path)
        self._output = output
        self._passages: list[Passage] = []
        self._starts: list[int] = []
        self._numbers: list[int] = []  # of the passages among all the paragraphs
        texts: list[str] = []
        length = 0
        for number, paragraph in enumerate(read(self._package)[1]):
            text = "".join(piece.text if piece.written is None else piece.written for piece in paragraph.pieces)
            if output == "lines" or text.strip():
                opening = "" if output == "lines" else ("\n" if texts else "") + paragraph.mark
                start = length + len(opening)
                pieces = (
                    piece._replace(start=start + piece.start, end=start + piece.end) for piece in paragraph.pieces
                )
                self._passages.append(Passage(tuple(pieces) or (Piece("", start, start),), paragraph.role))
                self._starts.append(start)
                self._numbers.append(number)
                texts.append(f"{opening}{text}\n")
                length += len(texts[-1])
        self._text = "".join(texts)

    def passages(self) -> list[Passage]:
        return self._passages

    def position(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        return self._numbers[index] + 1, offset - self._starts[index] + 1

    def _revised(self, changes: Iterable[Changes]) -> bytes:
        changed = {number: own for number, own in zip(self._numbers, changes, strict=True) if own}
        if not changed:
            return self._data
        roots, paragraphs = read(self._package)
        reviser = Reviser(list(roots.values()), accept=self._output == "accepted")
        for number, own in changed.items():
            reviser.revise(paragraphs[number], own)
        parts = {paragraphs[number].part for number in changed}
        return self._package.with_parts({part: roots[part] for part in parts})

    def write(self, changes: Iterable[Changes]) -> Iterator[str | bytes]:
        if self._output in ("tracked", "accepted"):
            yield self._revised(changes)
        else:
            pairs = zip(self._passages, changes, strict=True)
            yield splice(self._text, [change for passage, own in pairs for change in passage.in_document(own)])

"""A paragraph as its reader sees it, and the way back to the document that holds it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from plainly_core.english.changes import Change

_LINE_END = re.compile(r"\r\n?|\n")
_SWITCH = re.compile(r"\s*(?:<!--)?\s*plainly[ :-]+(on|off)\s*(?:-->)?\s*")

# Only a paragraph or a list's item is edited.
Role = Literal["paragraph", "item", "heading", "kept"]


class Piece(NamedTuple):
    """Text of one format, which stands at `start:end` in the document. Markup is a piece with no text."""

    text: str
    start: int
    end: int
    fixed: bool = False  # code, a formula, a field: it is read, and never edited
    written: str | None = None  # how results show it, if not as `text`

    def offset(self, position: int) -> int:
        """An entity or a line break is longer in the document than in the text."""
        return self.end if position == len(self.text) else self.start + position


class Cut(NamedTuple):
    """The part of a change that falls in one piece."""

    piece: int
    start: int
    end: int
    after: str


def _as_many_words(text: str, like: str) -> str:
    ending = r"\s*" if like[-1].isspace() else ""
    return re.findall(rf"^(?:\s*\S+){{0,{len(like.split())}}}{ending}", text)[0]


@dataclass(frozen=True)
class Passage:
    pieces: tuple[Piece, ...]
    role: Role = "paragraph"

    @property
    def is_prose(self) -> bool:
        return self.role in ("paragraph", "item")

    @cached_property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @cached_property
    def starts(self) -> list[int]:
        """Where each piece begins in the text, and then where the last one ends."""
        return [0, *accumulate(len(piece.text) for piece in self.pieces)]

    def between(self, start: int, end: int) -> range:
        """The pieces that make up a span of the text, with any markup at its two ends."""
        first = bisect_left(self.starts, start)
        if self.starts[first] > start:
            first -= 1
        last = bisect_right(self.starts, end) - 1
        return range(first, last if self.starts[last] == end else last + 1)

    def offset(self, position: int) -> int:
        """Where a character of the text is in the document."""
        index = min(bisect_right(self.starts, position), len(self.pieces)) - 1
        return self.pieces[index].offset(position - self.starts[index])

    def _host(self, position: int, after: str) -> int:
        """For an insertion between two formats: the side with the white space, so that no link or emphasis grows."""
        near = self.between(max(position - 1, 0), min(position + 1, len(self.text)))
        sides = [index for index in near if self.pieces[index].text]
        if not after[0].isalnum():
            sides.reverse()
        return min(sides, key=lambda index: self.pieces[index].fixed)

    def cuts(self, changes: Iterable[Change]) -> Iterator[Cut]:
        """New text takes the format of what it replaces. Across formats, each keeps as many words as it had."""
        for start, end, after in sorted(changes):
            if start < end:
                covered = [index for index in self.between(start, end) if self.pieces[index].text]
            else:
                covered = [self._host(start, after)] if after else []
            for index in covered:
                first, last = self.starts[index : index + 2]
                left = max(start, first) - first
                right = min(end, last) - first
                share = after
                if index != covered[-1] and not self.pieces[index + 1].text:
                    share = _as_many_words(after, self.pieces[index].text[left:right])
                yield Cut(index, left, right, share)
                after = after[len(share) :]

    def in_document(self, changes: Iterable[Change], escape: Callable[[str], str] = str) -> list[Change]:
        """Changes to the text as changes to the document. No markup is among what they remove."""
        found: list[Change] = []
        for cut in self.cuts(changes):
            piece = self.pieces[cut.piece]
            found.append(Change(piece.offset(cut.start), piece.offset(cut.end), escape(cut.after)))
        return found


def switch(comment: str) -> bool | None:
    """Whether a comment such as <!-- plainly off --> turns editing and checking on or off. None for any other."""
    found = _SWITCH.fullmatch(comment)
    return found[1] == "on" if found else None


class LineStarts:
    def __init__(self, text: str) -> None:
        # A byte-order mark is in no column.
        self._starts = [int(text.startswith("\ufeff")), *(end.end() for end in _LINE_END.finditer(text))]

    def position(self, offset: int) -> tuple[int, int]:
        line = max(bisect_right(self._starts, offset), 1)
        return line, offset - self._starts[line - 1] + 1

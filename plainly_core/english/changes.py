"""Changes to spans of a text: finding them, making them, and following offsets through them."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_PIECE = re.compile(r"\w+(?:['’.,]\w+)*|\S")


class Change(NamedTuple):
    start: int
    end: int
    after: str


Changes = tuple[Change, ...]


def splice(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """Make changes that do not overlap."""
    parts = []
    position = 0
    for start, end, after in sorted(changes):
        parts += [text[position:start], after]
        position = end
    return "".join(parts) + text[position:]


def _trimmed(source: str, start: int, end: int, after: str) -> Change:
    """Without the white space that both sides begin or end with."""
    while start < end and after[:1].isspace() and source[start] == after[0]:
        start += 1
        after = after[1:]
    while start < end and after[-1:].isspace() and source[end - 1] == after[-1]:
        end -= 1
        after = after[:-1]
    return Change(start, end, after)


def find_changes(source: str, text: str) -> Changes:
    """Word-level changes that turn `source` into `text`."""
    old, new = list(_PIECE.finditer(source)), list(_PIECE.finditer(text))
    matcher = SequenceMatcher(None, [piece[0] for piece in old], [piece[0] for piece in new], autojunk=False)
    kept = [
        (old[left + step].span(), new[right + step].span())
        for left, right, size in matcher.get_matching_blocks()
        for step in range(size)
    ]
    changes = []
    start = new_start = 0
    for (end, following), (new_end, new_following) in [*kept, ((len(source), 0), (len(text), 0))]:
        if source[start:end] != text[new_start:new_end]:
            changes.append(_trimmed(source, start, end, text[new_start:new_end]))
        start = following
        new_start = new_following
    return tuple(changes)


def inverse(source: str, changes: Sequence[Change]) -> Changes:
    """The changes that undo these, with their offsets in the changed text."""
    undoing = []
    shift = 0
    for start, end, after in sorted(changes):
        undoing.append(Change(start + shift, start + shift + len(after), source[start:end]))
        shift += len(after) - (end - start)
    return tuple(undoing)


def follow(position: int, changes: Sequence[Change]) -> int:
    """Where a position that no change covers is once they are made."""
    return position + sum(len(after) - (end - start) for start, end, after in changes if end <= position)

"""What simplifying returns."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from plainly_core.records import Candidate

_PIECE = re.compile(r"\w+(?:['’.,]\w+)*|\s+|.", re.DOTALL)


@dataclass(frozen=True)
class Edit:
    """Replace `source[start:end]`, which is `before`, with `after`. The offsets count from the sentence's start."""

    start: int
    end: int
    before: str
    after: str


@dataclass(frozen=True)
class Sentence:
    """One sentence of the input, which stands at `start:end`, and what became of it."""

    start: int
    end: int
    source: str  # with any line break inside it as a space
    text: str
    edits: tuple[Edit, ...]
    scores: dict[str, float]  # the chosen candidate's
    alternatives: tuple[Candidate, ...]  # other rewrites that passed every guard, best first
    rejected: tuple[Candidate, ...]  # rewrites that did not, each with its reasons in `rejected`
    reason: str | None  # why no rewrite was chosen
    grade_before: float  # Flesch-Kincaid
    grade_after: float
    hard: bool  # it is hard to read and was left unchanged


@dataclass(frozen=True)
class Result:
    source: str
    text: str
    sentences: tuple[Sentence, ...]


def find_edits(source: str, text: str) -> tuple[Edit, ...]:
    """Word-level edits that turn `source` into `text`. Two with only a space between them are one."""
    old, new = _PIECE.findall(source), _PIECE.findall(text)
    # As junk, spaces extend a match but cannot make one.
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=False)
    edits: list[Edit] = []
    position = 0
    for kind, first, last, new_first, new_last in matcher.get_opcodes() if source != text else ():
        before, after = "".join(old[first:last]), "".join(new[new_first:new_last])
        if kind != "equal":
            edit = Edit(position, position + len(before), before, after)
            if edits and source[edits[-1].end : position].isspace():
                joined = edits.pop()
                after = joined.after + source[joined.end : position] + after
                edit = Edit(joined.start, edit.end, source[joined.start : edit.end], after)
            edits.append(edit)
        position += len(before)
    return tuple(edits)

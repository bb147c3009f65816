"""What simplifying returns."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from plainly.editing.triage import is_hard
from plainly_core.metrics.statistics import grade_level
from plainly_core.records import Candidate
from treelabel.operations import Operation

_PIECE = re.compile(r"\w+(?:['’.,]\w+)*|\s+|.", re.DOTALL)


@dataclass(frozen=True)
class Edit:
    """Replace `source[start:end]`, which is `before`, with `after`. The offsets count from the sentence's start."""

    start: int
    end: int
    before: str
    after: str
    confidence: float | None = None  # the tree engine's, from 0 to 1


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


def join_edits(source: str, edits: Iterable[Edit], together: Callable[[Edit, str, Edit], bool]) -> tuple[Edit, ...]:
    """Make one edit of each two neighbours that, given the text between them, belong together."""
    joined: list[Edit] = []
    for edit in edits:
        if joined and together(joined[-1], gap := source[joined[-1].end : edit.start], edit):
            first = joined.pop()
            edit = Edit(first.start, edit.end, first.before + gap + edit.before, first.after + gap + edit.after)
        joined.append(edit)
    return tuple(joined)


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
            edits.append(Edit(position, position + len(before), before, after))
        position += len(before)
    return join_edits(source, edits, lambda _, gap, __: gap.isspace())


def _with_confidence(edit: Edit, operations: Sequence[Operation], earlier: Sequence[Edit]) -> Edit:
    """That of the least certain operation behind the edit. With none it follows from a rule, and is certain.

    The operations' offsets are in the text that the engine saw, which `earlier` edits made from the source.
    """

    def moved(position: int) -> int:
        return position + sum(len(e.after) - len(e.before) for e in earlier if e.end <= position)

    start, end = moved(edit.start), moved(edit.end)
    return replace(
        edit, confidence=min((o.confidence for o in operations if o.start < end and start < o.end), default=1.0)
    )


def describe(
    source: str,
    span: tuple[int, int],
    text: str,
    *,
    scores: Mapping[str, float] | None = None,
    alternatives: Sequence[Candidate] = (),
    rejected: Sequence[Candidate] = (),
    reason: str | None = None,
    operations: Sequence[Operation] | None = None,
    engine_input: str | None = None,
) -> Sentence:
    """Work out the edits and the grades."""
    edits = find_edits(source, text)
    if operations is not None:
        earlier = find_edits(source, engine_input or source)
        edits = tuple(_with_confidence(edit, operations, earlier) for edit in edits)
    before, after = (round(grade_level([version]), 1) for version in (source, text))
    hard = text == source and is_hard(source)
    lists = tuple(alternatives), tuple(rejected)
    return Sentence(*span, source, text, edits, dict(scores or {}), *lists, reason, before, after, hard)

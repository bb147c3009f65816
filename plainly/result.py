"""What simplifying returns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from plainly.editing.triage import is_above, is_hard
from plainly_core.english.changes import splice
from plainly_core.metrics.statistics import grade_level
from plainly_core.records import Candidate


@dataclass(frozen=True)
class Edit:
    """Replace `source[start:end]`, which is `before`, with `after`. The offsets count from the sentence's start."""

    start: int
    end: int
    before: str
    after: str
    confidence: float | None = None  # its proposer's, from 0 to 1
    risk: float | None = None  # the estimated probability that it is wrong
    kind: str | None = None  # "split", "rewording", "deletion" or "glossary"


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
    hard: bool  # it is hard to read and was left unchanged; or, given a target grade, it is still above it


@dataclass(frozen=True)
class Result:
    source: str
    text: str
    sentences: tuple[Sentence, ...]


def edited(source: str, edits: Iterable[Edit]) -> str:
    return splice(source, [(edit.start, edit.end, edit.after) for edit in edits])


def describe(
    source: str,
    span: tuple[int, int],
    edits: Iterable[Edit] = (),
    *,
    scores: Mapping[str, float] | None = None,
    alternatives: Sequence[Candidate] = (),
    rejected: Sequence[Candidate] = (),
    reason: str | None = None,
    target: float | None = None,
) -> Sentence:
    """Work out the text and the grades."""
    edits = tuple(sorted(edits, key=lambda edit: (edit.start, edit.end)))
    text = edited(source, edits)
    return Sentence(
        *span,
        source=source,
        text=text,
        edits=edits,
        scores=dict(scores or {}),
        alternatives=tuple(alternatives),
        rejected=tuple(rejected),
        reason=reason,
        grade_before=round(grade_level([source]), 1),
        grade_after=round(grade_level([text]), 1),
        hard=(text == source and is_hard(source)) if target is None else is_above(text, target),
    )

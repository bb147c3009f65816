"""The sentences of a document's passages, each with what the document asks of any edit to it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from plainly.documents.passage import Passage
from plainly_core.english.changes import Change
from plainly_core.english.facts.literals import LITERAL
from plainly_core.english.sentences import quotations, sentence_spans

Spans = tuple[tuple[int, int], ...]

_NUMBERING = re.compile(r"(?:(?:\(?(?:\d{1,3}|[a-z]|[ivx]+)\)|\d+(?:\.\d+)*\.|\d+(?:\.\d+)+(?=\s+[A-Z(]))\s+)+(?=\S)")
_COMPLETE = re.compile(r"[.!?][\"'”’)]*\s*$|\b(?:following|follows|these|below|examples?)\b[^.]*$")
_LONGEST_LEAD_IN = 300


@dataclass(frozen=True)
class Place:
    """A sentence, which begins at `start` in its passage's text. The spans count from there."""

    start: int
    source: str
    quotations: Spans = ()
    fixed: Spans = ()
    seams: tuple[int, ...] = ()  # where the formatting changes
    may_split: bool = True  # not if it finishes a sentence that began before a list

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.source)

    def leaves_fixed(self, change: Change) -> bool:
        return not any(change.start < end and start < change.end for start, end in self.fixed)

    def allows(self, change: Change) -> bool:
        """Whether it leaves what is fixed, and stays within one format."""
        return self.leaves_fixed(change) and not any(change.start < seam < change.end for seam in self.seams)


def _unbreakable(passage: Passage) -> str:
    """A full stop in code ends nothing."""
    text = "".join(re.sub(r"(?<=\S) (?=\S)", "\0", p.text) if p.fixed else p.text for p in passage.pieces)
    return LITERAL.sub(lambda match: match[0].replace(" ", "\0"), text)


def _within(spans: list[tuple[int, int]], start: int, end: int) -> Spans:
    first = bisect_right(spans, start, key=lambda span: span[1])
    last = bisect_left(spans, end, key=lambda span: span[0])
    return tuple((max(left, start) - start, min(right, end) - start) for left, right in spans[first:last])


def places_of(passage: Passage, *, finishes_lead_in: bool = False) -> list[Place]:
    """Whatever its role. A quotation may begin in one sentence and end in a later one."""
    text = passage.text
    quoted = quotations(text)
    located = list(zip(passage.pieces, passage.starts, strict=False))
    fixed = [(start, start + len(piece.text)) for piece, start in located if piece.fixed and piece.text]
    seams = [(start, start) for piece, start in located if not piece.text]
    places: list[Place] = []
    for start, end in sentence_spans(_unbreakable(passage)):
        numbering = _NUMBERING.match(text, start, end)
        if numbering:
            start = numbering.end()
        dependent = (finishes_lead_in and not places) or (text[start].islower() and bool(numbering))
        inner_seams = tuple(seam for seam, _ in _within(seams, start, end))
        spans = _within(quoted, start, end), _within(fixed, start, end)
        places.append(Place(start, text[start:end], *spans, inner_seams, may_split=not dependent))
    return places


def with_places(passages: Iterable[Passage]) -> Iterator[tuple[Passage, list[Place]]]:
    """Each passage, with its sentences if it is prose."""
    open_lead_in = False
    for passage in passages:
        text = passage.text.strip()
        is_item = passage.role == "item" or _NUMBERING.match(text) is not None
        dependent = is_item and (open_lead_in or text[:1].islower())
        yield passage, places_of(passage, finishes_lead_in=dependent) if passage.is_prose else []
        if text and (not is_item or text.endswith(":")):
            open_lead_in = passage.role != "heading" and not _COMPLETE.search(text[-_LONGEST_LEAD_IN:])

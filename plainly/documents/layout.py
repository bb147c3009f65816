"""Finding the prose in plain text or Markdown, and putting rewritten sentences back into it."""

import re
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from typing import Any

from plainly_core.english.changes import splice
from plainly_core.english.facts.literals import LITERAL
from plainly_core.english.sentences import quotations, sentence_spans

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_PREFIX = re.compile(r"[ \t]*(?:>[ \t]*)*(?P<mark>(?:[-*+•–]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)])[ \t]+(?:\[[ xX]\] )?)?")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_UNDERLINE = re.compile(r"\s*(?:=+|-{2,})\s*")
# Headings, table rows, HTML, link definitions, shell prompts, and rules or other lines without a letter
_NOT_PROSE = re.compile(r"#{1,6}(?:\s|$)|\||.* \| |</?[A-Za-z!]|\[[^\]]+\]:|\$ |[\W_]*$")
_CLOSED = re.compile(r"[.!?:][\"'”’)]*$")
_NARROWEST_WRAP, _WIDEST_WRAP = 40, 130
_FEW_LINES, _MANY_LINES = 8, 100


@dataclass(frozen=True)
class Line:
    """Offsets in a block: the line's start, and the start and end of its words."""

    margin: int
    start: int
    end: int


@dataclass(frozen=True)
class Paragraph:
    """A run of prose, which may be wrapped over several lines."""

    lines: tuple[Line, ...]
    prose: str  # the lines, joined by spaces

    @cached_property
    def quotations(self) -> list[tuple[int, int]]:
        return quotations(self.prose)

    def offset(self, position: int) -> int:
        """Where a position in `prose` is in the block."""
        for line in self.lines:
            if position <= line.end - line.start:
                break
            position -= line.end - line.start + 1
        return line.start + position


@dataclass(frozen=True)
class Place:
    """A sentence's span in its paragraph's prose."""

    paragraph: Paragraph
    start: int
    end: int

    @property
    def source(self) -> str:
        return self.paragraph.prose[self.start : self.end]

    @property
    def quotations(self) -> list[tuple[int, int]]:
        """Its spans that are quoted. A quotation may begin in an earlier sentence, and end in a later one."""
        spans = self.paragraph.quotations
        first = bisect_right(spans, self.start, key=lambda span: span[1])
        last = bisect_left(spans, self.end, key=lambda span: span[0])
        return [
            (max(start, self.start) - self.start, min(end, self.end) - self.start) for start, end in spans[first:last]
        ]


@dataclass(frozen=True)
class Block:
    """Whole lines that can be rewritten without the rest of the text. They begin at `start` in it."""

    start: int
    text: str
    paragraphs: tuple[Paragraph, ...]

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Block":
        """The reverse of `asdict`."""
        paragraphs = (Paragraph(tuple(Line(**line) for line in p["lines"]), p["prose"]) for p in fields["paragraphs"])
        return cls(fields["start"], fields["text"], tuple(paragraphs))

    def places(self) -> list[Place]:
        """Its sentences. A full stop in code ends nothing."""
        return [Place(p, *span) for p in self.paragraphs for span in sentence_spans(_unbreakable(p.prose))]

    def span(self, place: Place) -> tuple[int, int]:
        """Where a sentence is in the whole text."""
        return self.start + place.paragraph.offset(place.start), self.start + place.paragraph.offset(place.end)

    def assemble(self, places: Sequence[Place], sentences: Sequence[str]) -> str:
        """The text with new sentences in the places of the old. A paragraph that has no change is not touched."""
        changes = [(place, new) for place, new in zip(places, sentences, strict=True) if new != place.source]
        rewritten = []
        for paragraph, group in groupby(changes, lambda change: change[0].paragraph):
            prose = splice(paragraph.prose, [(place.start, place.end, new) for place, new in group])
            rewritten.append((paragraph.lines[0].start, paragraph.lines[-1].end, _rewrap(self.text, paragraph, prose)))
        return splice(self.text, rewritten)


def _unbreakable(prose: str) -> str:
    return LITERAL.sub(lambda match: match[0].replace(" ", "\0"), prose)


def _find_prose(rows: Iterable[str]) -> Iterator[tuple[str, tuple[int, int] | None, bool]]:
    """Yield each line, the span of its prose if it has any, and whether that must begin a paragraph."""
    fence, list_indent, follows_prose, depth = "", 0, False, 0
    for number, (whole, following) in enumerate(pairwise(chain(rows, [""]))):
        row, span, opens = whole.rstrip("\r\n"), None, False
        prefix = _PREFIX.match(row)
        assert prefix  # every part of it is optional
        body, indent = row[prefix.end() :].rstrip(), len(prefix[0].expandtabs(4))
        leading = len(row.expandtabs(4)) - len(row.expandtabs(4).lstrip())
        if number == 0 and row == "---" and re.match(r"[\w-]+:", following):  # front matter, up to the next rule
            fence = row
        elif fence:
            fence = "" if body.startswith(fence) and not body.strip(fence[0]) else fence
        elif opening := _FENCE.match(body):
            fence, list_indent = opening[0], min(list_indent, indent)
        elif body and (follows_prose or leading < list_indent + 4):  # not indented code
            list_indent = indent if prefix["mark"] else min(list_indent, indent)
            if not (_NOT_PROSE.match(body) or _UNDERLINE.fullmatch(following)):
                opens = not follows_prose or bool(prefix["mark"]) or prefix[0].count(">") != depth
                span, depth = (prefix.end(), prefix.end() + len(body)), prefix[0].count(">")
        follows_prose = span is not None
        yield whole, span, opens


def _wraps(text: str, line: Line, following: Line, width: int) -> bool:
    """Whether a line break only keeps the line short, unlike those in an address or a list of sentences."""
    ending, word = text[line.start : line.end], text[following.start : following.end].split()[0]
    if text[line.end : line.end + 2] == "  " or ending.endswith("\\"):  # Markdown's forced breaks
        return False
    if _CLOSED.search(ending):
        return _NARROWEST_WRAP <= width <= _WIDEST_WRAP and line.end - line.margin + 1 + len(word) > width
    return word[0].islower() or line.end - line.margin + len(word) >= max(0.8 * width, _NARROWEST_WRAP)


def _closed(text: str, lines: Sequence[Line]) -> bool:
    return all(_CLOSED.search(text[line.start : line.end]) for line in lines)


def _paragraphs(text: str, lines: Sequence[Line]) -> tuple[Paragraph, ...]:
    width = max((line.end - line.margin for line in lines), default=0)
    # If every line ends a sentence, the text has one sentence a line, however long.
    wrapped = not _closed(text, lines[:-1])
    runs: list[list[Line]] = []
    for position, line in enumerate(lines):
        if not (position and wrapped and _wraps(text, lines[position - 1], line, width)):
            runs.append([])
        runs[-1].append(line)
    return tuple(Paragraph(tuple(run), " ".join(text[line.start : line.end] for line in run)) for run in runs)


def _is_full(text: str, lines: Sequence[Line]) -> bool:
    """Text with no blank lines is cut too, where possible at the end of a sentence."""
    if len(lines) == _FEW_LINES and _closed(text, lines):
        return True
    return len(lines) >= 5 * _MANY_LINES or (len(lines) >= _MANY_LINES and _closed(text, lines[-1:]))


def _running_blocks(rows: Iterable[str]) -> Iterator[Block]:
    """Each is some lines that are not prose, and then some that are."""
    start, text, count = 0, "", 0
    lines: list[Line] = []
    for row, span, opens in _find_prose(rows):
        if (opens or not span or _is_full(text, lines)) if lines else count >= _MANY_LINES:
            yield Block(start, text, _paragraphs(text, lines))
            start, text, count, lines = start + len(text), "", 0, []
        if span:
            lines.append(Line(len(text), len(text) + span[0], len(text) + span[1]))
        text, count = text + row, count + 1
    if text:
        yield Block(start, text, _paragraphs(text, lines))


def _single_lines(rows: Iterable[str]) -> Iterator[Block]:
    """Each line as a paragraph, whatever it looks like."""
    start = 0
    for row in rows:
        prose = row.rstrip("\r\n")
        yield Block(start, row, (Paragraph((Line(0, 0, len(prose)),), prose),) if prose.strip() else ())
        start += len(row)


def blocks(rows: Iterable[str], *, lines: bool = False) -> Iterator[Block]:
    """Group a text's lines, which have their ends. With `lines`, each is a block by itself."""
    return _single_lines(rows) if lines else _running_blocks(rows)


def split_lines(text: str) -> list[str]:
    """With their ends. Only LF, CRLF and CR end a line."""
    return [row for row in _LINE.findall(text) if row]


def _rewrap(text: str, paragraph: Paragraph, prose: str) -> str:
    """Break new prose as the paragraph was broken: at the same width, with the same line ends and margins."""
    if len(paragraph.lines) == 1:
        return prose
    first, second = paragraph.lines[:2]
    lead = first.start - first.margin
    lines = textwrap.wrap(
        _unbreakable(prose),
        width=max(line.end - line.margin for line in paragraph.lines),
        initial_indent=" " * lead,
        subsequent_indent=" " * (second.start - second.margin),
        break_long_words=False,
        break_on_hyphens=False,
    )
    joint = text[first.end : second.start].lstrip(" \t")
    return joint.join(line.lstrip(" ") for line in lines).replace("\0", " ")

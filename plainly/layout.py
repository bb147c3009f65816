"""Finding the prose in plain text or Markdown, and putting rewritten sentences back into it."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from plainly_core.facts.literals import LITERAL
from plainly_core.sentences import sentence_spans

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|$)")
_PREFIX = re.compile(r"[ \t]*(?:>[ \t]*)*(?P<mark>(?:[-*+•–]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)])[ \t]+(?:\[[ xX]\] )?)?")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_UNDERLINE = re.compile(r"\s*(?:=+|-{2,})\s*")
# Headings, table rows, HTML, link definitions, shell prompts, and rules or other lines without a letter
_NOT_PROSE = re.compile(r"#{1,6}(?:\s|$)|\||.* \| |</?[A-Za-z!]|\[[^\]]+\]:|\$ |[\W_]*$")
_CLOSED = re.compile(r"[.!?:][\"'”’)]*$")
_NARROWEST_WRAP, _WIDEST_WRAP = 40, 130


@dataclass(frozen=True)
class Line:
    """Offsets in the whole text: the line's start, and the start and end of its words."""

    margin: int
    start: int
    end: int


@dataclass(frozen=True)
class Paragraph:
    """A run of prose, which may be wrapped over several lines."""

    lines: tuple[Line, ...]
    prose: str  # the lines, joined by spaces

    def offset(self, position: int) -> int:
        """Where a position in `prose` is in the whole text."""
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
    def offsets(self) -> tuple[int, int]:
        """Its span in the whole text."""
        return self.paragraph.offset(self.start), self.paragraph.offset(self.end)


def _unbreakable(prose: str) -> str:
    return LITERAL.sub(lambda match: match[0].replace(" ", "\0"), prose)


def _prose_lines(text: str) -> Iterator[tuple[Line, bool]]:
    """Yield each line of prose, and whether it must begin a paragraph."""
    rows = [row for row in _LINE.finditer(text) if row[0]]
    # Front matter is a block between two rules at the very top.
    front_matter = len(rows) > 1 and rows[0][1] == "---" and re.match(r"[\w-]+:", rows[1][1])
    fence, list_indent, follows_prose, depth = "---" if front_matter else "", 0, False, 0
    for number, row in enumerate(rows[bool(front_matter) :], bool(front_matter)):
        prefix = _PREFIX.match(row[1])
        assert prefix  # every part of it is optional
        body, indent = row[1][prefix.end() :].rstrip(), len(prefix[0].expandtabs(4))
        continues, follows_prose = follows_prose, False
        if fence:
            fence = "" if body.startswith(fence) and not body.strip(fence[0]) else fence
        elif opening := _FENCE.match(body):
            fence, list_indent = opening[0], min(list_indent, indent)
        elif body:
            leading = len(row[1].expandtabs(4)) - len(row[1].expandtabs(4).lstrip())
            if leading >= list_indent + 4 and not continues:
                continue  # indented code
            list_indent = indent if prefix["mark"] else min(list_indent, indent)
            underlined = number + 1 < len(rows) and _UNDERLINE.fullmatch(rows[number + 1][1])
            if not (_NOT_PROSE.match(body) or underlined):
                start = row.start() + prefix.end()
                opens = not continues or bool(prefix["mark"]) or prefix[0].count(">") != depth
                yield Line(row.start(), start, start + len(body)), opens
                follows_prose, depth = True, prefix[0].count(">")


def _wraps(text: str, line: Line, following: Line, width: int) -> bool:
    """Whether a line break only keeps the line short, unlike those in an address or a list of sentences."""
    ending, word = text[line.start : line.end], text[following.start : following.end].split()[0]
    if text[line.end : line.end + 2] == "  " or ending.endswith("\\"):  # Markdown's forced breaks
        return False
    if _CLOSED.search(ending):
        return _NARROWEST_WRAP <= width <= _WIDEST_WRAP and line.end - line.margin + 1 + len(word) > width
    return word[0].islower() or line.end - line.margin + len(word) >= max(0.8 * width, _NARROWEST_WRAP)


def _paragraphs(text: str) -> list[Paragraph]:
    blocks: list[list[Line]] = []
    for line, opens in _prose_lines(text):
        if opens:
            blocks.append([])
        blocks[-1].append(line)
    runs: list[list[Line]] = []
    for block in blocks:
        width = max(line.end - line.margin for line in block)
        # If every line ends a sentence, the text has one sentence a line, however long.
        wrapped = not all(_CLOSED.search(text[line.start : line.end]) for line in block[:-1])
        for position, line in enumerate(block):
            if not (position and wrapped and _wraps(text, block[position - 1], line, width)):
                runs.append([])
            runs[-1].append(line)
    return [Paragraph(tuple(run), " ".join(text[line.start : line.end] for line in run)) for run in runs]


def split_lines(text: str) -> list[str]:
    """With their ends. Only LF, CRLF and CR end a line."""
    return [row[0] for row in _LINE.finditer(text) if row[0]]


def _single_lines(text: str) -> list[Paragraph]:
    """Each line as a paragraph, whatever it looks like."""
    rows = (row for row in _LINE.finditer(text) if row[1].strip())
    return [Paragraph((Line(row.start(), row.start(), row.end(1)),), row[1]) for row in rows]


def splice(text: str, replacements: Sequence[tuple[int, int, str]]) -> str:
    """Replace spans, which are in order and do not overlap."""
    parts, position = [], 0
    for start, end, new in replacements:
        parts += [text[position:start], new]
        position = end
    return "".join(parts) + text[position:]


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


def locate(text: str, *, lines: bool = False) -> list[Place]:
    """The sentences of a text. With `lines`, each line is taken by itself. A full stop in code ends nothing."""
    found = _single_lines(text) if lines else _paragraphs(text)
    return [Place(paragraph, *span) for paragraph in found for span in sentence_spans(_unbreakable(paragraph.prose))]


def assemble(text: str, places: Sequence[Place], sentences: Sequence[str]) -> str:
    """The text with new sentences in the places of the old. A paragraph that has no change is not touched."""
    changes = [(place, new) for place, new in zip(places, sentences, strict=True) if new != place.source]
    rewritten = []
    for paragraph, group in groupby(changes, lambda change: change[0].paragraph):
        prose = splice(paragraph.prose, [(place.start, place.end, new) for place, new in group])
        rewritten.append((paragraph.lines[0].start, paragraph.lines[-1].end, _rewrap(text, paragraph, prose)))
    return splice(text, rewritten)

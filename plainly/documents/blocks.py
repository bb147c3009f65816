"""Cutting plain text or Markdown into blocks as it streams, and finding the passages in each."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from plainly.documents.inline import Mark, markdown_parser, marks
from plainly.documents.lines import Line, is_closed, wrapped_runs
from plainly.documents.passage import Passage, Piece, Role, switch

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?:#.*\n|\n)*[\w\"'\[.-][^\n:=]*[:=\]]")
_ALERT = re.compile(r"\[!\w+\]")
# The marks that people type and Markdown lacks, and the box of a task
_MARK = re.compile(r"(?:[•–]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+\.?(?= +[A-Z])|\[[ xX]\])[ \t]+(?=\S)")
# An alert's or a container's first line, a template's tag, a shell prompt, a table's row, and lines without a letter
_NOT_PROSE = re.compile(r"\[!\w+\]|:::|\{[%{:].*\}$|\$ |\||.* \| |[\W_]*$")
_FEW_LINES = 8
_MANY_LINES = 100


@dataclass(frozen=True)
class Block:
    """Whole lines that can be rewritten without the rest of the text. They begin at `start` in it."""

    start: int
    text: str
    passages: tuple[Passage, ...] = ()
    kinds: tuple[str, ...] = ()  # of the parser's tokens, which no edit may change


@cache
def _parser(markdown: bool) -> MarkdownIt:
    """In plain text, an indented paragraph is prose."""
    return markdown_parser() if markdown else MarkdownIt("commonmark").enable("table").disable("code")


def _tokens(rows: Sequence[str], markdown: bool) -> list[Token]:
    parser = _parser(markdown)
    tokens: list[Token] = []
    parser.block.parse("".join(row.rstrip("\r\n") + "\n" for row in rows), parser, {}, tokens)
    return tokens


def _pieces(text: str, start: int, end: int, found: Sequence[Mark]) -> Iterator[Piece]:
    """Of a span that is within a line, or between two."""
    position = start
    for index in range(bisect_right(found, start, key=lambda mark: mark.end), len(found)):
        mark = found[index]
        if mark.start >= end:
            break
        first = max(mark.start, start)
        last = min(mark.end, end)
        if position < first:
            yield Piece(text[position:first], position, first)
        shown = mark.shown if (first, last) == (mark.start, mark.end) else mark.shown and text[first:last]
        yield Piece(shown, first, last, fixed=True, written=text[first:last])
        position = last
    if position < end:
        yield Piece(text[position:end], position, end)


def _passage(text: str, lines: Sequence[Line], found: Sequence[Mark], role: Role, shift: int) -> Passage:
    pieces = list(_pieces(text, lines[0].start, lines[0].end, found))
    for line, following in pairwise(lines):
        is_in_mark = any(piece.fixed for piece in _pieces(text, line.end, following.start, found))
        pieces.append(Piece(" ", line.end, following.start, fixed=is_in_mark))
        pieces += _pieces(text, following.start, following.end, found)
    if role == "paragraph" and lines[0].is_item:
        role = "item"
    return Passage(tuple(piece._replace(start=piece.start + shift, end=piece.end + shift) for piece in pieces), role)


def _locate(token: Token, rows: Sequence[str], margins: Sequence[int]) -> tuple[list[Line], list[int]]:
    """A token's lines in the block, and where the words of each begin in its content."""
    lines = []
    content_starts = []
    position = 0
    for number, content in zip(range(*token.map or (0, 0)), token.content.split("\n"), strict=False):
        words = content.strip()
        column = rows[number].rfind(words)
        if column < 0:
            return [], []
        if words:
            start = margins[number] + column
            lines.append(Line(margins[number], start, start + len(words)))
            content_starts.append(position + content.index(words))
        position += len(content) + 1
    return lines, content_starts


def _without_mark(text: str, line: Line) -> Line:
    mark = _MARK.match(text, line.start, line.end)
    return Line(line.margin, mark.end(), line.end, is_item=True) if mark else line


class Reader:
    """Takes a text's blocks in order."""

    def __init__(self, *, markdown: bool) -> None:
        self._markdown = markdown
        self._on = True

    def _roles(self, tokens: Sequence[Token]) -> Iterator[tuple[Token, Role]]:
        quotes: list[bool] = []  # for each that is open, whether it is a quotation and not an alert
        for index, token in enumerate(tokens):
            if token.type == "blockquote_open":
                quotes.append(not any(_ALERT.match(first.content) for first in tokens[index + 2 : index + 3]))
            elif token.type == "blockquote_close":
                quotes.pop()
            elif token.type == "html_block" and (on := switch(token.content)) is not None:
                self._on = on
            elif token.type == "inline":
                around = [opening.type for opening in tokens[max(index - 2, 0) : index]]
                if around[-1] in ("heading_open", "admonition_title_open"):
                    yield token, "heading"
                elif around[-1] != "paragraph_open" or any(quotes) or not self._on:
                    yield token, "kept"
                else:
                    yield token, "item" if around[0] == "list_item_open" else "paragraph"

    def _marks(self, token: Token, lines: Sequence[Line], content_starts: Sequence[int]) -> list[Mark]:
        def offset(position: int) -> int:
            index = max(bisect_right(content_starts, position) - 1, 0)
            return lines[index].start + position - content_starts[index]

        found = marks(_parser(True), token.content) if self._markdown and lines else []
        return [Mark(offset(mark.start), offset(mark.end), mark.shown) for mark in found]

    def read(self, start: int, rows: Sequence[str]) -> Block:
        text = "".join(rows)
        margins = [0, *accumulate(map(len, rows))]
        tokens = _tokens(rows, self._markdown)
        passages = []
        for token, role in self._roles(tokens):
            lines, content_starts = _locate(token, rows, margins)
            found = self._marks(token, lines, content_starts)
            if role != "heading":
                lines = [_without_mark(text, line) for line in lines]
            for is_prose, group in groupby(lines, lambda line: not _NOT_PROSE.match(text, line.start, line.end)):
                for run in wrapped_runs(text, list(group)):
                    passages.append(_passage(text, run, found, role if is_prose else "kept", start))
        return Block(start, text, tuple(passages), tuple(token.type for token in tokens))

    def _settled(self, rows: Sequence[str]) -> int:
        """How many of the first rows no later row can change the meaning of."""
        if sum(row.count("$$") for row in rows) % 2:
            return 0
        outer = [token for token in _tokens(rows, self._markdown) if token.level == 0 and token.map]
        if not outer or not outer[-1].map:
            return len(rows)
        first, end = outer[-1].map
        if outer[-1].type != "paragraph_open":
            return first
        # Text with no blank lines is cut too, where possible at the end of a sentence.
        count = end - first
        is_full = count >= 5 * _MANY_LINES or (count >= _MANY_LINES and is_closed(rows[-1]))
        is_list_of_sentences = count >= _FEW_LINES and all(map(is_closed, rows[first:end]))
        return len(rows) if end < len(rows) or is_full or is_list_of_sentences else first

    def blocks(self, rows: Iterable[str]) -> Iterator[Block]:
        """The rows have their ends."""
        start = 0
        waiting: list[str] = []
        next_try = 0
        for row in rows:
            waiting.append(row)
            if len(waiting) < next_try or (row.strip() and len(waiting) % _FEW_LINES):
                continue
            front = _front_matter(waiting) if start == 0 else 0
            if front is not None and (count := front or self._settled(waiting)):
                block = Block(0, "".join(waiting[:count])) if front else self.read(start, waiting[:count])
                yield block
                start += len(block.text)
                del waiting[:count]
            next_try = len(waiting) * 3 // 2  # a long list or listing is parsed only a few times
        if start == 0 and (front := _front_matter(waiting)):
            yield (block := Block(0, "".join(waiting[:front])))
            start = len(block.text)
            del waiting[:front]
        if waiting:
            yield self.read(start, waiting)


def _front_matter(rows: Sequence[str]) -> int | None:
    """The number of its rows. None if it has begun and not yet ended."""
    opening = _FRONT_MATTER.match("".join(row.rstrip("\r\n") + "\n" for row in rows[:_MANY_LINES]))
    if not opening:
        return 0
    return next((number for number, row in enumerate(rows[1:], 2) if row.rstrip() in (opening[1], "...")), None)


def single_lines(rows: Iterable[str]) -> Iterator[Block]:
    """Each line as a paragraph, whatever it looks like."""
    start = 0
    for row in rows:
        prose = row.rstrip("\r\n")
        yield Block(start, row, (Passage((Piece(prose, start, start + len(prose)),)),))
        start += len(row)

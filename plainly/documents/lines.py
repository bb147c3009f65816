"""Which line breaks in a paragraph of text only keep its lines short, and breaking new text in the same way."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plainly_core.english.facts.literals import LITERAL

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_CLOSED = re.compile(r"[.!?:][\"'”’)]*\s*$")
_NARROWEST_WRAP = 40
_WIDEST_WRAP = 130


class Line(NamedTuple):
    """Offsets in a text: the line's start, and the start and end of its words."""

    margin: int
    start: int
    end: int
    is_item: bool = False  # it has the mark of a list


def split_lines(text: str) -> list[str]:
    """With their ends. Only LF, CRLF and CR end a line."""
    return [row for row in _LINE.findall(text) if row]


def is_closed(line: str) -> bool:
    return _CLOSED.search(line[-20:]) is not None


def _wraps(text: str, line: Line, following: Line, width: int) -> bool:
    """Unlike the breaks in an address, or in a list of sentences."""
    ending = text[line.start : line.end]
    word = text[following.start : following.end].split()[0]
    is_forced = text[line.end : line.end + 2] == "  " or ending.endswith(("\\", "<br>", "<br/>", "<br />"))
    if is_forced or following.is_item:
        return False
    if is_closed(ending):
        return _NARROWEST_WRAP <= width <= _WIDEST_WRAP and line.end - line.margin + 1 + len(word) > width
    return word[0].islower() or line.end - line.margin + len(word) >= max(0.8 * width, _NARROWEST_WRAP)


def wrapped_runs(text: str, lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Group a paragraph's lines into those that are read as one."""
    width = max(line.end - line.margin for line in lines)
    # If every line ends a sentence, the text has one sentence a line, however long.
    wrapped = not all(is_closed(text[line.start : line.end]) for line in lines[:-1])
    run = [lines[0]]
    for line in lines[1:]:
        if not (wrapped and _wraps(text, run[-1], line, width)):
            yield run
            run = []
        run.append(line)
    yield run


def unbreakable(text: str) -> str:
    return text.replace(" ", "\0")


def rewrap(prose: str, *, width: int, first_margin: int, joint: str) -> str:
    """`joint` is a line's end and the next one's margin. No line begins with what could be taken for markup."""
    prose = LITERAL.sub(lambda literal: unbreakable(literal[0]), prose)
    lines = textwrap.wrap(
        re.sub(r" (?![^\W\d_])", "\0", prose),
        width=width,
        initial_indent=" " * first_margin,
        subsequent_indent=" " * len(split_lines(joint + " ")[-1][:-1]),
        expand_tabs=False,
        replace_whitespace=False,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return joint.join(line.lstrip(" ") for line in lines).replace("\0", " ")

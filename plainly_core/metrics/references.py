"""Reading the files that are scored, and refusing those that would give a wrong score."""

import re
from collections.abc import Sequence

from plainly_core.english.lexicon import is_content_word
from plainly_core.english.tokens import words
from plainly_core.errors import InputError, StrPath
from plainly_core.files.textio import iter_sentences, without_surplus

_COMPARED = 2000  # lines
_ID_CELL = re.compile(r'"?[A-Za-z_-]{0,4}\d+"?(?:\t|[,;](?![ \d]))')
_NAME = r'"?(?:id|index|source|text|sentence|output|prediction|reference|complex|simple)"?'
_HEADER = re.compile(rf"(?:[\w\"]*[,;\t])+{_NAME}(?:[,;\t][\w\"]*)*|{_NAME}(?:[,;\t][\w\"]+)+", re.IGNORECASE)


def as_typed(lines: list[str]) -> list[str]:
    """Undo a word processor's curly quotes. The odd one in a published test set stays, as published scores need."""
    text = "".join(lines)
    kinds = (("‘’", "'"), ("“”", '"'))
    usual = {
        ord(mark): plain for curly, plain in kinds if sum(map(text.count, curly)) > text.count(plain) for mark in curly
    }
    return [line.translate(usual) for line in lines]


def check_not_a_table(path: StrPath, lines: Sequence[str]) -> None:
    """A header or a column of ids would be scored as text."""
    filled = [line for line in lines if line.strip()]
    numbered = len(filled) > 1 and all(_ID_CELL.match(line) for line in filled[1:])
    if numbered or (filled and _HEADER.fullmatch(filled[0])):
        raise InputError(path, "is a table with ids or a header. Give its column of text alone, one sentence a line", 1)


def _content(text: str) -> set[str]:
    return set(filter(is_content_word, words(text.lower())))


def misplaced_line(sources: Sequence[str], lines: Sequence[str]) -> tuple[int, int] | None:
    """A line's number and that of the source which it fits far better than its own, if many lines are like that."""
    known = list(map(_content, sources[:_COMPARED]))
    strays = []
    for number, (own, found) in enumerate(zip(known, map(_content, lines), strict=False), 1):
        if len(found) >= 2 and 3 * len(found & own) <= len(found):
            shared = [len(found & other) for other in known]
            if max(shared) >= max(2, len(found) / 2, 2 * len(found & own) + 1):
                strays.append((number, shared.index(max(shared)) + 1))
    return strays[0] if strays and 4 * len(strays) >= len(known) else None


def read_references(paths: Sequence[StrPath], sources: Sequence[str]) -> list[tuple[str, ...]]:
    """Each file holds one reference for each source. Returns the references of each source."""
    files = [without_surplus(list(iter_sentences(path)), len(sources)) for path in paths]
    layout = "Each reference file needs one line for each source, in the sources' order"
    for path, lines in zip(paths, files, strict=True):
        check_not_a_table(path, lines)
        if len(lines) != len(sources):
            hint = ", and not one file for each source" if len(paths) == len(sources) > 1 else ""
            raise InputError(path, f"has {len(lines)} lines, but there are {len(sources)} sources. {layout}{hint}")
        if lines and all("\t" in line.strip() for line in lines) and not any("\t" in source for source in sources):
            raise InputError(path, "has columns. Give each column of references as a file of its own", 1)
        if stray := misplaced_line(sources, lines):
            cause = f"this matches source {stray[1]}, so the references are transposed or out of order. {layout}"
            raise InputError(path, cause, stray[0])
    return list(zip(*map(as_typed, files), strict=True))

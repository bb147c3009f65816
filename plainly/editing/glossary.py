"""Replacing terms with preferred wording."""

import re
from collections.abc import Iterable, Iterator, Mapping

from plainly_core.english.changes import Change
from plainly_core.english.facts.literals import LITERAL, term_pattern
from plainly_core.english.lexicon import starts_with_vowel_sound
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.tables import split_rows, two_columns
from plainly_core.files.textio import iter_lines
from plainly_core.storage import Format

_FORMAT = Format("plainly-glossary", 1)
_TERM_COLUMNS = (
    "term",
    "terms",
    "word",
    "words",
    "phrase",
    "jargon",
    "avoid",
    "instead of",
    "original",
    "source",
    "find",
)
_WORDING_COLUMNS = (
    *("wording", "preferred", "preferred wording", "preferred term", "replacement", "replace with", "replace"),
    *("plain", "plain english", "plain language", "plain wording", "simple", "simpler", "alternative", "suggestion"),
    *("use", "use instead", "say", "try", "target"),
)
_PIECE = re.compile(r"\w+|\S")
_JOINED = re.compile(r"\w-")
_ARTICLE = re.compile(r"\b[Aa]n? $")


def _key(piece: str) -> str:
    return piece.casefold().replace("’", "'")


def read_glossary(path: StrPath) -> dict[str, str]:
    """Two columns, term and wording, separated by a tab, a semicolon or a comma. "#" starts a comment line."""
    return parse_glossary(iter_lines(path), path)


def parse_glossary(lines: Iterable[str], path: StrPath) -> dict[str, str]:
    rows = split_rows(_FORMAT.without_comments(lines, path), path)
    glossary: dict[str, str] = {}
    hint = "Each row is a term and its preferred wording"
    for number, term, wording in two_columns(rows, path, _TERM_COLUMNS, _WORDING_COLUMNS, hint):
        if not (term and wording):
            raise InputError(path, f"a cell is empty. {hint}", number)
        if glossary.setdefault(term, wording) != wording:
            raise InputError(path, f"{term!r} is listed twice, with different wording", number)
    return glossary


class Terms:
    """Finds whole words and phrases, the longest first. The cost does not grow with the number of terms."""

    def __init__(self, terms: Iterable[str], *, any_case: bool = False) -> None:
        """Without `any_case`, a term with capitals, such as "US", means those capitals."""
        self._any_case = any_case
        self._by_pieces: dict[tuple[str, ...], list[str]] = {}
        self._lengths: dict[str, set[int]] = {}  # of the terms that begin with each piece
        for term in sorted(terms, key=str.islower):
            pieces = tuple(map(_key, _PIECE.findall(term)))
            self._by_pieces.setdefault(pieces, []).append(term)
            self._lengths.setdefault(pieces[0], set()).add(len(pieces))

    def _match(self, term: str, text: str, start: int) -> re.Match[str] | None:
        flags = re.IGNORECASE if self._any_case or term.islower() else 0
        return re.compile(term_pattern(term), flags).match(text, start)

    def find(self, text: str) -> Iterator[tuple[str, re.Match[str]]]:
        """Each term that occurs, with its place, from left to right. They may overlap."""
        if not self._lengths:
            return
        found = list(_PIECE.finditer(text))
        pieces = [_key(piece[0]) for piece in found]
        for position, piece in enumerate(pieces):
            for length in sorted(self._lengths.get(piece, ()), reverse=True):
                for term in self._by_pieces.get(tuple(pieces[position : position + length]), ()):
                    if match := self._match(term, text, found[position].start()):
                        yield term, match


def opens_sentence(text: str, position: int) -> bool:
    return text[:position].rstrip(" \"'“‘(")[-1:] in ".!?"


class Glossary:
    """Replaces whole words, the longest term first, outside code and addresses. "A" and "an" are put right."""

    def __init__(self, wording: Mapping[str, str]) -> None:
        if not all(term.strip() and new.strip() for term, new in wording.items()):
            raise PlainlyError("a glossary's terms and their wording may not be empty")
        self._wording = dict(wording)
        self._terms = Terms(wording)

    def changes(self, text: str) -> Iterator[Change]:
        if not self._wording:
            return
        hidden = LITERAL.sub(lambda literal: "\0" * len(literal[0]), text)
        done = 0
        for term, match in self._terms.find(hidden):
            start, end = match.span()
            # A word joined on with a hyphen is another term.
            if start < done or _JOINED.search(text[max(0, start - 2) : start]) or re.match(r"-\w", text[end : end + 2]):
                continue
            new = self._wording[term]
            if new != term:
                if text[start].isupper() and (term.islower() or opens_sentence(text, start)):
                    new = new[0].upper() + new[1:]
                article = _ARTICLE.search(text, max(done, start - 3), start)
                if article and (len(article[0]) == 3) != starts_with_vowel_sound(new):
                    start = article.start()
                    new = text[start] + ("n " if starts_with_vowel_sound(new) else " ") + new
                yield Change(start, end, new)
            done = end

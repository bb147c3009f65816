"""Replacing terms with preferred wording."""

import re
from collections.abc import Mapping

from plainly_core.english.facts.literals import LITERAL, term_pattern
from plainly_core.english.lexicon import starts_with_vowel_sound
from plainly_core.errors import InputError, PlainlyError
from plainly_core.files.tables import split_rows, two_columns
from plainly_core.files.textio import StrPath, iter_lines
from plainly_core.storage import Format

_FORMAT = Format("plainly-glossary", 1)
_WORDING_COLUMNS = ("wording", "preferred", "preferred wording", "replacement", "plain")


def read_glossary(path: StrPath) -> dict[str, str]:
    """Two columns, term and wording, separated by a tab, a semicolon or a comma. "#" starts a comment line."""
    rows = split_rows(_FORMAT.without_comments(iter_lines(path), path), path)
    glossary: dict[str, str] = {}
    hint = "Each row is a term and its preferred wording"
    for number, term, wording in two_columns(rows, path, ("term", "terms"), _WORDING_COLUMNS, hint):
        if not (term and wording):
            raise InputError(path, f"a cell is empty. {hint}", number)
        if glossary.setdefault(term, wording) != wording:
            raise InputError(path, f"{term!r} is listed twice, with different wording", number)
    return glossary


class Glossary:
    """Replaces whole words, the longest term first, outside code and addresses. "A" and "an" are put right.

    A term in lower case also matches with a capital at the start of a sentence. With `any_case` it matches however it
    is written; without, "Purchase Street" is taken for a name.
    """

    def __init__(self, wording: Mapping[str, str], *, any_case: bool = True) -> None:
        if not all(term.strip() and new.strip() for term, new in wording.items()):
            raise PlainlyError("a glossary's terms and their wording may not be empty")
        self._entries = sorted(wording.items(), key=lambda entry: -len(entry[0]))
        self._any_case = any_case
        # A term with capitals, such as "US", means those capitals. A word joined on with a hyphen is another term.
        terms = (f"((?{'i' if term.islower() else '-i'}:{term_pattern(term)}))" for term, _ in self._entries)
        self._pattern = re.compile(rf"{LITERAL.pattern}|(\b[Aa]n? )?(?<!\w-)(?:{'|'.join(terms) or '(?!)'})(?!-\w)")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(self._replace, text)

    def _replace(self, match: re.Match[str]) -> str:
        if match.lastindex is None:
            return match[0]
        article, found = match[1] or "", match[match.lastindex]
        term, new = self._entries[match.lastindex - 2]
        opens = match.string[: match.start(match.lastindex)].rstrip(" \"'“‘(")[-1:] in ".!?"
        if term == new:
            return match[0]
        if not self._any_case and not (found.islower() or (opens and found[1:].islower())):
            return match[0]
        if found[0].isupper() and (opens or term.islower()):
            new = new[0].upper() + new[1:]
        return (article and article[0] + ("n " if starts_with_vowel_sound(new) else " ")) + new

"""`check` and `verify` from Python."""

from collections.abc import Iterable, Sequence
from functools import cache
from os import PathLike

from plainly.checking.findings import GRADE, MAX_WORDS, Checker, Finding
from plainly.checking.verifying import Pair, Verifier
from plainly.documents import Document
from plainly.documents.lines import split_lines
from plainly.documents.opening import Reading, open_document, text_document
from plainly.editing.settings import Wording
from plainly_core.errors import PlainlyError, describe
from plainly_core.records import check_text
from plainly_core.running.devices import choose_device

TextOrFile = str | PathLike[str]


def _document(given: TextOrFile, columns: Sequence[str] = ()) -> Document:
    if isinstance(given, PathLike):
        try:
            return open_document(given, Reading(columns=[columns] if isinstance(columns, str) else columns))
        except OSError as error:
            raise PlainlyError(describe(error)) from error
    check_text(given, "the text")
    return text_document(split_lines(str(given)), markdown=True)


def check(
    text: TextOrFile,
    *,
    grade: float = GRADE,
    max_words: int = MAX_WORDS,
    glossary: Wording = None,
    keep: Iterable[str] = (),
    columns: Sequence[str] = (),
) -> list[Finding]:
    """Find what is hard to read. A string is text or Markdown; a `Path` is a file in any format that plainly reads."""
    checker = Checker(grade=grade, max_words=max_words, glossary=glossary, keep=keep)
    return checker.check(_document(text, columns), str(text) if isinstance(text, PathLike) else "").findings


@cache
def shared_verifier(device: str) -> Verifier:
    return Verifier(device=device)


def verify(
    original: TextOrFile, rewrite: TextOrFile, *, lines: bool = False, columns: Sequence[str] = (), device: str = "cpu"
) -> list[Pair]:
    """Align a rewrite with its original, and say of each pair what was changed or invented, and what was left out.

    A string is text or Markdown; a `Path` is a file. With `lines`, two strings are compared line by line.
    """
    verifier = shared_verifier(choose_device(device))
    if not lines:
        return list(verifier.documents(_document(original, columns), _document(rewrite, columns)))
    check_text(original, "with lines, the original")
    check_text(rewrite, "with lines, the rewrite")
    old, new = ([line.rstrip("\r\n") for line in split_lines(str(text))] for text in (original, rewrite))
    if len(old) != len(new):
        raise PlainlyError(f"the original has {len(old)} lines and the rewrite {len(new)}")
    return list(verifier.lines(old, new))

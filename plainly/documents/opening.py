"""Telling a document's format, opening it, and turning it back into bytes."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plainly.documents import Document
from plainly.documents.lines import split_lines
from plainly_core.english.changes import Changes
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files import limits
from plainly_core.files.encodings import check_decoded, encoding_of
from plainly_core.files.filetypes import ZIP, why_not_text
from plainly_core.files.textio import decode_lines, open_bytes, sample_of

if TYPE_CHECKING:
    from plainly.documents.blocks import Block
    from plainly.documents.docx import Output

SUFFIXES = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".docx": "docx",
}
_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)\b", re.IGNORECASE)
_DECLARED = re.compile(rb"<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_DECLARED_WITHIN = 4096

Keeper = Callable[[Iterator["Block"]], Iterable["Block"]]


@dataclass(frozen=True)
class Reading:
    """How to read a document."""

    format: str = "auto"
    columns: Sequence[str] = ()
    lines: bool = False  # each line of text is a paragraph, whatever it looks like
    word_output: "Output" = "tracked"

    def format_of(self, name: StrPath, start: bytes) -> str:
        """Text with no telling name is read as Markdown."""
        if self.format != "auto":
            return self.format
        if start.startswith(ZIP):
            return "docx"
        if self.lines:
            return "text"
        named = SUFFIXES.get(Path(str(name).lower().removesuffix(".gz")).suffix)
        return named or ("csv" if self.columns else "html" if _PAGE.match(start) else "markdown")


def text_document(
    rows: Iterable[str],
    *,
    markdown: bool,
    lines: bool = False,
    keeper: Keeper = list,
    encoding: str = "utf-8",
    mark: str = "",
) -> Document:
    """The rows have their ends."""
    from plainly.documents.blocks import Reader, single_lines
    from plainly.documents.text import TextDocument

    blocks = single_lines(rows) if lines else Reader(markdown=markdown).blocks(rows)
    return TextDocument(keeper(blocks), markdown=markdown and not lines, encoding=encoding, mark=mark)


def _declared(data: bytes) -> str | None:
    """An older encoding that a page names. UTF-8 is told from the bytes, which are more often right about it."""
    if found := _DECLARED.search(data, 0, _DECLARED_WITHIN):
        with suppress(LookupError):
            name = codecs.lookup(found[1].decode()).name
            if name not in ("ascii", "iso8859-1", "cp1252") and "<a>".encode(name) == b"<a>":
                return name
    return None


def _decoded(data: bytes, name: StrPath, *, is_page: bool) -> tuple[str, str]:
    if cause := why_not_text(data):
        raise InputError(name, cause)
    encoding = encoding_of(data)
    declared = _declared(data) if is_page else None
    if declared and declared != "utf-8" and not data.startswith(codecs.BOM_UTF8):
        encoding = declared
    try:
        text = data.decode(encoding, "surrogateescape")
    except UnicodeError as error:
        raise InputError(name, "this text is damaged or cut short. Save it as UTF-8") from error
    for number, line in enumerate(split_lines(text), 1):
        check_decoded(line, encoding, name, number)
    return text, encoding


def _whole_document(stream: Any, name: StrPath, kind: str, reading: Reading) -> Document:
    data = stream.read(limits.DOCUMENT + 1)
    if len(data) > limits.DOCUMENT:
        raise InputError(name, f"this document is over the limit of {limits.DOCUMENT:,} bytes")
    if kind == "docx":
        from plainly.documents.docx import WordDocument

        return WordDocument(data, name, reading.word_output)
    text, encoding = _decoded(data, name, is_page=kind == "html")
    if kind == "html":
        from plainly.documents.html import HtmlDocument

        return HtmlDocument(text, name, encoding)
    from plainly.documents.csv import CsvDocument

    return CsvDocument(text, name, encoding, reading.columns)


def read_document(stream: Any, name: StrPath, reading: Reading, keeper: Keeper = list) -> Document:
    """`keeper` holds the blocks of text or Markdown. If it is lazy, the stream must stay open."""
    start = sample_of(stream)
    kind = reading.format_of(name, start)
    if reading.lines and kind in ("html", "csv"):
        raise PlainlyError(f"--lines is for text and Word, not {kind}")
    if kind not in ("text", "markdown"):
        return _whole_document(stream, name, kind, reading)
    rows = decode_lines(stream, name)
    if reading.lines:
        ended = (row if row.endswith(("\n", "\r")) else row + "\n" for row in rows)
        return text_document(ended, markdown=False, lines=True, keeper=keeper)
    # Markdown comes back byte for byte; other text in UTF-8.
    if SUFFIXES.get(Path(name).suffix.lower()) != "markdown" and reading.format != "markdown":
        return text_document(rows, markdown=kind == "markdown", keeper=keeper)
    encoding = encoding_of(start)
    mark = "\ufeff" if start[:4].decode(encoding, "ignore").startswith("\ufeff") else ""
    return text_document(rows, markdown=True, keeper=keeper, encoding=encoding, mark=mark)


def open_document(path: StrPath, reading: Reading) -> Document:
    with open_bytes(path) as stream:
        return read_document(stream, path, reading)


def from_bytes(data: bytes, name: str, reading: Reading) -> Document:
    return read_document(io.BufferedReader(io.BytesIO(data)), name, reading)


def encoded(document: Document, changes: Iterable[Changes], name: StrPath) -> Iterator[bytes]:
    """The document with its changes, in its own encoding."""
    for part in document.write(changes):
        try:
            yield part.encode(document.encoding) if isinstance(part, str) else part
        except UnicodeEncodeError as error:
            cause = f"its encoding, {document.encoding}, cannot hold {part[error.start]!r}. Save it as UTF-8"
            raise InputError(name, cause) from error

"""The paragraphs of a Word document, as Markdown lines.

python-docx is not used because it leaves out tracked insertions, and holds the whole document in memory.
"""

import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from plainly_core.errors import InputError
from plainly_core.files import limits
from plainly_core.files.filetypes import ZIP, why_not_text
from plainly_core.files.textio import StrPath

logger = logging.getLogger(__name__)

_BODY = "word/document.xml"
_LARGEST_BODY = 50 * limits.LINE  # bytes of XML
_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# Tracked deletions, formatting, and the second copy that Word keeps of a text box
_UNSEEN = ("del", "moveFrom", "pPr", "Fallback")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element) -> Iterator[str]:
    for child in element:
        if _name(child) == "t":
            yield child.text or ""
        elif _name(child) not in _UNSEEN:
            yield _MARKS.get(_name(child), "")
            yield from _text(child)


def _prefix(paragraph: Element) -> str:
    found = paragraph.find("{*}pPr/{*}pStyle")
    style = "" if found is None else "".join(found.attrib.values())
    if heading := re.fullmatch(r"Heading([1-6])|Title", style):
        return "#" * int(heading[1] or 1) + " "
    listed = paragraph.find("{*}pPr/{*}numPr") is not None or style.startswith(("ListBullet", "ListNumber"))
    return "- " if listed else ""


def _paragraphs(body: IO[bytes]) -> Iterator[tuple[str, str]]:
    """Each one's Markdown mark and its text. A text box comes before the paragraph that holds it."""
    unseen = 0
    for event, element in iterparse(body, ("start", "end")):
        if _name(element) in _UNSEEN:
            unseen += 1 if event == "start" else -1
        elif event == "end" and _name(element) == "p":
            if not unseen:
                yield _prefix(element), re.sub(r"[\r\n]", " ", "".join(_text(element))).strip()
            element.clear()


def docx_lines(stream: IO[bytes], path: StrPath, *, lines: bool) -> Iterator[str]:
    """With `lines`, each paragraph is one bare line, even an empty one. Otherwise blank lines stand between them."""
    try:
        with zipfile.ZipFile(stream if stream.seekable() else io.BytesIO(stream.read())) as archive:
            if _BODY not in archive.namelist():
                raise InputError(path, why_not_text(ZIP) or "")
            if archive.getinfo(_BODY).file_size > _LARGEST_BODY:
                raise InputError(path, f"this document is over the limit of {_LARGEST_BODY:,} bytes when unpacked")
            notes = {"word/footnotes.xml", "word/endnotes.xml"}.intersection(archive.namelist())
            if any(b":t>" in archive.open(name).read(limits.LINE) for name in notes):
                logger.warning("%s: its footnotes and endnotes are not read", path)
            gap = ""
            for prefix, text in _paragraphs(archive.open(_BODY)):
                if lines:
                    yield text + "\n"
                elif text:
                    yield from filter(None, [gap, prefix + text + "\n"])
                    gap = "\n"
    except (zipfile.BadZipFile, zlib.error, ParseError, RuntimeError, ValueError, EOFError, OSError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(path, f"this Word document or zip archive is damaged or cut short ({error})") from error

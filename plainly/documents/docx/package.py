"""A Word file as a zip archive of XML parts, which are found through its relationships."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any
from urllib.parse import unquote

from lxml import etree

from plainly_core.errors import InputError, StrPath
from plainly_core.files import limits
from plainly_core.files.filetypes import ZIP, why_not_text

Element = Any
_PARAGRAPH = re.compile(rb"<(?:\w+:)?p[ />]")


def name_of(element: Element) -> str:
    """Without its namespace, which differs in Strict files. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str = "val") -> str | None:
    found = () if element is None else element.attrib.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), None)


class Package:
    def __init__(self, data: bytes, path: StrPath) -> None:
        self.path = path
        if not data.startswith(ZIP):
            raise InputError(path, why_not_text(data) or "this is not a Word (.docx) file")
        with self._reading():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower(): name for name in self._archive.namelist()}
        if sum(member.file_size for member in self._archive.infolist()) > limits.UNPACKED:
            raise self.over_limit(f"{limits.UNPACKED:,} bytes when unpacked")
        self.main = self.related("").get("officeDocument") or self._names.get("word/document.xml", "")
        if not self.main or self.main.startswith(("xl/", "ppt/")):
            raise InputError(path, why_not_text(ZIP) or "")

    def over_limit(self, limit: str) -> InputError:
        return InputError(self.path, f"this document is over the limit of {limit}")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except etree.XMLSyntaxError as error:
            cause = f"is damaged, or over the limit of {limits.NESTING} nested elements or {limits.LINE:,} characters"
            raise InputError(self.path, f"this Word document {cause} ({error})") from error
        except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OSError) as error:
            cause = f"this Word document or zip archive is damaged, encrypted or cut short ({error})"
            raise InputError(self.path, cause) from error

    def parse(self, name: str) -> Element:
        if self._archive.getinfo(name).file_size > limits.DOCUMENT:
            raise self.over_limit(f"{limits.DOCUMENT:,} bytes of XML")
        with self._reading():
            xml = self._archive.read(name)
        if next(islice(_PARAGRAPH.finditer(xml), limits.PARAGRAPHS, None), None):
            raise self.over_limit(f"{limits.PARAGRAPHS:,} paragraphs")
        if xml.count(b"<") > limits.TAGS:
            raise self.over_limit(f"{limits.TAGS:,} tags")
        with self._reading():
            root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
        if root.getroottree().docinfo.doctype:
            raise InputError(self.path, "this document declares a DTD, which no Word file does. Save it again in Word")
        return root

    def related(self, part: str) -> dict[str, str]:
        """The parts that one refers to, by kind. The package itself is ""."""
        folder, name = posixpath.split(part)
        listing = self._names.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
        found = {}
        for link in self.parse(listing).iterfind("{*}Relationship") if listing else ():
            target = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/")
            if target.lower() in self._names:
                found[link.get("Type", "").rpartition("/")[2]] = self._names[target.lower()]
        return found

    def with_parts(self, roots: Mapping[str, Element]) -> bytes:
        """The file with new XML for some parts. The others keep their bytes."""
        output = io.BytesIO()
        with self._reading(), zipfile.ZipFile(output, "w") as archive:
            for member in self._archive.infolist():
                if member.filename in roots:
                    tree = roots[member.filename].getroottree()
                    content = etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True)
                else:
                    content = self._archive.read(member)
                archive.writestr(zipfile.ZipInfo(member.filename, member.date_time), content, member.compress_type)
        return output.getvalue()

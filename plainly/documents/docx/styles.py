"""What a paragraph's or a run's formatting, its own or its style's, says about its text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from plainly.documents.docx.package import Element, attribute, name_of
from plainly.documents.passage import Role

_HEADING = re.compile(r"heading ?([1-9])|(?:sub)?title")
_KEPT = re.compile(r"toc ?\d|toc ?heading|contents|table of|index ?\d|quot|block ?text|bibliography")
_CODE = re.compile(r"\bcode\b|sourcecode|verbatim|preformatted|source text|macro")
_OFF = ("0", "false", "off")
_BODY_LEVEL = "9"
_NOT_SHOWN = ("lang", "noProof")  # Word parts runs for these too

Properties = dict[str, str]


class Look(NamedTuple):
    hidden: bool
    struck: bool
    script: str  # "superscript", "subscript" or "baseline"
    font: str
    is_code: bool
    own: tuple[object, ...]  # equal for runs that look alike


def _properties(holder: Element | None) -> Properties:
    found = {}
    for child in () if holder is None else holder:
        name = name_of(child)
        found[name] = attribute(child, "ascii" if name == "rFonts" else "val") or ""
    return found


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = () if root is None else root.iterfind("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._inherited = cache(self._inherit)

    def _chain(self, style: str | None) -> Iterator[str]:
        seen = set()
        while style and style not in seen:
            seen.add(style)
            yield style
            style = attribute(self._styles[style].find("{*}basedOn")) if style in self._styles else None

    def _inherit(self, style: str | None, kind: str) -> Properties:
        """With the names of the style and those it is based on as "names"."""
        found: Properties = {}
        names = []
        for each in self._chain(style):
            element = self._styles.get(each)
            names.append((each if element is None else attribute(element.find("{*}name")) or each).lower())
            if element is not None:
                found = _properties(element.find("{*}" + kind)) | found
        return found | {"names": "\n".join(names)}

    def role(self, paragraph: Element) -> tuple[Role, str]:
        """With the paragraph's mark in Markdown."""
        own = _properties(paragraph.find("{*}pPr"))
        found = self._inherited(own.get("pStyle"), "pPr") | own
        if heading := _HEADING.match(found["names"]):
            return "heading", "#" * min(int(heading[1] or 1), 6) + " "
        if found.get("outlineLvl", _BODY_LEVEL) != _BODY_LEVEL:
            return "heading", "# "
        if _KEPT.search(found["names"]) or _CODE.search(found["names"]):
            return "kept", ""
        if "numPr" in found or re.match("list ?(?:bullet|number)", found["names"]):
            return "item", "- "
        return "paragraph", ""

    def look(self, run: Element, paragraph_style: str | None) -> Look:
        holder = run.find("{*}rPr")
        own = _properties(holder)
        found = self._inherited(paragraph_style, "rPr") | self._inherited(own.get("rStyle"), "rPr") | own

        def is_on(name: str) -> bool:
            return found.get(name, "0") not in _OFF

        shown = (child for child in (() if holder is None else holder) if name_of(child) not in _NOT_SHOWN)
        return Look(
            hidden=is_on("vanish"),
            struck=is_on("strike") or is_on("dstrike"),
            script=found.get("vertAlign", "baseline"),
            font=found.get("rFonts", ""),
            is_code=_CODE.search(found["names"]) is not None,
            own=tuple((child.tag, *child.attrib.values()) for child in shown),
        )

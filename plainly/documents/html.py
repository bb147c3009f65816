"""HTML. Only visible prose changes; every other byte stays."""

import html
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from plainly.documents.passage import LineStarts, Passage, Piece, Role, switch
from plainly_core.english.changes import Changes, splice
from plainly_core.errors import InputError, StrPath
from plainly_core.files import limits


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_UNSEEN = _names("script style title template textarea select svg pre xmp listing iframe object")
_UNSEEN |= _names("del s strike rt annotation")
_FIXED = _names("code kbd samp var tt q cite abbr acronym dfn time data sub sup math")
_FIXED |= _names("mi mo mn ms mtext mrow msup msub msubsup mfrac msqrt mroot mover munder mstyle mspace semantics")
_INLINE = _FIXED | _names("a b i u em strong span small big mark ins del s strike font bdi bdo img wbr")
_INLINE |= _names("ruby rt svg annotation")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_names("h1 h2 h3 h4 h5 h6 th legend summary"), "heading"),
    **dict.fromkeys(_names("blockquote nav button address"), "kept"),
    "li": "item",
}
_ENDED_BY_ITS_LIKE = _names("p li dt dd tr td th option a")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_SPACE_OR_WORDS = re.compile(r"([ \t\r\n\f]{2,}|[\t\r\n\f])|(?:[^ \t\r\n\f]| (?![ \t\r\n\f]))+")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Context(NamedTuple):
    tag: str = ""
    role: Role = "paragraph"
    unseen: bool = False
    fixed: bool = False
    raised: bool = False

    def entering(self, tag: str, attributes: dict[str, str | None]) -> "_Context":
        hidden = "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
        foreign = not (attributes.get("lang") or "en").lower().startswith("en") and tag not in ("html", "body")
        return _Context(
            tag,
            self.role if self.role in ("heading", "kept") else _ROLES.get(tag, self.role),
            self.unseen or hidden or tag in _UNSEEN,
            self.fixed or foreign or tag in _FIXED or attributes.get("translate") == "no",
            self.raised or tag == "sup",
        )


class _Reader(HTMLParser):
    def __init__(self, source: str, path: StrPath) -> None:
        super().__init__(convert_charrefs=False)
        self.passages: list[Passage] = []
        self._source = source
        self._path = path
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", source))]
        self._open = [_Context()]
        self._pieces: list[Piece] = []
        self._after_space = True
        self._on = True
        self.feed(source)
        self.close()
        self._end_passage()

    def _here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _end_passage(self) -> None:
        while self._pieces and not self._pieces[-1].text.strip():
            self._pieces.pop()
        if self._pieces:
            self.passages.append(Passage(tuple(self._pieces), self._open[-1].role if self._on else "kept"))
        self._pieces = []
        self._after_space = True

    def _markup(self, tag: str) -> None:
        if self._open[-1].unseen or tag in _INLINE or "-" in tag:
            if self._pieces:
                self._pieces.append(Piece("", self._here(), self._here()))
        else:
            self._end_passage()

    def _close(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                del self._open[depth:]
                return

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._markup(tag)
        innermost = self._open[-1].tag
        if innermost == "p" and tag not in _INLINE | _VOID:
            self._close("p")
        if tag in _ENDED_BY_ITS_LIKE:
            # End tags that may be left out. Inside a list or table that began since, it is another one.
            tags = [context.tag for context in reversed(self._open)]
            if tag in tags and not {"ul", "ol", "dl", "table"}.intersection(tags[: tags.index(tag)]):
                self._close(tag)
        if tag not in _VOID:
            self._open.append(self._open[-1].entering(tag, dict(attrs)))
        if len(self._open) > limits.NESTING:
            raise InputError(self._path, f"elements are nested over the limit of {limits.NESTING}", self.getpos()[0])

    def handle_endtag(self, tag: str) -> None:
        self._markup(tag)
        self._close(tag)

    def handle_comment(self, data: str) -> None:
        if (on := switch(data)) is None:
            self._markup("span")
        else:
            self._end_passage()
            self._on = on

    def handle_data(self, data: str) -> None:
        context = self._open[-1]
        if context.unseen:
            return
        here = self._here()
        for found in _SPACE_OR_WORDS.finditer(data, int(data.startswith("\ufeff"))):
            text = " " if found[1] else found[0]
            start = found.start()
            if self._after_space and text[0] == " ":
                text = text[1:]
                start += 1
            if text:
                text = text.translate(_SUPERSCRIPTS) if context.raised else text
                self._pieces.append(Piece(text, here + start, here + found.end(), context.fixed))
                self._after_space = text.endswith(" ")

    def _reference(self, length: int) -> None:
        start = self._here()
        end = start + length + self._source.startswith(";", start + length)
        if not self._open[-1].unseen:
            self._pieces.append(Piece(html.unescape(self._source[start:end]), start, end, fixed=True))
            self._after_space = False

    def handle_entityref(self, name: str) -> None:
        self._reference(len(f"&{name}"))

    def handle_charref(self, name: str) -> None:
        self._reference(len(f"&#{name}"))


class HtmlDocument:
    format = "html"

    def __init__(self, source: str, path: StrPath, encoding: str) -> None:
        self.encoding = encoding
        self._source = source
        self.position = LineStarts(source).position
        try:
            self._passages = _Reader(source, path).passages
        except AssertionError as error:  # how the parser reports a broken declaration
            raise InputError(path, f"this HTML is damaged ({error})") from error

    def passages(self) -> list[Passage]:
        return self._passages

    def write(self, changes: Iterable[Changes]) -> Iterator[str]:
        def escape(text: str) -> str:
            """In ASCII, which every encoding that a page may declare has."""
            return html.escape(text, quote=False).encode("ascii", "xmlcharrefreplace").decode()

        pairs = zip(self._passages, changes, strict=True)
        yield splice(self._source, [change for passage, own in pairs for change in passage.in_document(own, escape)])

"""Making changes in a Word paragraph's runs, as tracked changes or outright."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import count, groupby

from plainly.documents.docx.package import Element, name_of
from plainly.documents.docx.reading import Paragraph
from plainly.documents.passage import Cut
from plainly_core.english.changes import Changes
from plainly_core.errors import PlainlyError

AUTHOR = "plainly"
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


def _empty_like(run: Element) -> Element:
    """A run with the same formatting."""
    new = run.makeelement(run.tag, run.attrib)
    new.extend(map(deepcopy, run.iterfind("{*}rPr")))
    return new


def _segments(text: str, cuts: Iterable[Cut]) -> Iterator[tuple[str, str]]:
    position = 0
    for cut in cuts:
        yield from (("kept", text[position : cut.start]), ("del", text[cut.start : cut.end]), ("ins", cut.after))
        position = cut.end
    yield "kept", text[position:]


class Reviser:
    def __init__(self, roots: Sequence[Element], *, accept: bool) -> None:
        self._accept = accept
        self._namespace = roots[0].tag.removesuffix(name_of(roots[0]))
        # Changes, comments and bookmarks share one series of numbers.
        used = (number for root in roots for number in root.xpath("//@w:id", namespaces={"w": self._namespace[1:-1]}))
        self._numbers = count(max((int(number) for number in used if number.isdecimal()), default=0) + 1)

    def _run(self, like: Element, kind: str, text: str) -> Element:
        w = self._namespace
        run = _empty_like(like)
        run.append(run.makeelement(w + ("delText" if kind == "del" else "t"), _KEEP_SPACES))
        run[-1].text = text
        if kind == "kept" or self._accept:
            return run
        change = run.makeelement(w + kind, {f"{w}id": str(next(self._numbers)), f"{w}author": AUTHOR})
        change.append(run)
        return change

    def _revise(self, node: Element, cuts: Iterable[Cut]) -> None:
        """The run keeps what stood before the text, and a new one takes what stood after it."""
        run = node.getparent()
        segments = [(kind, text) for kind, text in _segments(node.text, cuts) if text]
        new = [self._run(run, kind, text) for kind, text in segments if not (self._accept and kind == "del")]
        if later := list(node.itersiblings()):
            new.append(_empty_like(run))
            new[-1].extend(later)
        for element in reversed(new):
            run.addnext(element)
        run.remove(node)
        if all(name_of(child) == "rPr" for child in run):
            run.getparent().remove(run)

    def revise(self, paragraph: Paragraph, changes: Changes) -> None:
        for index, cuts in groupby(paragraph.passage.cuts(changes), lambda cut: cut.piece):
            if (node := paragraph.nodes[index]) is None:
                raise PlainlyError(f"{paragraph.pieces[index].text!r} is a field, a symbol or the like, and must stay")
            self._revise(node, cuts)
        if paragraph.copy:
            self.revise(paragraph.copy, changes)

"""The paragraphs of a Word document, each as a passage whose pieces are tied to the XML that holds them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from plainly.documents.docx.package import Element, Package, attribute, name_of
from plainly.documents.docx.styles import Look, Styles
from plainly.documents.docx.symbols import equation, is_symbol_font, scripted, symbol
from plainly.documents.passage import Passage, Piece, Role
from plainly_core.files import limits

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOTHING = ("pPr", "rPr", "sdtPr", "sdtEndPr", "proofErr", "lastRenderedPageBreak", "softHyphen", "")
_RANGES = ("bookmark", "comment", "perm")
_NOT_OURS = ("ins", "moveTo", "fldSimple")  # other people's changes, and what Word works out again
_NOTES = {"footnoteReference": "", "endnoteReference": "e", "footnote": "", "endnote": "e"}


@dataclass
class Paragraph:
    part: str
    role: Role
    mark: str  # in Markdown
    pieces: list[Piece] = field(default_factory=list)  # with offsets in the paragraph as it is written out as text
    nodes: list[Element | None] = field(default_factory=list)  # the w:t of each piece that can be edited
    copy: "Paragraph | None" = None  # Word keeps a text box twice, the second time for older readers

    def add(self, text: str, node: Element | None = None, written: str | None = None) -> None:
        start = self.pieces[-1].end if self.pieces else 0
        end = start + len(text if written is None else written)
        self.pieces.append(Piece(text, start, end, fixed=node is None, written=written))
        self.nodes.append(node)

    @property
    def passage(self) -> Passage:
        return Passage(tuple(self.pieces), self.role)


def _is_generated(control: Element) -> bool:
    """Whether a content control holds a table of contents, a prompt, or a copy of stored data."""
    kinds = ("docPartObj", "showingPlcHdr", "dataBinding", "dropDownList", "date", "bibliography", "citation")
    return any(name_of(child) in kinds for child in control.iterfind("{*}sdtPr/*"))


def _shown(node: Element, look: Look) -> str:
    name = name_of(node)
    if name == "sym":
        code = attribute(node, "char") or ""
        is_code = len(code) <= 4 and code and set(code.lower()) <= set("0123456789abcdef")
        return symbol(attribute(node, "font") or "", int(code, 16)) if is_code else "\ufffd"
    text = (node.text or "").replace("\n", " ").replace("\r", " ") if name == "t" else _CHARACTERS.get(name, "")
    if is_symbol_font(look.font):
        text = "".join(character if character == " " else symbol(look.font, ord(character)) for character in text)
    return scripted(text, look.script)


class _PartReader:
    def __init__(self, part: str, styles: Styles) -> None:
        self._part = part
        self._styles = styles
        self._fields: list[bool] = []  # for each that is open, whether its result has begun; one may span paragraphs
        self._paragraph_style: str | None = None
        self._format: object = None

    def _run(self, run: Element, paragraph: Paragraph, *, fixed: bool) -> None:
        look = self._styles.look(run, self._paragraph_style)
        special = look.is_code or look.script != "baseline" or is_symbol_font(look.font)
        fixed = fixed or special or run.find("{*}rPr/{*}rPrChange") is not None
        for node in run:
            name = name_of(node)
            if name == "fldChar":
                self._field(attribute(node, "fldCharType"))
            if name in _NOTHING or (name == "t" and not node.text):
                continue
            text = "" if look.hidden or not all(self._fields) else _shown(node, look)
            if name in _NOTES:
                paragraph.add("", written=f"[^{_NOTES[name]}{attribute(node, 'id')}]")
            elif not text or look.struck:
                paragraph.add("", written=f"~~{text}~~" if text.strip() else "")
            else:
                if look.own != self._format:
                    paragraph.add("")
                self._format = look.own
                paragraph.add(text, node if name == "t" and not fixed and not self._fields else None)

    def _field(self, kind: str | None) -> None:
        if kind == "begin":
            self._fields.append(False)
        elif kind == "separate" and self._fields:
            self._fields[-1] = True
        elif self._fields:
            self._fields.pop()

    def _inline(self, holder: Element, paragraph: Paragraph, *, fixed: bool) -> None:
        for child in holder:
            name = name_of(child)
            if name == "r":
                self._run(child, paragraph, fixed=fixed)
            elif name in ("oMath", "oMathPara"):
                paragraph.add(equation(child))
            elif name in ("del", "moveFrom", "Fallback"):
                paragraph.add("")
            elif name not in _NOTHING and not name.startswith(_RANGES):
                paragraph.add("")
                is_ours = name not in _NOT_OURS and not (name == "sdt" and _is_generated(child))
                self._inline(child, paragraph, fixed=fixed or not is_ours)
                paragraph.add("")

    def paragraphs(self, holder: Element, *, kept: bool = False) -> Iterator[Paragraph]:
        """A text box comes after the paragraph that holds it."""
        for child in holder:
            name = name_of(child)
            if name == "p":
                role, mark = self._styles.role(child)
                paragraph = Paragraph(self._part, "kept" if kept else role, mark)
                self._paragraph_style = attribute(child.find("{*}pPr/{*}pStyle"))
                self._inline(child, paragraph, fixed=False)
                yield paragraph
                if child.find(".//{*}txbxContent") is not None:
                    yield from self.paragraphs(child, kept=kept)
            elif name == "AlternateContent":
                yield from self._with_copies(child, kept)
            elif name in ("footnote", "endnote"):
                yield from self._note(child)
            elif name not in ("del", "moveFrom") and child.find("{*}trPr/{*}del") is None:
                yield from self.paragraphs(child, kept=kept or (name == "sdt" and _is_generated(child)))

    def _with_copies(self, alternatives: Element, kept: bool) -> list[Paragraph]:
        first, *others = [list(self.paragraphs(version, kept=kept)) for version in alternatives] or [[]]
        for paragraph, copy in zip(first, others[-1] if others else (), strict=False):
            if copy.passage.text == paragraph.passage.text:
                paragraph.copy = copy
        return first

    def _note(self, note: Element) -> list[Paragraph]:
        is_separator = attribute(note, "type") not in (None, "normal")
        found = [] if is_separator else list(self.paragraphs(note))
        for first in found[:1]:
            first.mark = f"[^{_NOTES[name_of(note)]}{attribute(note, 'id')}]:"
        return found


def read(package: Package) -> tuple[dict[str, Element], list[Paragraph]]:
    """The parts that hold prose, freshly parsed, and their paragraphs."""
    related = package.related(package.main)
    styles = Styles(package.parse(related["styles"]) if "styles" in related else None)
    names = [package.main, *(related[kind] for kind in ("footnotes", "endnotes") if kind in related)]
    roots = {name: package.parse(name) for name in names}
    paragraphs = [paragraph for name in names for paragraph in _PartReader(name, styles).paragraphs(roots[name])]
    if any(paragraph.pieces[-1].end > limits.PARAGRAPH for paragraph in paragraphs if paragraph.pieces):
        raise package.over_limit(f"{limits.PARAGRAPH:,} characters in a paragraph")
    return roots, paragraphs

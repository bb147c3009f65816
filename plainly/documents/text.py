"""Plain text and Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from plainly.documents.blocks import Block, Reader
from plainly.documents.lines import rewrap, split_lines, unbreakable
from plainly.documents.passage import LineStarts, Passage
from plainly_core.english.changes import Change, Changes, splice

_SPECIAL = re.compile(r"[\\`*_\[\]<>&$|~#+=-]|(?<=\d)[.)]")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)])|(?=[-+#>]))(.)")
_JOINT = re.compile(r"(?:\r\n?|\n)[ \t>]*")  # a line's end, and the next one's margin
_EMPHASIS = re.compile(r"[*_]")


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _piece_by_piece(block: Block, passage: Passage, changes: Changes, *, escaped: bool) -> list[str]:
    """What the document is to hold in the place of each piece."""
    own: dict[int, list[Change]] = {}
    for cut in passage.cuts(changes):
        piece = passage.pieces[cut.piece]
        start = piece.offset(cut.start) - piece.start
        end = piece.offset(cut.end) - piece.start
        own.setdefault(cut.piece, []).append(Change(start, end, _escape(cut.after) if escaped else cut.after))
    written = (block.text[piece.start - block.start : piece.end - block.start] for piece in passage.pieces)
    return [splice(text, own.get(index, ())) for index, text in enumerate(written)]


def _wrapped(block: Block, passage: Passage, parts: Sequence[str]) -> str:
    """The lines stay as they are while they fit the paragraph's width."""
    start = passage.pieces[0].start - block.start
    old = block.text[start : passage.pieces[-1].end - block.start]
    new = "".join(parts)
    joint = _JOINT.search(old)
    if not joint:
        return new
    margin = start - max(block.text.rfind("\n", 0, start), block.text.rfind("\r", 0, start)) - 1

    def width(text: str) -> int:
        return max(len(line.rstrip()) for line in split_lines(" " * margin + text + " "))

    if width(new) <= width(old):
        return new
    flat = [re.sub(" ?" + _JOINT.pattern, " ", part) for part in parts]
    prose = "".join(unbreakable(text) if p.fixed else text for p, text in zip(passage.pieces, flat, strict=True))
    return rewrap(prose, width=width(old), first_margin=margin, joint=joint[0])


def _ways_to_write(block: Block, passage: Passage, changes: Changes) -> Iterator[Change]:
    """From the neatest to the surest. The last gives up the emphasis, which an edit across it may have emptied."""
    span = passage.pieces[0].start - block.start, passage.pieces[-1].end - block.start
    yield Change(*span, _wrapped(block, passage, _piece_by_piece(block, passage, changes, escaped=False)))
    parts = _piece_by_piece(block, passage, changes, escaped=True)
    yield Change(*span, "".join(parts))
    pairs = zip(passage.pieces, parts, strict=True)
    bare = "".join(part for piece, part in pairs if piece.text or not _EMPHASIS.fullmatch(part))
    yield Change(*span, _OPENS_A_BLOCK.sub(r"\1\\\2", _JOINT.sub(" ", bare)))


def _reads_as_meant(block: Block, text: str, meant: Sequence[str]) -> bool:
    def markup(read: Block) -> list[str | None]:
        return [piece.written for passage in read.passages for piece in passage.pieces if not piece.text]

    new = Reader(markdown=True).read(0, split_lines(text))
    same_words = "".join(p.text for p in new.passages).replace(" ", "") == "".join(meant).replace(" ", "")
    return same_words and new.kinds == block.kinds and markup(new) == markup(block)


def _rewritten(block: Block, changes: Sequence[Changes], *, markdown: bool) -> str:
    changed = [index for index, own in enumerate(changes) if own]
    meant = [splice(passage.text, own) for passage, own in zip(block.passages, changes, strict=True)]
    text = splice(block.text, (next(_ways_to_write(block, block.passages[i], changes[i])) for i in changed))
    if not changed or not markdown or _reads_as_meant(block, text, meant):
        return text
    # What was inserted reads as markup, or has changed how the markup beside it reads.
    chosen = []
    for index in changed:
        alone = [meant[index] if number == index else p.text for number, p in enumerate(block.passages)]
        ways = list(_ways_to_write(block, block.passages[index], changes[index]))
        chosen.append(next((w for w in ways if _reads_as_meant(block, splice(block.text, [w]), alone)), ways[-1]))
    return splice(block.text, chosen)


class TextDocument:
    """`blocks` is read once for the passages and once for writing. `mark` is the byte-order mark, or empty."""

    def __init__(self, blocks: Iterable[Block], *, markdown: bool, encoding: str, mark: str) -> None:
        self._mark = mark
        self._blocks = blocks
        self.format = "markdown" if markdown else "text"
        self.encoding = encoding

    def passages(self) -> Iterator[Passage]:
        return (passage for block in self._blocks for passage in block.passages)

    def write(self, changes: Iterable[Changes]) -> Iterator[str]:
        changes = iter(changes)
        yield self._mark
        for block in self._blocks:
            yield _rewritten(block, list(islice(changes, len(block.passages))), markdown=self.format == "markdown")

    @cached_property
    def _lines(self) -> LineStarts:
        return LineStarts("".join(block.text for block in self._blocks))

    def position(self, offset: int) -> tuple[int, int]:
        return self._lines.position(offset)

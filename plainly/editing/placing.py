"""From the edited sentences of a passage back to its document."""

from collections.abc import Iterable
from dataclasses import replace

from plainly.documents.passage import Passage, Piece
from plainly.result import Edit, Sentence
from plainly_core.english.changes import Change, Changes, find_changes, splice


def word_changes(start: int, before: str, after: str) -> Changes:
    """The least that turns `before`, which begins at `start`, into `after`."""
    return tuple(Change(start + c.start, start + c.end, c.after) for c in find_changes(before, after))


def changes_of(sentences: Iterable[Sentence]) -> Changes:
    """To the text of their passage."""
    edits = ((sentence.start + edit.start, edit) for sentence in sentences for edit in sentence.edits)
    return tuple(change for start, edit in edits for change in word_changes(start, edit.before, edit.after))


def _as_written(passage: Passage, start: int, end: int) -> tuple[str, Passage]:
    """A span with its markup; and as a passage of its own, with that for its document."""
    written = []
    pieces = []
    length = 0
    for index in passage.between(start, end):
        piece = passage.pieces[index]
        text = piece.text[max(start - passage.starts[index], 0) : end - passage.starts[index]]
        written.append(text if piece.written is None else piece.written)
        pieces.append(Piece(text, length, length + len(written[-1]), piece.fixed))
        length += len(written[-1])
    return "".join(written), Passage(tuple(pieces))


def in_document(passage: Passage, sentence: Sentence) -> Sentence:
    """With offsets in the document, and with any Markdown that the sentence holds."""
    indices = passage.between(sentence.start, sentence.end)
    first, last = passage.pieces[indices[0]], passage.pieces[indices[-1]]
    start = first.offset(sentence.start - passage.starts[indices[0]]) if first.text else first.start
    placed = replace(sentence, start=start, end=last.offset(sentence.end - passage.starts[indices[-1]]))
    source, own = _as_written(passage, sentence.start, sentence.end)
    if source == sentence.source:
        return placed

    def rewritten(text: str) -> str:
        return splice(source, own.in_document(find_changes(sentence.source, text)))

    def moved(edit: Edit) -> Edit:
        changes = own.in_document(word_changes(edit.start, edit.before, edit.after))
        left = changes[0].start
        right = changes[-1].end
        return replace(
            edit, start=left, end=right, before=source[left:right], after=splice(source[:right], changes)[left:]
        )

    edits = tuple(map(moved, sentence.edits))
    return replace(
        placed,
        source=source,
        text=splice(source, [(edit.start, edit.end, edit.after) for edit in edits]),
        edits=edits,
        alternatives=tuple(replace(other, text=rewritten(other.text)) for other in sentence.alternatives),
        rejected=tuple(replace(other, text=rewritten(other.text)) for other in sentence.rejected),
    )

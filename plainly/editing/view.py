"""A sentence as the models see it, with the glossary applied and plain typography; and the way back to the user's."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from plainly.editing.protected import Span
from plainly_core.english.changes import Change, Changes, follow, inverse, splice
from plainly_core.english.tokens import plain_typography

_UNUSUAL = re.compile(r"\s+|[^\s][\u0300-\u036f]+|[‘’“”\u00ad\u200b]")


def _typography(source: str) -> Iterator[Change]:
    for found in _UNUSUAL.finditer(source):
        plain = " " if found[0].isspace() else plain_typography(unicodedata.normalize("NFC", found[0]))
        if plain != found[0]:
            yield Change(*found.span(), plain)


class View:
    def __init__(self, source: str, glossed: Sequence[Change]) -> None:
        self._source = source
        outside = (c for c in _typography(source) if not any(g.start < c.end and c.start < g.end for g in glossed))
        self._changes = sorted([*glossed, *outside])
        self._undoing = inverse(source, self._changes)
        self.text = splice(source, self._changes)
        self.glossed = [
            Span(undoing.start, undoing.end, "the glossary's wording")
            for change, undoing in zip(self._changes, self._undoing, strict=True)
            if change in glossed
        ]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the user's sentence is in the view."""
        return follow(start, self._changes), follow(end, self._changes)

    def restore(self, changes: Changes) -> Change:
        """An edit of the view as one change to the user's sentence, in the user's typography."""
        curly = "’" in self._source and "'" not in self._source
        moved = [
            Change(
                follow(start, self._undoing), follow(end, self._undoing), after.replace("'", "’") if curly else after
            )
            for start, end, after in changes
        ]
        start, end = moved[0].start, moved[-1].end
        changed = splice(self._source[:end], moved)
        return Change(start, end, changed[start:])

"""Compressing running text with the tree labeller."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice, pairwise

from plainly.documents.places import Place
from plainly.editing.triage import reason_not_prose, too_long
from plainly.result import Edit, Sentence, describe
from plainly_core.english.changes import find_changes
from plainly_core.errors import StrPath
from treelabel import editor
from treelabel.model import COMPRESS, TreeModel
from treelabel.parsing import Parser
from treelabel.tree import Tree

BATCH = 128


def _reason_to_skip(sentence: str) -> str | None:
    return reason_not_prose(sentence) if editor.fits(sentence) else too_long(sentence)


def _held_by_markup(place: Place) -> tuple[str, ...]:
    """What is fixed, and the words on each side of a change of format, so that no link or emphasis is emptied."""
    edges = sorted({0, *place.seams, len(place.source)})
    stretches = [place.source[start:end].split() for start, end in pairwise(edges)]
    beside = [word for before, after in pairwise(stretches) for word in (*before[-1:], *after[:1])]
    return tuple(filter(str.strip, [*beside, *(place.source[start:end] for start, end in place.fixed)]))


class Compressor:
    def __init__(self, model: StrPath | None, *, rate: float | None, keep: Sequence[str], viterbi: bool) -> None:
        self._model = TreeModel.load(model)
        self._rate = rate
        self._keep = keep
        self._viterbi = viterbi

    @cached_property
    def _parser(self) -> Parser:
        return Parser()

    def _sentence(self, place: Place, found: editor.Analysis) -> Sentence:
        model = self._model
        rewrite = editor.viterbi_rewrite(model, found) if self._viterbi else editor.compress(model, found, self._rate)
        changes = find_changes(place.source, rewrite.text)
        if not all(map(place.allows, changes)):
            return describe(place.source, place.span, reason="no rewrite kept the formatting")
        edits = [
            Edit(start, end, place.source[start:end], after, rewrite.confidence(start, end), kind="deletion")
            for start, end, after in changes
        ]
        return describe(place.source, place.span, edits, scores={"model": rewrite.score})

    def compress_trees(self, places: Sequence[Place], trees: Iterator[Tree]) -> Iterator[Sentence]:
        for held, group in groupby(places, _held_by_markup):
            while batch := list(islice(group, BATCH)):
                found = editor.analyse(
                    self._model, list(islice(trees, len(batch))), COMPRESS, keep=[*self._keep, *held]
                )
                yield from map(self._sentence, batch, found)

    def compress(self, places: Sequence[Place]) -> Iterator[Sentence]:
        reasons = [_reason_to_skip(place.source) for place in places]
        wanted = [place for place, reason in zip(places, reasons, strict=True) if not reason]
        compressed = self.compress_trees(wanted, self._parser.parse(p.source for p in wanted)) if wanted else iter(())
        for place, reason in zip(places, reasons, strict=True):
            yield describe(place.source, place.span, reason=reason) if reason else next(compressed)

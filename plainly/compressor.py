"""Compressing running text with the tree labeller."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from plainly.documents.layout import Block
from plainly.editing.triage import reason_not_prose, too_long
from plainly.result import Edit, Result, Sentence, describe
from plainly_core.english.changes import find_changes
from plainly_core.files.textio import StrPath
from treelabel import editor
from treelabel.model import COMPRESS, TreeModel
from treelabel.operations import Rewrite
from treelabel.parsing import Parser
from treelabel.tree import Tree

BATCH = 128


def _reason_to_skip(sentence: str) -> str | None:
    return reason_not_prose(sentence) if editor.fits(sentence) else too_long(sentence)


def _sentence(source: str, span: tuple[int, int], rewrite: Rewrite) -> Sentence:
    edits = [
        Edit(start, end, source[start:end], after, rewrite.confidence(start, end), kind="deletion")
        for start, end, after in find_changes(source, rewrite.text)
    ]
    return describe(source, span, edits, scores={"model": rewrite.score})


class Compressor:
    def __init__(self, model: StrPath | None, *, rate: float | None, keep: Sequence[str], viterbi: bool) -> None:
        self._model, self._rate, self._keep, self._viterbi = TreeModel.load(model), rate, keep, viterbi

    @cached_property
    def _parser(self) -> Parser:
        return Parser()

    def _rewrites(self, trees: Iterator[Tree]) -> Iterator[Rewrite]:
        model = self._model
        while batch := list(islice(trees, BATCH)):
            for found in editor.analyse(model, batch, COMPRESS, keep=self._keep):
                yield (
                    editor.viterbi_rewrite(model, found) if self._viterbi else editor.compress(model, found, self._rate)
                )

    def compress(self, blocks: Sequence[Block], *, explain: bool) -> Iterator[Result]:
        """Without `explain` the results list no sentences, whose edits and grades are slow to work out."""
        found = [[(place, _reason_to_skip(place.source)) for place in block.places()] for block in blocks]
        rewrites = self._rewrites(self._parser.parse(p.source for places in found for p, why in places if not why))
        for block, places in zip(blocks, found, strict=True):
            texts, sentences = [], []
            for place, why in places:
                rewrite, known = None if why else next(rewrites), (place.source, block.span(place))
                texts.append(rewrite.text if rewrite else place.source)
                if explain:
                    sentences.append(_sentence(*known, rewrite) if rewrite else describe(*known, reason=why))
            yield Result(block.text, block.assemble([place for place, _ in places], texts), tuple(sentences))

    def compress_trees(self, trees: Sequence[tuple[int, Tree]]) -> Iterator[Result]:
        """Each as a line of a file, which begins at the offset given with it."""
        for (start, tree), rewrite in zip(trees, self._rewrites(tree for _, tree in trees), strict=True):
            sentence = _sentence(tree.text, (start, start + len(tree.text)), rewrite)
            yield Result(tree.text + "\n", sentence.text + "\n", (sentence,))

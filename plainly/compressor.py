"""Compressing running text with the tree labeller."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice

from plainly import layout
from plainly.result import Result, Sentence, describe
from plainly.triage import reason_not_prose
from plainly_core.textio import StrPath
from treelabel import editor
from treelabel.model import COMPRESS, TreeModel
from treelabel.operations import Rewrite
from treelabel.parsing import Parser
from treelabel.tree import Tree

_BATCH = 128


def _sentence(source: str, span: tuple[int, int], rewrite: Rewrite) -> Sentence:
    return describe(source, span, rewrite.text, scores={"model": rewrite.score}, operations=rewrite.operations)


class Compressor:
    def __init__(self, model: StrPath | None, *, rate: float | None, keep: Sequence[str], viterbi: bool) -> None:
        self._model, self._rate, self._keep, self._viterbi = TreeModel.load(model), rate, keep, viterbi

    def _rewrites(self, trees: Iterator[Tree]) -> Iterator[Rewrite]:
        model = self._model
        while batch := list(islice(trees, _BATCH)):
            for found in editor.analyse(model, batch, COMPRESS, keep=self._keep):
                yield (
                    editor.viterbi_rewrite(model, found) if self._viterbi else editor.compress(model, found, self._rate)
                )

    def compress(self, text: str, *, lines: bool, track: Callable[[list, str], Iterable]) -> Result:
        places = layout.locate(text, lines=lines)
        reasons = [reason_not_prose(place.source) for place in places]
        wanted = (place.source for place, reason in zip(places, reasons, strict=True) if not reason)
        rewrites = self._rewrites(Parser().parse(wanted))
        sentences = tuple(
            describe(p.source, p.offsets, p.source, reason=why)
            if why
            else _sentence(p.source, p.offsets, next(rewrites))
            for p, why in track(list(zip(places, reasons, strict=True)), "compressing")
        )
        return Result(text, layout.assemble(text, places, [sentence.text for sentence in sentences]), sentences)

    def compress_trees(self, trees: Sequence[Tree]) -> Result:
        """As if their texts were the lines of a file."""
        starts = accumulate((len(tree.text) + 1 for tree in trees), initial=0)
        rows = zip(trees, starts, self._rewrites(iter(trees)), strict=False)
        sentences = tuple(_sentence(tree.text, (at, at + len(tree.text)), rewrite) for tree, at, rewrite in rows)
        return Result("".join(s.source + "\n" for s in sentences), "".join(s.text + "\n" for s in sentences), sentences)

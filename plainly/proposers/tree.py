"""Deletions and swaps from the tree labeller."""

from threading import Lock

from plainly.editing.levels import Level
from plainly.editing.proposal import Proposal, cut_into_edits
from plainly_core.errors import StrPath
from treelabel.editor import analyse, candidates, fits
from treelabel.model import SIMPLIFY, TreeModel
from treelabel.parsing import Parser

_SHORTEST = 0.4  # a compression's share of the source's words


class TreeProposer:
    def __init__(self, model: StrPath | None = None) -> None:
        self._model = TreeModel.load(model)
        self._parser = Parser()
        self._parsing = Lock()  # spaCy is not safe for threads

    def fits(self, sentence: str) -> bool:
        return fits(sentence)

    def __call__(self, sentence: str, level: Level) -> list[Proposal]:
        with self._parsing:
            (analysis,) = analyse(self._model, list(self._parser.parse([sentence])), SIMPLIFY)
            rewrites = candidates(self._model, analysis, self._parser, shortest=_SHORTEST)
        return [
            Proposal(changes, "tree", rewrite.confidence(changes[0].start, changes[-1].end))
            for rewrite in rewrites
            for changes in cut_into_edits(sentence, rewrite.text, near=0)
        ]

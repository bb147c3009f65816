"""Let the tree labeller propose deletions and swaps, and `rerank` choose among them."""

from collections.abc import Sequence
from importlib.util import find_spec

from plainly.engine import Choice
from plainly_core.files.textio import StrPath
from plainly_core.records import Candidate
from rerank import Reranker
from treelabel.editor import analyse, candidates, fits
from treelabel.model import SIMPLIFY, TreeModel
from treelabel.operations import Rewrite
from treelabel.parsing import DEFAULT_MODEL, Parser

# Tuned for SARI on 500 sentences of ASSET validation.
WEIGHTS = {"model": 0.1, "change": 0.6, "consensus": 0.3}
_SHORTEST = {"light": 0.8, "medium": 0.4, "strong": 0.3}  # as a share of the source's words


class TreeRewriter:
    def __init__(self, level: str, *, keep: Sequence[str] = (), model: StrPath | None = None) -> None:
        self._model, self._parser, self._shortest, self._keep = TreeModel.load(model), Parser(), _SHORTEST[level], keep

    def __call__(self, sentence: str) -> list[Rewrite]:
        (analysis,) = analyse(self._model, list(self._parser.parse([sentence])), SIMPLIFY, keep=self._keep)
        return candidates(self._model, analysis, self._parser, shortest=self._shortest)


def is_installed() -> bool:
    return all(map(find_spec, ("spacy", DEFAULT_MODEL, "lemminflect")))


class TreeEngine:
    def __init__(self, level: str, *, keep: Sequence[str], model: StrPath | None, device: str) -> None:
        self._rewrite = TreeRewriter(level, keep=keep, model=model)
        self._reranker = Reranker(WEIGHTS, clusters=0, guards=level, keep=keep, device=device)

    def fits(self, sentence: str) -> bool:
        return fits(sentence)

    def rank(self, sentence: str, finalists: int) -> Choice:
        rewrites = self._rewrite(sentence)
        pool = [Candidate(rewrite.text, rewrite.score) for rewrite in rewrites]
        ranking = self._reranker.rerank(sentence, pool, finalists=finalists)
        return Choice(ranking, next((r.operations for r in rewrites if r.text == ranking.text), ()))

"""N-best lists in, one sentence out. The names in `__all__` are public; the modules behind them are not."""

from plainly_core.errors import PlainlyError
from plainly_core.records import Candidate, Record
from rerank.nbest.reading import read_nbest
from rerank.reranker import Ranking, Reranker
from rerank.scorers import Scorer

__all__ = ["Candidate", "PlainlyError", "Ranking", "Record", "Reranker", "Scorer", "read_nbest"]

"""Reranking and tuning beside the straightforward loops."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from benchmarks.inputs import asset, hundred_best, scorers
from benchmarks.measure import Row, cost, race
from plainly_core.english.tokens import tokens
from plainly_core.metrics.sari import Sari
from plainly_core.records import Record
from rerank import Reranker
from rerank.models import Models
from rerank.reranker import normalise, scaled_scores
from rerank.tuning import Objective, best_weights

_TIMED = 100


def rerank() -> Iterator[Row]:
    from gensim.models.doc2vec import Doc2Vec
    from sklearn.cluster import KMeans

    records = hundred_best()
    folder = scorers()
    reranker = Reranker("fas", models=folder)
    models = Models(folder)
    gensim = Doc2Vec.load(str(folder / "gensim"))

    def vector(text: str) -> np.ndarray:
        found = gensim.infer_vector(tokens(text.lower()), alpha=0.05, min_alpha=0.001, epochs=30)
        return found / np.linalg.norm(found)

    def loop(record: Record) -> str:
        texts = [candidate.text for candidate in record.candidates]
        source = vector(record.source)
        vectors = np.array(list(map(vector, texts)))
        scores = [
            (-models.language_model.log_perplexity([text])[0], row @ source, -models.complexity.predict([text])[0])
            for text, row in zip(texts, vectors, strict=True)
        ]
        kept = KMeans(20, n_init=1, random_state=1).fit_transform(vectors).argmin(axis=0)
        return texts[kept[normalise(np.array(scores)[kept]).sum(axis=1).argmax()]]

    ours, peer = race([lambda record: reranker.rerank(record.source, record.candidates), loop], records, 3)
    sources = [record.source for record in records]
    to_ours = fmean(vector(text) @ row for text, row in zip(sources, models.encoder.encode(sources), strict=True))
    to_itself = fmean(vector(text) @ vector(text) for text in sources)
    note = f"cosine of gensim's vectors with ours {to_ours:.2f}, and with its own next try {to_itself:.2f}"
    yield Row(f"Clustering and reranking {len(records)} 100-best lists", "a loop over candidates", ours, peer, note)


def tune() -> Iterator[Row]:
    """The peers are timed on their first trials and scaled up, since every trial costs the same."""
    records = hundred_best()
    sari = Sari()
    sources, references = (part[: len(records)] for part in asset())
    reranker = Reranker("fas", models=scorers(), clusters=0)
    lists, scores = zip(*(scaled_scores(reranker, record) for record in records), strict=True)
    features = [np.stack(list(columns.values()), axis=1) for columns in scores]
    settings: list[np.ndarray] = []
    found: dict[str, list[float]] = {"ours": []}

    def statistics() -> list[np.ndarray]:
        return [sari.statistics(*row) for row in zip(sources, lists, references, strict=True)]

    def from_counts() -> None:
        objective = Objective(features, statistics(), sari)

        def trial(weights: np.ndarray) -> float:
            settings.append(weights)
            found["ours"].append(objective(weights))
            return found["ours"][-1]

        best_weights(trial, 3)

    def afresh(weights: np.ndarray) -> float:
        chosen = [texts[(rows @ weights).round(9).argmax()] for texts, rows in zip(lists, features, strict=True)]
        return sari.corpus(sources, chosen, references).sari

    ours = cost(from_counts)
    peer = cost(lambda: found.update(peer=list(map(afresh, settings[:_TIMED]))))
    assert np.allclose(found["ours"][:_TIMED], found["peer"])
    name = "scoring the corpus again"
    yield Row(f"Tuning, {len(settings):,} settings", name, ours, peer.scaled(len(settings) / _TIMED), "equal scores")

    others = [texts[0] for texts in lists[1:]]
    peer = cost(lambda: [sari.corpus(sources, [text, *others], references) for text in lists[0][:_TIMED]])
    trials = sum(map(len, lists))
    yield Row("Oracle SARI", name, cost(lambda: sari.oracle(statistics())), peer.scaled(trials / _TIMED), "one pass")

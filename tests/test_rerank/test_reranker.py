import json
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest

from plainly_core.metrics.sari import Sari
from rerank import Candidate, PlainlyError, Reranker
from rerank.clustering import cluster
from rerank.tuning import Objective, best_weights


class Shorter:
    higher_is_better = False

    def __call__(self, source, candidates):
        return [len(text) for text in candidates]


def nbest_file(write, *records):
    return write("nbest", [json.dumps({"source": source, "candidates": candidates}) for source, candidates in records])


def test_equation_2_by_hand():
    candidates = [
        Candidate("aaaaa", -1.0, {"flat": 3}),
        Candidate("a", -5.0, {"flat": 3}),
        Candidate("aa", -2.0, {"flat": 3}),
    ]
    ranking = Reranker("model=0.6,short=0.4,flat=9", scorers={"short": Shorter()}).rerank("source", candidates)
    assert [(c.text, c.total) for c in ranking.candidates] == [("aa", pytest.approx(0.75)), ("aaaaa", 0.6), ("a", 0.4)]
    assert ranking.text == "aa"


def test_duplicates_and_empty_candidates_go():
    candidates = [Candidate("a  b", -3.0), Candidate("", 0.0), Candidate("c", -2.0), Candidate("a b ", -1.0)]
    ranking = Reranker("model=1").rerank("source", candidates)
    assert [(c.text, c.score) for c in ranking.candidates] == [("a b", -1.0), ("c", -2.0)]


def test_length_matching_takes_the_best_of_the_nearest(write, rerank_cli):
    texts = ["a", "b b b", "c c c", "d d d d d"]
    nbest = nbest_file(write, ("s", [{"text": t, "score": s} for t, s in zip(texts, [0, -2, -1, -3], strict=True)]))
    options = ["run", nbest, "--weights", "model=1", "--match-length", write("dress", ["x y z."])]
    assert [rerank_cli(*options, "--length-offset", n).lines for n in (-2, 0, 2)] == [["a"], ["c c c"], ["d d d d d"]]


def test_there_is_one_line_for_each_source(write, rerank_cli):
    nbest = nbest_file(write, ("one", ["a\nb"]), ("", []), ("three\nlines", [""]), ("four", ["d"]))
    result = rerank_cli("run", nbest, "--weights", "change=1")
    assert result.lines == ["a b", "", "three lines", "d"]
    assert "source 3 has no usable candidate" in result.err


def test_clustering_keeps_the_member_nearest_each_centroid():
    points = np.array([[0, 0], [10, 0], [0, 1], [0, 3], [10, 1], [10, 1.4]])
    assert cluster(points, 2) == ([0, 1, 0, 0, 1, 1], {2, 4})
    assert cluster(np.ones((5, 2)), 3) == ([0] * 5, {0})


def test_a_scorer_from_the_command_line(write, rerank_cli, tmp_path, monkeypatch):
    write(
        "own_scorer.py", ["class Long:", " higher_is_better = True", " def __call__(s, _, c): return list(map(len, c))"]
    )
    monkeypatch.syspath_prepend(tmp_path)
    nbest = nbest_file(write, ("s", ["a", "abc"]))
    assert rerank_cli("run", nbest, "--scorer", "long=own_scorer:Long", "--weights", "long=1").lines == ["abc"]
    assert "no attribute" in rerank_cli("run", nbest, "--scorer", "long=own_scorer:Gone", status=2).err


@pytest.mark.parametrize("weights", ["fluency", "fluency=x", "fluency=nan", "fluency=0", "missing.json", {}])
def test_bad_weights(weights):
    with pytest.raises(PlainlyError, match="weights are fa, fas"):
        Reranker(weights)


def test_an_unknown_score_lists_the_scorers():
    with pytest.raises(PlainlyError, match=r"'fluent'.* The scorers are fluency, adequacy"):
        Reranker("fluent=1").rerank("s", ["a"])


@pytest.mark.parametrize(
    "content", ['{"model": 2}', '{"format": "plainly-rerank-weights", "version": 1, "weights": {"model": 2}}']
)
def test_version_1_weights_open(write, content):
    assert Reranker(write("w.json", content)).rerank("s", [Candidate("a", -2), Candidate("b", -1)]).text == "b"


def test_the_search_for_weights_matches_a_full_grid():
    random, sari = np.random.RandomState(0), Sari()

    def sentence():
        return " ".join(random.choice(list("abcde"), 6))

    statistics = [sari.statistics(sentence(), [sentence() for _ in range(3 + i % 3)], [sentence()]) for i in range(30)]
    features = [
        np.c_[sari.value(rows) / 50, random.rand(len(rows), 2)] + random.rand(len(rows), 3) / 4 for rows in statistics
    ]
    objective = Objective(features, statistics, sari)
    grid = max(objective(np.array([a, b, 10 - a - b]) / 10) for a, b in product(range(11), repeat=2) if a + b <= 10)
    assert objective(best_weights(objective, 3)) >= grid


def test_tuned_weights_give_the_score_that_tuning_reports(write, rerank_cli, plainly_cli, tmp_path):
    source = "the enormous dog barked very loudly"
    candidates = [{"text": source, "score": -1}, {"text": "the big dog barked", "score": -2}]
    nbest, references = nbest_file(write, (source, candidates)), write("refs", ["the big dog barked"])
    rerank_cli("tune", nbest, "--refs", references, "--scores", "model,change", "-o", tmp_path / "w")
    rerank_cli("run", nbest, "--weights", tmp_path / "w", "-o", tmp_path / "out")
    files = ["--source", write("s", [source]), "--system", tmp_path / "out", "--refs", references]
    assert (tmp_path / "out").read_text() == "the big dog barked\n"
    assert json.loads(plainly_cli("evaluate", *files, "--json").out)["sari"] == pytest.approx(
        json.loads((tmp_path / "w").read_text())["sari"], abs=1e-3
    )


def test_the_default_models_judge_sensibly():
    source = "The committee subsequently purchased an enormous residence."
    good, jumbled, unrelated = (
        "The group later bought a big house.",
        "House the big a bought group later.",
        "It is cold.",
    )
    scores = {c.text: c.scores for c in Reranker("fas").rerank(source, [source, jumbled, unrelated, good]).candidates}
    assert scores[good]["fluency"] < scores[jumbled]["fluency"]
    assert scores[source]["adequacy"] > scores[good]["adequacy"] > scores[unrelated]["adequacy"]
    assert scores[good]["simplicity"] < scores[source]["simplicity"]


@pytest.fixture(scope="module")
def default():
    return Reranker()


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        (
            "The panel deferred its decision because numerous witnesses were unavailable.",
            ["Sorry, I cannot do that.", "The train is late."],
            "The panel put off its decision because many witnesses could not come.",
        ),
        (
            "The mill, erected in 1820, was subsequently demolished.",
            ["The mill was built in 1830. It was later pulled down."],
            "The mill was built in 1820. It was later pulled down.",
        ),
        (
            "Unemployment is projected to decline substantially.",
            ["Far more people will be out of work."],
            "Unemployment is expected to fall a lot.",
        ),
    ],
)
def test_the_default_takes_what_keeps_the_meaning_and_else_the_source(default, source, wrong, right):
    assert default.rerank(source, [source, *wrong, right]).text == right
    assert default.rerank(source, wrong).text == source


def test_the_default_prefers_the_simpler_of_two_sound_rewrites(default):
    source = "The enormous building was constructed in 1902, and it was subsequently purchased by the municipality."
    simplest = "The huge building was built in 1902. The town later bought it."
    assert default.rerank(source, [source.replace("enormous", "huge"), simplest]).text == simplest


def test_threads_that_share_a_reranker_get_what_one_does(default):
    cases = [
        (f"He purchased {n} homes{' there' * n}.", [f"He bought {n} homes{' there' * n}.", "No."]) for n in range(8)
    ]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(default.rerank, *zip(*cases, strict=True))) == [default.rerank(*case) for case in cases]


@pytest.mark.parametrize("arguments", [(None, ["a"]), ("a", "text"), ("a", [{"text": "b"}]), ("a", ["b" * 50_001])])
def test_wrong_types_and_sizes(default, arguments):
    with pytest.raises(PlainlyError):
        default.rerank(*arguments)

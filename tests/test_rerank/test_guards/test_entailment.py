import pytest

from rerank import Reranker
from rerank.guards import entailment
from rerank.guards.asides import without_dropped_asides


def test_skipping_unused_distances_changes_nothing(monkeypatch):
    long = "The dog slept and the cat ate. " * 20
    pairs = [("He purchased a vehicle.", "He bought a car."), (long, "A cat slept."), (long * 2, "It rained.")]
    fast = entailment.Entailment()
    monkeypatch.setattr(entailment, "_skip_unused_distances", lambda _: None)
    stock = entailment.Entailment()
    for pair in pairs:
        assert fast.probabilities([pair]) == pytest.approx(stock.probabilities([pair]), rel=1e-3)


@pytest.mark.parametrize(
    ("source", "candidate", "core"),
    [
        ("The bridge (a steel arch), which is old, also fell.", "The bridge fell.", "The bridge fell."),
        ("The bridge, which is old, fell.", "The old bridge fell.", None),
        ("However, it lies in a valley near Rome, Italy.", "It is in a valley.", "It lies in a valley."),
        ("It is hot, but it never boils.", "It is hot.", None),
    ],
)
def test_only_dropped_asides_go(source, candidate, core):
    assert without_dropped_asides(source, candidate) == (core or source)


def test_coverage_allows_losing_an_aside_and_not_the_point():
    source = "Patients, who are often tired, should avoid alcohol while taking this medicine."
    harmful, fair = "Patients should avoid this medicine.", "Patients should avoid alcohol while taking this medicine."
    ranking = Reranker("change=1", clusters=0, guards="medium", coverage=0.04).rerank(source, [harmful, fair])
    assert ranking.text == fair
    assert "leaves out too much" in ranking.candidates[1].rejected

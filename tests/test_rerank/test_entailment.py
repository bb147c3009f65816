import pytest

from rerank import entailment


def test_skipping_unused_distances_changes_nothing(monkeypatch):
    long = "The dog slept and the cat ate. " * 20
    pairs = [("He purchased a vehicle.", "He bought a car."), (long, "A cat slept."), (long * 2, "It rained.")]
    fast = entailment.Entailment()
    monkeypatch.setattr(entailment, "_skip_unused_distances", lambda _: None)
    stock = entailment.Entailment()
    for pair in pairs:
        assert fast.probabilities([pair]) == pytest.approx(stock.probabilities([pair]), rel=1e-3)

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from treelabel import crf

cases = st.tuples(st.integers(0, 10_000), st.integers(2, 3), st.lists(st.integers(1, 5), min_size=1, max_size=3))


def random_crf(seed, labels, lengths):
    random = np.random.RandomState(seed)
    return [random.randn(length, labels) for length in lengths], random.randn(labels + 1, labels + 1, labels)


def enumerate_all(emissions, transitions):
    scored = []
    for labelling in product(range(emissions.shape[1]), repeat=len(emissions)):
        history = (-1, -1, *labelling)
        score = sum(emissions[t, y] + transitions[history[t], history[t + 1], y] for t, y in enumerate(labelling))
        scored.append((score, list(labelling)))
    return sorted(scored, reverse=True)


@given(cases, st.integers(1, 12))
def test_viterbi_and_n_best_equal_brute_force(case, n):
    (emissions, *_), transitions = random_crf(*case)
    expected, found = enumerate_all(emissions, transitions)[:n], crf.n_best(emissions, transitions, n)
    assert [labels for _, labels in found] == [labels for _, labels in expected]
    assert [score for score, _ in found] == pytest.approx([score for score, _ in expected])
    assert crf.viterbi(emissions, transitions) == expected[0][1]


@given(cases)
def test_marginals_equal_brute_force(case):
    batch, transitions = random_crf(*case)
    posterior = crf.forward_backward(batch, transitions)
    for emissions, log_partition, marginals in zip(batch, posterior.log_partition, posterior.marginals, strict=True):
        expected = np.zeros_like(emissions)
        for score, labels in enumerate_all(emissions, transitions):
            expected[np.arange(len(labels)), labels] += np.exp(score)
        assert log_partition == pytest.approx(np.log(expected[0].sum()))
        assert marginals == pytest.approx(expected / expected[0].sum())


def test_the_gradient_passes_a_numerical_check():
    batch, transitions = random_crf(0, 3, [1, 4, 6])
    labels = [np.random.RandomState(1).randint(3, size=len(emissions)) for emissions in batch]
    _, emission_gradients, transition_gradient = crf.loss_and_gradient(batch, transitions, labels)
    for array, gradient in zip([*batch, transitions], [*emission_gradients, transition_gradient], strict=True):
        for index in np.ndindex(array.shape):
            losses = []
            for change in (1e-5, -2e-5, 1e-5):
                array[index] += change
                losses.append(crf.loss_and_gradient(batch, transitions, labels)[0])
            assert gradient[index] == pytest.approx((losses[0] - losses[1]) / 2e-5, abs=1e-6)


def test_a_long_sequence_does_not_underflow():
    (emissions,), transitions = random_crf(0, 4, [2000])
    assert crf.forward_backward([20 * emissions], transitions).marginals[0].sum(axis=1) == pytest.approx(1)

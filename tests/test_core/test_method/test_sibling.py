import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from plainly_core.method.sibling import sibling_step


def equation_1(log_probs, history, k, penalty):
    expansions = []
    for parent, row in enumerate(log_probs):
        for rank, token in enumerate(sorted(range(len(row)), key=row.__getitem__, reverse=True), 1):
            score = history[parent] + row[token]
            expansions.append((score - penalty * rank, score, parent, token))
    return sorted(expansions, reverse=True)[:k]


@given(
    seed=st.integers(0, 10_000),
    batch=st.integers(1, 3),
    beam=st.integers(1, 6),
    vocabulary=st.integers(2, 30) | st.integers(250, 700),
    k=st.integers(1, 40),
    penalty=st.sampled_from([0.0, 0.1, 1.0, 5.0]),
)
def test_the_step_equals_brute_force(seed, batch, beam, vocabulary, k, penalty):
    generator = torch.Generator().manual_seed(seed)
    log_probs = torch.randn(batch, beam, vocabulary, generator=generator, dtype=torch.float64).log_softmax(dim=2)
    history = -3 * torch.rand(batch, beam, generator=generator, dtype=torch.float64)
    found = sibling_step(log_probs, history, k, penalty)
    for row in range(batch):
        penalised, scores, parents, tokens = zip(
            *equation_1(log_probs[row].tolist(), history[row].tolist(), k, penalty), strict=True
        )
        assert found.parents[row].tolist() == list(parents)
        assert found.tokens[row].tolist() == list(tokens)
        assert found.scores[row].tolist() == pytest.approx(scores, abs=1e-4)
        assert found.penalised[row].tolist() == pytest.approx(penalised, abs=1e-4)

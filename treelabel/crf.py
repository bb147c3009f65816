"""A second-order linear-chain conditional random field (section 3).

A labelling scores the sum of `emissions[t, y[t]] + transitions[y[t - 2], y[t - 1], y[t]]`. With L labels, `transitions`
is (L + 1, L + 1, L): index L stands for the positions before the first.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Posterior(NamedTuple):
    log_partition: np.ndarray  # (batch,)
    marginals: list[np.ndarray]  # each (length, labels)
    expected_transitions: np.ndarray  # summed over the batch


def forward_backward(emissions: Sequence[np.ndarray], transitions: np.ndarray) -> Posterior:
    """Marginals for a batch of sequences. A state is a pair of labels, and each step is rescaled to sum to 1."""
    size = len(transitions)
    lengths = np.array([len(sequence) for sequence in emissions])
    batch = len(lengths)
    steps = int(lengths.max())
    padded = np.zeros((steps, batch, size - 1))
    for row, sequence in enumerate(emissions):
        padded[: len(sequence), row] = sequence
    peaks = padded.max(axis=2)
    active = np.arange(steps)[:, None] < lengths
    # Nothing moves back to the start symbol, so its column is 0.
    emit = np.pad(np.exp(padded - peaks[:, :, None]), ((0, 0), (0, 0), (0, 1)))[:, :, None, :]
    move = np.pad(np.exp(transitions), ((0, 0), (0, 0), (0, 1)))

    alpha = np.zeros((steps + 1, batch, size, size))
    scales = np.ones((steps, batch))
    alpha[0, :, -1, -1] = 1.0
    for step in range(steps):
        reached = np.einsum("bij,ijk->bjk", alpha[step], move) * emit[step]
        scales[step] = reached.sum(axis=(1, 2))
        alpha[step + 1] = reached / scales[step, :, None, None]

    beta = np.ones((batch, size, size))
    marginals = np.zeros((steps, batch, size))
    expected = np.zeros_like(move)
    for step in reversed(range(steps)):
        marginals[step] = (alpha[step + 1] * beta).sum(axis=1)
        onward = beta * emit[step] * (active[step] / scales[step])[:, None, None]
        expected += np.einsum("bij,bjk->ijk", alpha[step], onward)
        beta = np.where(active[step, :, None, None], np.einsum("ijk,bjk->bij", move, onward), 1.0)
    return Posterior(
        ((np.log(scales) + peaks) * active).sum(axis=0),
        [marginals[:length, row, :-1] for row, length in enumerate(lengths)],
        (expected * move)[:, :, :-1],
    )


def loss_and_gradient(
    emissions: Sequence[np.ndarray], transitions: np.ndarray, labels: Sequence[np.ndarray]
) -> tuple[float, list[np.ndarray], np.ndarray]:
    """Negative log-likelihood, and its gradients for the emissions and the transitions: expected less seen counts."""
    log_partition, gradients, transition_gradient = forward_backward(emissions, transitions)
    loss = log_partition.sum()
    for scores, gradient, gold in zip(emissions, gradients, labels, strict=True):
        history = np.concatenate([[len(transitions) - 1] * 2, gold])
        seen = (history[:-2], history[1:-1], gold)
        places = (np.arange(len(gold)), gold)
        loss -= scores[places].sum() + transitions[seen].sum()
        gradient[places] -= 1
        np.subtract.at(transition_gradient, seen, 1)
    return float(loss), gradients, transition_gradient


def n_best(emissions: np.ndarray, transitions: np.ndarray, n: int) -> list[tuple[float, list[int]]]:
    """The n best labellings with their scores, best first. With n = 1 this is the Viterbi algorithm."""
    size = len(transitions)
    best = np.full((size, size, n), -np.inf)  # the n best scores that end in each pair of labels
    best[-1, -1, 0] = 0.0
    pointers = []
    for scores in emissions:
        # (previous, label, label before that × rank)
        options = (best[:, :, None, :] + transitions[..., None]).transpose(1, 2, 0, 3).reshape(size, size - 1, -1)
        pointers.append(np.argsort(-options, axis=2, kind="stable")[:, :, :n])
        best[:, :-1] = np.take_along_axis(options, pointers[-1], axis=2) + scores[:, None]
        best[:, -1] = -np.inf
    results = []
    for end in np.argsort(-best, axis=None, kind="stable")[:n]:
        previous, label, rank = map(int, np.unravel_index(end, best.shape))
        score = float(best[previous, label, rank])
        labels = []
        if score == -np.inf:
            break
        for pointer in reversed(pointers):
            labels.append(label)
            label, (previous, rank) = previous, divmod(int(pointer[previous, label, rank]), n)
        results.append((score, labels[::-1]))
    return results


def viterbi(emissions: np.ndarray, transitions: np.ndarray) -> list[int]:
    return n_best(emissions, transitions, 1)[0][1]

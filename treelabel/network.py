"""From features to the CRF's emissions. `training.py` has the same network with gradients.

Features pass through small layers, which find the conjunctions that a linear model must be given. An LSTM reads the
sentence in each direction, and the last hidden layer sees a node's neighbours, which the chain alone would not reach.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from treelabel.tree import ROOT, Tree

CONTEXTS = 7


@dataclass(frozen=True)
class Inputs:
    """One tree's nodes, in the order of the traversal."""

    ids: np.ndarray  # (nodes, features); an unknown feature is 0, whose embedding is all zeros
    contexts: np.ndarray  # (nodes, CONTEXTS): the rows of each node's neighbours; its own stands for any that it lacks
    rows: np.ndarray  # of the sentence's first token, its second and so on


def make_inputs(tree: Tree, ids: Sequence[Sequence[int]] | np.ndarray) -> Inputs:
    place, heads = {node: row for row, node in enumerate(tree.order)}, [*(token.head for token in tree.tokens), ROOT]
    contexts = []
    for row, node in enumerate(tree.order):
        last_child = (tree.children[node] or [node])[-1]
        others = (node, heads[node], heads[heads[node]], last_child, node - 1, node + 1, tree.extent(node)[1] + 1)
        contexts.append([place.get(other, row) for other in others])
    return Inputs(np.asarray(ids, dtype=np.int32), np.array(contexts), np.argsort(tree.order))


@dataclass(frozen=True)
class Batch:
    """Several trees' nodes, one after another."""

    ids: np.ndarray
    contexts: np.ndarray
    sweeps: np.ndarray  # (direction, step, tree): the node that the LSTM reads, and any node after the sentence's end
    places: np.ndarray  # (direction, node): where it is in its flattened sweep


def make_batch(trees: Sequence[Inputs]) -> Batch:
    starts = np.cumsum([0, *(len(tree.ids) for tree in trees)])
    sweeps, places = np.zeros((2, np.diff(starts).max(), len(trees)), dtype=int), np.zeros((2, starts[-1]), dtype=int)
    for column, (tree, start) in enumerate(zip(trees, starts, strict=False)):
        for direction, nodes in enumerate((start + tree.rows, start + tree.rows[::-1])):
            sweeps[direction, : len(nodes), column] = nodes
            places[direction, nodes] = np.arange(len(nodes)) * len(trees) + column
    contexts = np.concatenate([tree.contexts + start for tree, start in zip(trees, starts, strict=False)])
    return Batch(np.concatenate([tree.ids for tree in trees]), contexts, sweeps, places)


def _lstm(drive: np.ndarray, recurrent: np.ndarray) -> np.ndarray:
    """`drive` is what the input adds to the four gates, (steps, trees, 4 * size), in torch's order."""
    states = np.zeros((len(drive) + 1, drive.shape[1], len(recurrent)), dtype=np.float32)
    cell = states[0]
    for step, given in enumerate(drive):
        gates = given + states[step] @ recurrent
        admit, keep, _, show = np.split(0.5 + 0.5 * np.tanh(gates / 2), 4, axis=1)
        cell = keep * cell + admit * np.tanh(np.split(gates, 4, axis=1)[2])
        states[step + 1] = show * np.tanh(cell)
    return states[1:].reshape(-1, len(recurrent))


def emissions(weights: Mapping[str, np.ndarray], batch: Batch) -> np.ndarray:
    """(nodes, labels). A model of format version 1 has no LSTM."""
    parts = [hidden := np.maximum(sum(weights["embeddings"][column] for column in batch.ids.T), 0)]
    for direction, recurrent in enumerate(weights.get("lstm_recurrent", ())):
        drive = hidden @ weights["lstm_input"][direction] + weights["lstm_bias"][direction]
        parts.append(_lstm(drive[batch.sweeps[direction]], recurrent)[batch.places[direction]])
    mixed = np.hstack(parts)[batch.contexts].reshape(len(hidden), -1) @ weights["mixing"] + weights["mixing_bias"]
    return np.maximum(mixed, 0) @ weights["output"] + weights["bias"]

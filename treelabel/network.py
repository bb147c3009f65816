"""From features to the CRF's emissions.

Features pass through small layers, which find the conjunctions that a linear model must be given. An LSTM reads the
sentence in each direction, and the last hidden layer sees a node's neighbours, which the chain alone would not reach.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from treelabel.tree import ROOT, Tree

CONTEXTS = 7
_LABELS = 4
_HIDDEN = 32
_FEATURE_DROPOUT = 0.6
_DROPOUT = 0.3


@dataclass(frozen=True)
class Inputs:
    """One tree's nodes, in the order of the traversal."""

    ids: np.ndarray  # (nodes, features); an unknown feature is 0, whose embedding is all zeros
    contexts: np.ndarray  # (nodes, CONTEXTS): the rows of each node's neighbours; its own stands for any that it lacks
    rows: np.ndarray  # of the sentence's first token, its second and so on


def make_inputs(tree: Tree, ids: Sequence[Sequence[int]] | np.ndarray) -> Inputs:
    place = {node: row for row, node in enumerate(tree.order)}
    heads = [*(token.head for token in tree.tokens), ROOT]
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
    sweeps = np.zeros((2, np.diff(starts).max(), len(trees)), dtype=int)
    places = np.zeros((2, starts[-1]), dtype=int)
    for column, (tree, start) in enumerate(zip(trees, starts, strict=False)):
        for direction, nodes in enumerate((start + tree.rows, start + tree.rows[::-1])):
            sweeps[direction, : len(nodes), column] = nodes
            places[direction, nodes] = np.arange(len(nodes)) * len(trees) + column
    contexts = np.concatenate([tree.contexts + start for tree, start in zip(trees, starts, strict=False)])
    return Batch(np.concatenate([tree.ids for tree in trees]), contexts, sweeps, places)


class Emissions(nn.Module):
    """Gives (nodes, labels)."""

    def __init__(self, feature_count: int) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(feature_count + 1, _HIDDEN, mode="sum", padding_idx=0)
        self.embeddings.weight.data.mul_(0.02)
        self.lstms: Any = nn.ModuleList(nn.LSTM(_HIDDEN, _HIDDEN) for _ in range(2))
        self.mixing = nn.Linear(CONTEXTS * 3 * _HIDDEN, 2 * _HIDDEN)
        self.output = nn.Linear(2 * _HIDDEN, _LABELS)
        self.transitions = nn.Parameter(torch.zeros(_LABELS + 1, _LABELS + 1, _LABELS))

    def forward(self, batch: Batch) -> torch.Tensor:
        device = self.transitions.device
        drop = partial(nn.functional.dropout, training=self.training)
        ids, contexts, sweeps, places = (torch.from_numpy(part).to(device) for part in vars(batch).values())
        # Dropping whole features keeps the many rare ones from memorising the training set.
        scale = drop(torch.ones(ids.shape, device=device), _FEATURE_DROPOUT)
        hidden = self.embeddings(ids, per_sample_weights=scale).relu()
        read = [lstm(hidden[sweeps[way]])[0].flatten(0, 1)[places[way]] for way, lstm in enumerate(self.lstms)]
        around = nn.functional.embedding(contexts, drop(torch.cat([hidden, *read], dim=1), _DROPOUT))
        return self.output(self.mixing(around.flatten(1)).relu())

    def arrays(self) -> dict[str, np.ndarray]:
        """Rounded as they are stored, so that a model scores the same before and after."""
        parts = {
            "embeddings": self.embeddings.weight,
            "lstm_input": torch.stack([lstm.weight_ih_l0.T for lstm in self.lstms]),
            "lstm_recurrent": torch.stack([lstm.weight_hh_l0.T for lstm in self.lstms]),
            "lstm_bias": torch.stack([lstm.bias_ih_l0 + lstm.bias_hh_l0 for lstm in self.lstms]),
            "mixing": self.mixing.weight.T,
            "mixing_bias": self.mixing.bias,
            "output": self.output.weight.T,
            "bias": self.output.bias,
            "transitions": self.transitions,
        }
        return {name: part.detach().half().float().cpu().numpy() for name, part in parts.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Emissions":
        """The reverse of `arrays`, ready for use."""
        state = {
            "embeddings.weight": arrays["embeddings"],
            "mixing.weight": arrays["mixing"].T,
            "mixing.bias": arrays["mixing_bias"],
            "output.weight": arrays["output"].T,
            "output.bias": arrays["bias"],
            "transitions": arrays["transitions"],
        }
        for way, bias in enumerate(arrays["lstm_bias"]):
            state[f"lstms.{way}.weight_ih_l0"] = arrays["lstm_input"][way].T
            state[f"lstms.{way}.weight_hh_l0"] = arrays["lstm_recurrent"][way].T
            state[f"lstms.{way}.bias_ih_l0"] = bias
            state[f"lstms.{way}.bias_hh_l0"] = np.zeros_like(bias)
        with torch.random.fork_rng(devices=[]):
            network = cls(len(arrays["embeddings"]) - 1)
        network.load_state_dict({name: torch.tensor(array) for name, array in state.items()})
        return network.eval().requires_grad_(False)

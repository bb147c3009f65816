"""A trained tree labeller: the CRF's weights, a paraphrase table and a bigram model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plainly_core.errors import InputError
from plainly_core.language_models.bigram import BigramModel
from plainly_core.storage import BUNDLED_MODELS, Format
from plainly_core.textio import StrPath
from treelabel.features import features
from treelabel.swaps import Swap
from treelabel.tables import Table, read_table, write_table
from treelabel.tree import ROOT, Tree

# One model learns both kinds of data, and is told which kind it is looking at.
COMPRESS, SIMPLIFY = "compress", "simplify"
BUNDLED = BUNDLED_MODELS / "tree"
CRF_FILE, TABLE_FILE, BIGRAM_FILE = "crf.safetensors", "paraphrases.tsv", "bigrams.safetensors"
CONTEXTS = 7
WEIGHTS = ("embeddings", "mixing", "mixing_bias", "output", "bias", "transitions")
_FORMAT = Format("plainly-tree-crf", 1)


def feature_ids(rows: Sequence[Sequence[str]], vocabulary: Mapping[str, int]) -> np.ndarray:
    """(nodes, features). An unknown feature is 0, whose embedding is all zeros."""
    find = vocabulary.get
    return np.array([[find(name, 0) for name in row] for row in rows], dtype=np.int32)


def context_rows(tree: Tree) -> np.ndarray:
    """(nodes, CONTEXTS): where in the traversal each node's neighbours are. It stands in for any that it lacks."""
    place, heads = {node: row for row, node in enumerate(tree.order)}, [*(token.head for token in tree.tokens), ROOT]
    rows = []
    for row, node in enumerate(tree.order):
        last_child = (tree.children[node] or [node])[-1]
        others = (node, heads[node], heads[heads[node]], last_child, node - 1, node + 1, tree.extent(node)[1] + 1)
        rows.append([place.get(other, row) for other in others])
    return np.array(rows)


@dataclass(frozen=True)
class TreeModel:
    vocabulary: Mapping[str, int]
    weights: Mapping[str, np.ndarray]
    styles: Sequence[str]  # the kinds of data that it has seen
    threshold: float  # the probability from which a word is worth keeping in a compression
    table: Table
    bigrams: BigramModel

    def emissions(self, tree: Tree, swaps: Sequence[Swap], style: str) -> np.ndarray:
        """(nodes, labels), in the order of the traversal.

        Features pass through two small layers, which find the conjunctions that a linear model must be given. The
        second also sees a node's neighbours in the tree and the sentence, which the chain alone would not reach.
        """
        rows = features(tree, swaps, self.bigrams, style if style in self.styles else self.styles[0])
        hidden = np.maximum(self.weights["embeddings"][feature_ids(rows, self.vocabulary)].sum(axis=1), 0)
        mixed = hidden[context_rows(tree)].reshape(len(rows), -1) @ self.weights["mixing"] + self.weights["mixing_bias"]
        return np.maximum(mixed, 0) @ self.weights["output"] + self.weights["bias"]

    def save(self, folder: Path) -> None:
        write_table(folder / TABLE_FILE, self.table)
        self.bigrams.save(folder / BIGRAM_FILE)
        fields = {"features": list(self.vocabulary), "styles": list(self.styles), "threshold": self.threshold}
        _FORMAT.save(
            folder / CRF_FILE, {name: array.astype(np.float16) for name, array in self.weights.items()}, fields
        )

    @classmethod
    def load(cls, folder: StrPath | None = None) -> "TreeModel":
        """Load a stored model, or the bundled one."""
        folder = Path(folder or BUNDLED)
        if not folder.is_dir():
            raise InputError(folder, f"expected a folder from `plainly train tree`, with {CRF_FILE}")
        with _FORMAT.open(folder / CRF_FILE) as (arrays, fields):
            return cls(
                {name: index for index, name in enumerate(fields["features"], 1)},
                {name: arrays[name].astype(np.float32) for name in WEIGHTS},
                fields["styles"],
                fields["threshold"],
                read_table(folder / TABLE_FILE),
                BigramModel.load(folder / BIGRAM_FILE),
            )

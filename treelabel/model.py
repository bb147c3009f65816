"""A trained tree labeller: the CRF's weights, a paraphrase table and a bigram model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from plainly_core.errors import InputError, StrPath
from plainly_core.language_models.bigram import BigramModel
from plainly_core.storage import Format
from treelabel import BUNDLED, CRF_FILE, network
from treelabel.features import features
from treelabel.swaps import Swap
from treelabel.tables import Table, read_table, write_table
from treelabel.tree import Tree

# One model learns both kinds of data, and is told which kind it is looking at.
COMPRESS = "compress"
SIMPLIFY = "simplify"
TABLE_FILE = "paraphrases.tsv"
BIGRAM_FILE = "bigrams.safetensors"
_WEIGHTS = ("embeddings", "lstm_input", "lstm_recurrent", "lstm_bias", "mixing", "mixing_bias", "output", "bias")
_FORMAT = Format("plainly-tree-crf", 2)


@dataclass(frozen=True)
class TreeModel:
    vocabulary: Mapping[str, int]
    weights: Mapping[str, np.ndarray]
    styles: Sequence[str]  # the kinds of data that it has seen
    threshold: float  # the probability from which a word is worth keeping in a compression
    table: Table
    bigrams: BigramModel

    @cached_property
    def _network(self) -> network.Emissions:
        return network.Emissions.from_arrays(self.weights)

    def inputs(self, tree: Tree, swaps: Sequence[Swap], style: str) -> network.Inputs:
        rows = features(tree, swaps, self.bigrams, style if style in self.styles else self.styles[0])
        find = self.vocabulary.get
        return network.make_inputs(tree, [[find(name, 0) for name in row] for row in rows])

    def emissions(self, inputs: Sequence[network.Inputs]) -> list[np.ndarray]:
        """(nodes, labels) for each tree, in the order of the traversal."""
        scores = self._network(network.make_batch(inputs)).numpy()
        return np.split(scores, np.cumsum([len(tree.ids) for tree in inputs[:-1]], dtype=int))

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
                {name: arrays[name].astype(np.float32) for name in (*_WEIGHTS, "transitions")},
                fields["styles"],
                fields["threshold"],
                read_table(folder / TABLE_FILE),
                BigramModel.load(folder / BIGRAM_FILE),
            )

"""Starting a model's embeddings from pretrained vectors.

fairseq's own `--encoder-embed-path` skips the first word of a GloVe file, matches case exactly, and needs the file
again whenever the checkpoint is loaded.
"""

import logging
from collections.abc import Sequence
from typing import Any

import torch

from plainly_core.files.vectors import embedding_rows

logger = logging.getLogger(__name__)


@torch.no_grad()
def load_pretrained(path: str, tables: Sequence[tuple[torch.nn.Embedding, Any]]) -> None:
    """Fill each embedding table, given with its dictionary. Words without a vector keep their random start."""
    for table, dictionary in dict(tables).items():  # tied tables are filled once
        remedy = "Add --encoder-embed-dim {size} --decoder-embed-dim {size}"
        rows = embedding_rows(path, dictionary.symbols, table.embedding_dim, remedy)
        for index, vector in rows.items():
            table.weight[index] = torch.tensor(vector)
        logger.info("found pretrained vectors for %d of %d words", len(rows), len(dictionary))

"""Starting a model's embeddings from pretrained vectors.

fairseq's own `--encoder-embed-path` skips the first word of a GloVe file, matches case exactly, and needs the file
again whenever the checkpoint is loaded.
"""

import logging
from collections.abc import Sequence
from typing import Any

import torch

from plainly_core.errors import InputError
from plainly_core.vectors import read_vectors

logger = logging.getLogger(__name__)


@torch.no_grad()
def load_pretrained(path: str, tables: Sequence[tuple[torch.nn.Embedding, Any]]) -> None:
    """Fill each embedding table, given with its dictionary. Words without a vector keep their random start."""
    symbols = {symbol for _, dictionary in tables for symbol in dictionary.symbols[dictionary.nspecial :]}
    vectors = read_vectors(path, symbols | {symbol.lower() for symbol in symbols})
    size = len(next(iter(vectors.values())))
    for table, dictionary in tables:
        if table.embedding_dim != size:
            raise InputError(
                path,
                f"the vectors have {size} dimensions and the model's embeddings {table.embedding_dim}. "
                f"Add --encoder-embed-dim {size} --decoder-embed-dim {size}",
            )
        found = 0
        for index, symbol in enumerate(dictionary.symbols):
            vector = vectors.get(symbol, vectors.get(symbol.lower()))
            if vector is not None:
                table.weight[index] = torch.tensor(vector)
                found += 1
        logger.info("found pretrained vectors for %d of %d words", found, len(dictionary))

"""Keeping a search from writing a placeholder that its source lacks."""

import numpy as np

from plainly_core.method.placeholders import PLACEHOLDER
from sockeye_ext.weights import Vocabulary


class ForeignPlaceholders:
    def __init__(self, source_vocabulary: Vocabulary, target_vocabulary: Vocabulary) -> None:
        names = [word for word in target_vocabulary if PLACEHOLDER.fullmatch(word)]
        self._size = len(target_vocabulary)
        self._columns = [target_vocabulary[name] for name in names]
        self._in_source = np.array([source_vocabulary.get(name, -1) for name in names])

    def costs(self, source: np.ndarray, beam: int) -> np.ndarray | None:
        """From source ids (batch, length) to (batch * beam, vocabulary) of 0 or infinity, if there are any."""
        if not self._columns:
            return None
        costs = np.zeros((len(source), self._size), dtype=np.float32)
        costs[:, self._columns] = np.where((source[:, :, None] == self._in_source).any(axis=1), 0.0, np.inf)
        return costs.repeat(beam, axis=0)

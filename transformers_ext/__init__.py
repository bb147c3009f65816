"""The loss and the search of Kriz et al. 2019 for transformers. The names in `__all__` are public."""

from transformers_ext.loss import WeightedLoss, WeightedTrainer
from transformers_ext.search import sibling_penalty

__all__ = ["WeightedLoss", "WeightedTrainer", "sibling_penalty"]

"""Training the CRF by stochastic gradient descent on its log-likelihood."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from plainly_core.errors import PlainlyError
from plainly_core.language_models.bigram import BigramModel
from treelabel import crf
from treelabel.editor import analyse, choose_words
from treelabel.features import features
from treelabel.labels import Example, states
from treelabel.model import COMPRESS, CONTEXTS, SIMPLIFY, WEIGHTS, TreeModel, context_rows, feature_ids
from treelabel.swaps import best_swaps
from treelabel.tables import Table

logger = logging.getLogger(__name__)

_LABELS, _HIDDEN, _BATCH = 4, 32, 32
_MOST_FEATURES = 40_000
_THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)


class _Emissions(nn.Module):
    """`TreeModel.emissions`, with gradients."""

    def __init__(self, feature_count: int) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(feature_count + 1, _HIDDEN, mode="sum", padding_idx=0)
        self.embeddings.weight.data.mul_(0.02)
        self.mixing = nn.Linear(CONTEXTS * _HIDDEN, 2 * _HIDDEN)
        self.output = nn.Linear(2 * _HIDDEN, _LABELS)
        self.transitions = nn.Parameter(torch.zeros(_LABELS + 1, _LABELS + 1, _LABELS))

    def forward(self, ids: Sequence[np.ndarray], contexts: Sequence[np.ndarray]) -> torch.Tensor:
        features = torch.from_numpy(np.concatenate(ids))
        starts = np.cumsum([0] + [len(rows) for rows in ids[:-1]])
        around = torch.from_numpy(np.concatenate([rows + start for rows, start in zip(contexts, starts, strict=True)]))
        # Dropping whole features keeps the many rare ones from memorising the training set.
        scale = nn.functional.dropout(torch.ones(features.shape), 0.5)
        hidden = self.embeddings(features, per_sample_weights=scale).relu()
        return self.output(self.mixing(nn.functional.dropout(hidden, 0.15)[around].flatten(1)).relu())

    def arrays(self) -> dict[str, np.ndarray]:
        """Rounded as they are stored, so that a model scores the same before and after."""
        parts = (
            self.embeddings.weight,
            self.mixing.weight.T,
            self.mixing.bias,
            self.output.weight.T,
            self.output.bias,
            self.transitions,
        )
        return {name: part.detach().half().float().numpy() for name, part in zip(WEIGHTS, parts, strict=True)}


def _tuned(model: TreeModel, valid: Sequence[Example]) -> tuple[float, TreeModel]:
    """The threshold that gives the best F1 for kept words on the validation sentences, and that F1."""
    analyses = analyse(model, [example.tree for example in valid], COMPRESS)
    gold = [
        sum(1 << n for n, stays in enumerate(e.kept) if stays and not a.rules.is_mark[n])
        for e, a in zip(valid, analyses, strict=True)
    ]

    def f1(threshold: float) -> float:
        pairs = [(choose_words(analysis, threshold), bits) for analysis, bits in zip(analyses, gold, strict=True)]
        total = sum(ours.bit_count() + theirs.bit_count() for ours, theirs in pairs)
        return 200 * sum((ours & theirs).bit_count() for ours, theirs in pairs) / max(total, 1)

    score, threshold = max((f1(threshold), threshold) for threshold in _THRESHOLDS)
    return score, replace(model, threshold=threshold)


def train(
    examples: Sequence[Example], valid: Sequence[Example], table: Table, bigrams: BigramModel, *, epochs: int, seed: int
) -> TreeModel:
    """With validation sentences, the best epoch and threshold are kept."""
    examples, valid = ([example for example in part if example.tree.tokens] for part in (examples, valid))
    if not examples:
        raise PlainlyError("there is no sentence to train on")

    def rows(example: Example) -> list[list[str]]:
        swaps = best_swaps(example.tree, table, bigrams) if example.style == SIMPLIFY else []
        return features(example.tree, swaps, bigrams, example.style)

    counts = Counter(name for example in examples for row in rows(example) for name in row)
    common = [name for name, count in counts.most_common(_MOST_FEATURES) if count > 1]
    vocabulary = {name: index for index, name in enumerate(common, 1)}
    ids = [feature_ids(rows(example), vocabulary) for example in examples]
    contexts = [context_rows(example.tree) for example in examples]
    labels = [np.array(states(e.tree, e.kept, e.swaps))[e.tree.order] for e in examples]
    styles = sorted({example.style for example in examples})

    torch.manual_seed(seed)
    network = _Emissions(len(vocabulary))
    optimizer = torch.optim.AdamW(network.parameters(), lr=4e-3, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.02, epochs * -(-len(examples) // _BATCH))
    results = []
    for epoch in range(1, epochs + 1):
        total = 0.0
        for batch in torch.randperm(len(examples)).split(_BATCH):
            gold = [labels[index] for index in batch]
            emissions = network([ids[index] for index in batch], [contexts[index] for index in batch])
            pieces = [piece.numpy() for piece in emissions.detach().split(list(map(len, gold)))]
            loss, gradients, transitions = crf.loss_and_gradient(pieces, network.transitions.detach().numpy(), gold)
            optimizer.zero_grad()
            emissions.backward(torch.from_numpy(np.concatenate(gradients)).float())
            network.transitions.grad = torch.from_numpy(transitions).float().contiguous()
            optimizer.step()
            schedule.step()
            total += loss
        model = TreeModel(vocabulary, network.arrays(), styles, 0.5, table, bigrams)
        results.append(_tuned(model, valid) if valid else (epoch, model))
        report = f", validation F1 of kept words {results[-1][0]:.1f}" if valid else ""
        logger.info("epoch %d of %d: loss %.3f a node%s", epoch, epochs, total / sum(map(len, labels)), report)
    return max(results, key=lambda result: result[0])[1]

"""Training the CRF by stochastic gradient descent on its log-likelihood."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from plainly_core.errors import PlainlyError
from plainly_core.language_models.bigram import BigramModel
from treelabel import crf
from treelabel.editor import analyse, choose_words
from treelabel.features import features
from treelabel.labels import Example, states
from treelabel.model import COMPRESS, SIMPLIFY, TreeModel
from treelabel.network import Emissions, Inputs, make_batch, make_inputs
from treelabel.swaps import best_swaps
from treelabel.tables import Table

logger = logging.getLogger(__name__)

_BATCH = 32
_MOST_FEATURES = 40_000
_RATE = 4e-3
_DECAY = 0.4
_THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)


def _tuned(model: TreeModel, valid: Sequence[Example]) -> tuple[float, TreeModel]:
    """The threshold that gives the best mean of the F1s of kept and of deleted words, and that mean."""
    analyses = analyse(model, [example.tree for example in valid], COMPRESS)
    gold = [
        sum(1 << n for n, stays in enumerate(e.kept) if stays and not a.rules.is_mark[n])
        for e, a in zip(valid, analyses, strict=True)
    ]

    def f1(threshold: float) -> float:
        pairs = [(choose_words(analysis, threshold), bits) for analysis, bits in zip(analyses, gold, strict=True)]
        kept = sum(ours.bit_count() + theirs.bit_count() for ours, theirs in pairs)
        deleted = 2 * sum(analysis.rules.is_mark.count(False) for analysis in analyses) - kept
        wrong = sum((ours ^ theirs).bit_count() for ours, theirs in pairs)
        return 100 - 50 * wrong * (1 / max(kept, 1) + 1 / max(deleted, 1))

    score, threshold = max((f1(threshold), threshold) for threshold in _THRESHOLDS)
    return score, replace(model, threshold=threshold)


def encode(examples: Sequence[Example], table: Table, bigrams: BigramModel) -> tuple[dict[str, int], list[Inputs]]:
    """Number the commonest features, and give each tree in those numbers."""
    seen: dict[str, int] = {}
    found = []
    for example in examples:
        swaps = best_swaps(example.tree, table, bigrams) if example.style == SIMPLIFY else []
        rows = features(example.tree, swaps, bigrams, example.style)
        found.append(np.array([[seen.setdefault(name, len(seen)) for name in row] for row in rows], dtype=np.int32))
    counts = np.bincount(np.concatenate(found).ravel())
    names = list(seen)
    common = np.argsort(-counts, kind="stable")[: min(_MOST_FEATURES, (counts > 1).sum())]
    numbers = np.zeros(len(seen), dtype=np.int32)
    numbers[common] = np.arange(1, len(common) + 1)
    inputs = [make_inputs(example.tree, numbers[ids]) for example, ids in zip(examples, found, strict=True)]
    return {names[old]: new for new, old in enumerate(common, 1)}, inputs


def fit(network: Emissions, inputs: Sequence[Inputs], labels: Sequence[np.ndarray], epochs: int) -> Iterator[float]:
    """Yield the loss for each node after each epoch."""
    optimizer = torch.optim.AdamW(network.parameters(), lr=_RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.02, epochs * -(-len(inputs) // _BATCH))
    for _ in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(inputs)).split(_BATCH):
            gold = [labels[index] for index in batch]
            emissions = network(make_batch([inputs[i] for i in batch]))
            pieces = [piece.numpy() for piece in emissions.detach().cpu().split(list(map(len, gold)))]
            loss, gradients, moves = crf.loss_and_gradient(pieces, network.transitions.detach().cpu().numpy(), gold)
            optimizer.zero_grad()
            emissions.backward(emissions.new_tensor(np.concatenate(gradients)))
            network.transitions.grad = emissions.new_tensor(moves).contiguous()
            optimizer.step()
            schedule.step()
            total += loss
        yield total / sum(map(len, labels))


def train(
    examples: Sequence[Example],
    valid: Sequence[Example],
    table: Table,
    bigrams: BigramModel,
    *,
    epochs: int,
    seed: int,
    device: str = "cpu",
) -> TreeModel:
    """The last epoch is kept, since the learning rate falls to its end. Validation sentences set the threshold."""
    examples, valid = ([example for example in part if example.tree.tokens] for part in (examples, valid))
    if not examples:
        raise PlainlyError("there is no sentence to train on")
    vocabulary, inputs = encode(examples, table, bigrams)
    labels = [np.array(states(e.tree, e.kept, e.swaps))[e.tree.order] for e in examples]
    torch.manual_seed(seed)
    network = Emissions(len(vocabulary)).to(device)
    for epoch, loss in enumerate(fit(network, inputs, labels, epochs), 1):
        logger.info("epoch %d of %d: loss %.3f a node", epoch, epochs, loss)
    model = TreeModel(vocabulary, network.arrays(), sorted({e.style for e in examples}), 0.5, table, bigrams)
    if valid:
        score, model = _tuned(model, valid)
        logger.info("mean F1 of kept and deleted words on validation: %.1f", score)
    return model

"""Training pairs as tensors: tokens, loss weights and controls."""

import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from plainly.neural import controls
from plainly_core.complexity.word import WordComplexity
from plainly_core.corpora.pairs import Pair
from plainly_core.english.tokens import plain_typography, tokens
from plainly_core.method.loss_weights import TokenWeights, as_sentencepiece, content_words

logger = logging.getLogger(__name__)

_ONE_REQUEST_IN = 8


@dataclass(frozen=True)
class Example:
    source: Tensor
    target: Tensor  # with the end of the sentence, and without a start
    weights: Tensor
    controls: Tensor


def _token_weights(targets: Sequence[str], pieces: Sequence[Sequence[str]], alpha: float) -> TokenWeights:
    content = content_words(map(tokens, targets))
    if not content:
        return TokenWeights({})
    complexities = dict(zip(content, WordComplexity.load()(content).tolist(), strict=True))
    return TokenWeights.fit(complexities, alpha, pieces, sentencepiece=True)


def _request(source: str, target: str) -> controls.Controls | None:
    """Most close rewrites are shown with no request, so that the model learns to decide by itself what to change."""
    measured = controls.measure(source, target)
    hidden = measured.is_close and zlib.crc32(source.encode()) % _ONE_REQUEST_IN
    return None if hidden else measured


def make_examples(pairs: Sequence[Pair], tokenizer: Any, alpha: float) -> list[Example]:
    sources = [plain_typography(pair.source) for pair in pairs]
    targets = [plain_typography(pair.target or "") for pair in pairs]
    source_ids = tokenizer(sources, split_special_tokens=True).input_ids
    target_ids = tokenizer(targets, add_special_tokens=False, split_special_tokens=True).input_ids
    pieces = [list(map(as_sentencepiece, tokenizer.convert_ids_to_tokens(ids))) for ids in target_ids]
    weigh = _token_weights(targets, pieces, alpha)
    features = torch.from_numpy(controls.features(list(map(_request, sources, targets))))
    examples = [
        Example(
            torch.tensor(source),
            torch.tensor([*target, tokenizer.eos_token_id]),
            torch.tensor([*weigh(pieces[row]), 1.0]),
            features[row],
        )
        for row, (source, target) in enumerate(zip(source_ids, target_ids, strict=True))
        if max(len(source), len(target)) <= controls.MAX_TOKENS
    ]
    if len(examples) < len(pairs):
        logger.info("left out %d pairs of over %d tokens", len(pairs) - len(examples), controls.MAX_TOKENS)
    return examples


def batch_order(examples: Sequence[Example], size: int, seed: int) -> list[list[int]]:
    """Shuffled batches of similar length, which waste little on padding."""
    random = np.random.RandomState(seed)
    lengths = np.array([(len(example.target), len(example.source)) for example in examples])
    targets, sources = (lengths + random.uniform(0, 5, lengths.shape)).T
    order = np.lexsort((targets, sources // 6)).tolist()
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[index] for index in random.permutation(len(batches))]


def collate(examples: Sequence[Example], padding: int, device: str) -> Example:
    """One example whose tensors are (batch, ...). Padding has weight 0."""

    def stack(name: str, fill: float) -> Tensor:
        rows = [getattr(example, name) for example in examples]
        return pad_sequence(rows, batch_first=True, padding_value=fill).to(device)

    return Example(stack("source", padding), stack("target", padding), stack("weights", 0), stack("controls", 0))
